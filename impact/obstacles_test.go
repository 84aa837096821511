package impact_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/impact"
	"github.com/apidelta/apidelta/internal/fixture"
)

func edited(files fixture.Files, old, new string) fixture.Files {
	return fixture.Files{"crd.yaml": strings.ReplaceAll(files["crd.yaml"], old, new)}
}

// installed is a CRD as a cluster prints it.
func installed(files fixture.Files, storedVersions string) fixture.Files {
	return edited(files, "metadata: {", "status: {storedVersions: ["+storedVersions+"]}, metadata: {uid: a, ")
}

func checked(t *testing.T, old, new fixture.Files) *impact.Upgrade {
	t.Helper()
	u := upgrade(t, old, new)
	if err := u.CheckCRDs(30); err != nil {
		t.Fatal(err)
	}
	return u
}

func obstacles(r *impact.Report) string {
	var lines []string
	for _, o := range r.Obstacles {
		lines = append(lines, fmt.Sprint(o.Rule, " ", o.Blocks))
	}
	return strings.Join(lines, ", ")
}

func TestObstacles(t *testing.T) {
	const text = "properties: {a: {type: string, maxLength: 9}}"
	one, two := crd(text), crd(text, text)
	for name, c := range map[string]struct {
		old, new fixture.Files
		want     string
	}{
		"a new version":            {one, two, ""},
		"another scope":            {one, edited(one, "Cluster", "Namespaced"), "immutable-field true"},
		"another kind":             {one, edited(one, "kind: W", "kind: V"), "immutable-field true"},
		"a bad default":            {one, edited(one, "maxLength: 9", "default: 1"), "crd-refused true"},
		"a newer function":         {one, crd(text + ", x-kubernetes-validations: [{rule: isIP(self.a)}]"), "crd-needs-newer-server true"},
		"the storage version goes": {one, edited(one, "name: v1", "name: v2"), "stored-version true"},
		"another version goes":     {two, one, "stored-version false"},
		"it was once stored":       {installed(two, "v1, v2"), one, "stored-version true"},
		"it was never stored":      {installed(two, "v1"), one, ""},
	} {
		r := checked(t, c.old, c.new).Report()
		if got := obstacles(r); got != c.want || r.Summary.Fails() != strings.HasSuffix(c.want, "true") {
			t.Errorf("%s: got %q, %+v", name, got, r.Summary)
		}
	}
}

func TestManagedFieldsOfAVersionThatWasNotServed(t *testing.T) {
	const text = "properties: {a: {type: string}}"
	old := edited(installed(crd(text, text), "v1"), "v2, served: true", "v2, served: false")
	u := checked(t, old, crd(text))
	if err := u.ReadLive(oneObject{}, func(string, int, int) {}); err != nil {
		t.Fatal(err)
	}
	if got := obstacles(u.Report()); got != "stale-managed-fields true" {
		t.Errorf("got %q", got)
	}
}

func TestARefusedCRDIsToldEvenIfNothingCanBeJudged(t *testing.T) {
	u := checked(t, crd("properties: {}"), crd("properties: {a: {type: object, id: x}}"))
	err := u.Read(func(read func(string, io.Reader) error) error {
		return read("in.yaml", strings.NewReader("{apiVersion: ex.io/v1, kind: W, metadata: {name: w}}"))
	})
	if summary := u.Report().Summary; err != nil || summary.Blocked == 0 || summary.Unjudged != 1 {
		t.Errorf("got %+v (%v)", summary, err)
	}
}

func TestOnlyAStoredObjectHasAStatus(t *testing.T) {
	withStatus := func(fields string) fixture.Files {
		files := edited(crd("properties: {}"), "served: true", "subresources: {status: {}}, served: true")
		return edited(files, "{spec: {type", "{status: {type: object, properties: {"+fields+"}}, spec: {type")
	}
	old, new := withStatus("a: {type: string}, b: {type: string}"), withStatus("a: {type: string, maxLength: 1}")
	for metadata, want := range map[string]string{"name: w": "", "name: w, uid: u": "rejected status.a, pruned status.b"} {
		found := judge(t, old, new, "{apiVersion: ex.io/v1, kind: W, metadata: {"+metadata+"}, status: {a: long, b: x}}")
		if got := outcomes(found); got != want {
			t.Errorf("with %s: got %q, want %q", metadata, got, want)
		}
	}
}
