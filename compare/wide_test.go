package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// Past the budget for examples, each break still fails and each harmless change still passes.
func TestWideObjectsKeepTheirVerdicts(t *testing.T) {
	const pairs = 200
	crd := func(maximum int) fixture.Files {
		var fields []string
		for i := range pairs {
			fields = append(fields,
				fmt.Sprintf("open%d: {type: integer, maximum: %d}", i, maximum+i),
				fmt.Sprintf("listed%d: {type: integer, enum: [1, 2], maximum: %d}", i, maximum+i))
		}
		return fixture.CRD("{type: object, properties: {" + strings.Join(fields, ", ") + "}}")
	}
	found := fixture.Compare(t, crd(50).Source(), crd(20).Source(), compare.Options{Examples: true, Unfolded: true})
	examples := 0
	for _, c := range found.Changes {
		if isOpen := strings.Contains(c.Field, "open"); isOpen != (c.Severity == compare.Breaking) {
			t.Errorf("%s is %s", c.Message, c.Severity)
		}
		if c.Example != "" {
			examples++
		}
	}
	if len(found.Changes) != 2*pairs || examples == 0 || examples == pairs {
		t.Errorf("%d changes and %d examples", len(found.Changes), examples)
	}
}
