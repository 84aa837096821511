package celtree

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/schema"
)

func TestAccessOf(t *testing.T) {
	for _, c := range []struct {
		rule, path string
		want       Access
	}{
		{"self >= oldSelf", "", ByItself},
		{"self == oldSelf", "a b", InWhole},
		{"self.a == oldSelf.a", "a b", InWhole},
		{"self.a.c == oldSelf.a.c", "a b", Unseen},
		{"has(self.a.b) && self.?a.?b.hasValue()", "a b", ByPresence},
		{"oldSelf.value().?a.orValue('') < self.c", "a", ByItself},
		{"self.c.orValue(self.a) != ''", "a", ByItself},
		{"self.a__dash__b > self.c", "a-b", ByItself},
		{"size(self) > 0 && self.size() < 9", "[]", Unseen},
		{"size(self[0]) > 0", "[]", ByItself},
		{"self.isSorted()", "[]", InWhole},
		{"self.all(x, self.exists_one(y, x.b == y.b))", "[] a", Unseen},
		{"self.all(i, x, x.a > x.b)", "[] a", ByItself},
		{"self.filter(x, has(x.b)).all(x, x.a > x.b)", "[] a", ByItself},
		{"self.map(x, x.b == 1, x).all(x, x.a > x.b)", "[] a", InWhole},
		{"oldSelf.all(x, x in self)", "[] a", InWhole},
		{"'k' in self && self.all(k, k != '')", "*", Unseen},
		{"self.all(k, self[k] > self.first)", "*", ByItself},
		{"[self.a] == [oldSelf.a] || {'k': self} != {}", "a", InWhole},
		{"self.?a.optMap(x, x.b).hasValue()", "a b", InWhole},
		{"self.(", "a", InWhole},
	} {
		var path schema.Path
		for name := range strings.FieldsSeq(c.path) {
			path = append(path, cmp.Or(map[string]schema.Step{"[]": schema.ToItems, "*": schema.ToValues}[name], schema.ToField(name)))
		}
		if got := AccessOf(c.rule, path); got != c.want {
			t.Errorf("%s has the access %d of %q, want %d", c.rule, got, c.path, c.want)
		}
		if last := len(path) - 1; last >= 0 && path[last].Kind == schema.FieldStep {
			names, seesAny := FieldsSeen(c.rule, path[:last])
			if isSeen := seesAny || slices.Contains(names, path[last].Name); isSeen != (c.want != Unseen) {
				t.Errorf("%s sees %q next to %q, or any: %t", c.rule, names, c.path, seesAny)
			}
		}
	}
}
