package series

import (
	"slices"
	"testing"
)

func TestEachPathIsFollowedByTheNext(t *testing.T) {
	for _, ordered := range [][]string{
		{"rel/1.2.0-alpha.1", "rel/1.2.0-rc9", "rel/1.2.0-rc10", "rel/1.2.0", "rel/1.2.1", "rel/v1.10.0"},
		{"2024.09.1", "2024.10.1", "2025.1.0"},
		{"k8s-1.25/op-1.2.0.yaml", "k8s-1.25/op-1.3.0.yaml"},
	} {
		reversed := slices.Clone(ordered)
		slices.Reverse(reversed)
		next := Next(append(reversed, "other/3.0", "plain"))
		for i, path := range ordered[1:] {
			if next[ordered[i]] != path || !Precedes(ordered[i], path) || Precedes(path, ordered[i]) {
				t.Errorf("%s is followed by %q, not by %s", ordered[i], next[ordered[i]], path)
			}
		}
		if len(next) != len(ordered)-1 {
			t.Errorf("got %v", next)
		}
	}
}
