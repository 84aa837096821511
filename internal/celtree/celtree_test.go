package celtree

import (
	"slices"
	"testing"
)

func TestOneLine(t *testing.T) {
	for rule, want := range map[string]string{
		" self.a  ==\n\t1 // why\n":            "self.a == 1",
		"// why\nself.a//c\n&& self.b":         "self.a && self.b",
		`self == 'a  \' // b'`:                 `self == 'a  \' // b'`,
		`self != r'\'  &&  self != 'http://é'`: `self != r'\' && self != 'http://é'`,
		"self == '''it's\n  so'''":             "self == '''it's\n  so'''",
		"self  #  1":                           "self  #  1",
	} {
		if got := OneLine(rule); got != want {
			t.Errorf("OneLine(%q) = %q, want %q", rule, got, want)
		}
	}
}

func TestShape(t *testing.T) {
	shape := func(rule string) string { return Shape(Parse(rule), func(name string) string { return name }) }
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"self.all(i, v, i < v)", "self.all(j, w, (j < w))", true},
		{"self.all(i, v, i < v)", "self.all(v, i, i < v)", false},
		{"self.all(x, x.all(x, x > 0))", "self.all(x, x.all(y, y > 0))", true},
		{"self.all(x, x.all(y, x == y))", "self.all(x, x.all(x, x == x))", false},
		{"cel.bind(x, x, x)", "cel.bind(y, x, y)", true},
		{"self == 1", "self == 1.0", false},
		{"self in {'a': 1}", "self in {'b': 1}", false},
	} {
		if same := shape(c.a) == shape(c.b); same != c.same {
			t.Errorf("%s and %s have the same shape: %t, want %t", c.a, c.b, same, c.same)
		}
	}
}

func TestSelects(t *testing.T) {
	got := Selects("self.?a.hasValue() && self.b.startsWith('x.y') && self.__namespace__ != self.b")
	slices.Sort(got)
	if want := []string{"a", "b", "namespace"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
