package git

import (
	"strings"
	"testing"
)

func TestTagsThatNameAVersion(t *testing.T) {
	spelling := newTagSpelling()
	for want, names := range map[string]string{
		"release": "v1.2.0 1.2 2026.01.0 2026-01-15 20260115 v3 r12 release-7 api/v1.2.0 k8s-v1.2.0 sdk@1.2.0 " +
			"v1.2.0+k3s1 v1.2.0-gke.1 1.2.0.Final 1.2.3.4 v1.2.0-1 go1.22.0 v1.2.0-latest v1.2.0-src v1.2.0-express",
		"pre-release": "v1.2.0-rc.1 v1.2.0rc1 v1.2.0-beta.0 v3.22.0-0.dev 1.2.0b1 1.2.0-M1 api/v2.0.0-alpha",
		"nothing":     "latest pr-12 1a2b3c before-merge",
	} {
		for name := range strings.FieldsSeq(names) {
			got := "nothing"
			if tag, ok := spelling.parse(name); ok && tag.isPreRelease {
				got = "pre-release"
			} else if ok {
				got = "release"
			}
			if got != want {
				t.Errorf("%s names %s, not %s", name, got, want)
			}
		}
	}
}
