package credit

import "testing"

func TestWebURL(t *testing.T) {
	for remote, want := range map[string]string{
		"https://user:token@example.com/a/b.git": "https://example.com/a/b",
		"git@example.com:a/b.git":                "https://example.com/a/b",
		"ssh://git@example.com:2222/a/b/":        "https://example.com/a/b",
		"../b.git":                               "",
		"file:///srv/b":                          "",
	} {
		if got := WebURL(remote); got != want {
			t.Errorf("WebURL(%q) = %q, want %q", remote, got, want)
		}
	}
}
