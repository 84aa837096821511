package format

import (
	"testing"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
)

// A proof may rest on a plain string's having its format.
func TestPlainStringsHaveTheirFormat(t *testing.T) {
	for name, pattern := range plain {
		samples := regular.Samples(pattern, 200, budget.Of(10_000_000))
		if len(samples) == 0 {
			t.Errorf("%s has no plain string", name)
		}
		for _, sample := range samples {
			if !inOpenAPI(name).Check(sample) {
				t.Errorf("%q is no %s", sample, name)
			}
		}
	}
}
