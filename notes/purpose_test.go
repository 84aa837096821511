package notes

import (
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

func TestPurposeReadsOnFromTheSubject(t *testing.T) {
	for description, want := range map[string]string{
		"Draft limits how deep a ship lies. It is in metres.": "`draft`, which limits how deep a ship lies",
		"draft is the depth, e.g. 3. More.":                   "`draft`, which is the depth, e.g. 3",
		"Draft define the depth.":                             "`draft`, which defines the depth",
		"Draft uniquely identifies a depth.":                  "`draft`, which uniquely identifies a depth",
		"DraftSpec describes the depth.":                      "`draft`, which describes the depth",
		"Specifies the depth.":                                "`draft`, which specifies the depth",
		"Optional. The depth, in `m`.":                        "`draft`: the depth, in `m`",
		"List of depths.":                                     "`draft`: list of depths",
		"URL of the [chart](https://example.com).":            "`draft`: URL of the chart",
		"Draft of the ship.":                                  "`draft`",
		"Draft is the Schema for the drafts API":              "`draft`",
		"Draft is " + strings.Repeat("very ", 50) + "deep.":   "`draft`",
		"": "`draft`",
	} {
		p := withPurpose(plain.NewPhrase("", ""), "draft", &schema.Type{Description: description})
		if got := p.Fill("`draft`"); got != want {
			t.Errorf("%q:\n got %s\nwant %s", description, got, want)
		}
	}
}

func TestClipKeepsCodeSpansWhole(t *testing.T) {
	if got, want := clip("Set `a b c d e f g h` now", 18), "Set …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
