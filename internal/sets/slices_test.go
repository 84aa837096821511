package sets_test

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/apidelta/apidelta/internal/sets"
)

func TestSliceOperations(t *testing.T) {
	isOdd := func(n int) bool { return n%2 == 1 }
	twice := func(n int) []int { return []int{n, n} }
	oddUnlessZero := func(n int) (odd, ok bool) { return isOdd(n), n != 0 }
	pointsToOdd := func(n *int) bool { return isOdd(*n) }
	for name, c := range map[string]struct{ got, want any }{
		"Map":            {sets.Map([]int{2, 1}, strconv.Itoa), []string{"2", "1"}},
		"Map of none":    {sets.Map([]int{}, strconv.Itoa), []string(nil)},
		"Filter":         {sets.Filter([]int{3, 2, 1}, isOdd), []int{3, 1}},
		"Filter to none": {sets.Filter([]int{2}, isOdd), []int(nil)},
		"Find":           {sets.Find([]*int{new(2), new(3), new(5)}, pointsToOdd), new(3)},
		"Find none":      {sets.Find([]*int{new(2)}, pointsToOdd), (*int)(nil)},
		"Sorted":         {sets.Sorted([]int{2, 1, 2}), []int{1, 2}},
		"Overlap":        {sets.Overlap([]int{1, 2}, []int{3, 2}), true},
		"No overlap":     {sets.Overlap([]int{1, 1}, []int{3}), false},
		"Any":            {sets.Any(map[int]int{1: 2, 3: 3}, func(key, value int) bool { return key == value }), true},
		"Any of none":    {sets.Any(map[int]int{1: 2}, func(key, value int) bool { return key == value }), false},
		"FlatMap":        {sets.FlatMap([]int{2, 1}, twice), []int{2, 2, 1, 1}},
		"ByKey":          {sets.ByKey([]int{2, 1, 4}, isOdd), map[bool][]int{false: {2, 4}, true: {1}}},
		"GroupMany":      {sets.GroupMany([]int{0, 1, 2, 3, 4, 0, 5}, 3, oddUnlessZero), [][]int{{0}, {1, 3, 5}, {2}, {4}, {0}}},
		"GroupBy":        {sets.GroupBy([]int{2, 1, 4, 3}, isOdd), [][]int{{2, 4}, {1, 3}}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
