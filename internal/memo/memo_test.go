package memo_test

import (
	"testing"

	"github.com/apidelta/apidelta/internal/memo"
)

func TestCacheWorksOnceForEachKey(t *testing.T) {
	var cache memo.Cache[string, int]
	calls := 0
	work := func() int {
		calls++
		return calls - 1 // the first result is the zero value, which must be remembered too
	}
	a, b, again := cache.Get("a", work), cache.Get("b", work), cache.Get("a", work)
	if a != 0 || b != 1 || again != 0 || calls != 2 {
		t.Errorf("got %d, %d and %d in %d calls, want 0, 1 and 0 in 2", a, b, again, calls)
	}
}
