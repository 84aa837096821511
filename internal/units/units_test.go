package units

import (
	"maps"
	"testing"
)

func TestNeeded(t *testing.T) {
	// A cart holds items and a coupon. An item has a price, as an invoice does.
	shop := func(item, price uint64, more ...Unit) []Unit {
		return append([]Unit{
			{Key: "cart", References: []string{"item", "coupon", "not at hand"}},
			{Key: "item", Digest: item, References: []string{"price"}},
			{Key: "invoice", References: []string{"price"}},
			{Key: "price", Digest: price},
			{Key: "coupon"},
		}, more...)
	}
	ofItem := map[string]bool{"item": true, "cart": true, "coupon": true, "price": true}
	for name, c := range map[string]struct {
		sides [][]Unit
		want  map[string]bool
	}{
		"equal":            {[][]Unit{shop(1, 1), shop(1, 1)}, nil},
		"edited":           {[][]Unit{shop(1, 1), shop(2, 1)}, ofItem},
		"only a third":     {[][]Unit{shop(1, 1), shop(1, 1), shop(2, 1)}, ofItem},
		"gains a copy":     {[][]Unit{shop(1, 1), shop(1, 1, Unit{Key: "item", Digest: 1})}, ofItem},
		"gone, and unused": {[][]Unit{shop(1, 1, Unit{Key: "note"}), shop(1, 1)}, map[string]bool{"note": true}},
		"both edited": {
			[][]Unit{shop(1, 1), shop(2, 2)},
			map[string]bool{"item": true, "cart": true, "coupon": true, "price": true, "invoice": true},
		},
	} {
		if got := Needed(c.sides...); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
