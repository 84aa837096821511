package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/apidelta/apidelta/internal/fixture"
)

func TestStoredAcceptancesStillMatch(t *testing.T) {
	cases := map[string]verdictCase{}
	for _, c := range verdictCases(t) {
		cases[c.name] = c
	}
	stored := txtar.Parse([]byte(read(t, fixture.Path("testdata", "stored", "accepted.txtar"))))
	for _, settings := range stored.Files {
		t.Run(settings.Name, func(t *testing.T) {
			c, ok := cases[settings.Name]
			if !ok {
				t.Fatal("there is no such case")
			}
			c.unpack(t)
			if err := os.WriteFile(".apidelta.yaml", settings.Data, 0o644); err != nil {
				t.Fatal(err)
			}
			if code, report := c.check(); code != exitOK || strings.Contains(report, "matches nothing") {
				t.Errorf("exit %d with\n%s\n%s", code, settings.Data, report)
			}
		})
	}
}
