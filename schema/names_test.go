package schema_test

import (
	"slices"
	"testing"

	"github.com/apidelta/apidelta/schema"
)

func TestVersionsAreOrderedByTheirNumbers(t *testing.T) {
	want := []string{"a/v1", "a/v1.Kind", "a/v1beta2", "a/v1beta10", "a/v2", "a/v10", "a/v11", "a/vx", "b/v1"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, schema.CompareNames); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
