package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/internal/fixture"
)

// cacheKey runs the action's first step on a copy of the repository that has some files.
func cacheKey(t *testing.T, files map[string]string) string {
	t.Helper()
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(read(t, fixture.Path("action.yml"))), &action); err != nil {
		t.Fatal(err)
	}
	dir, output := t.TempDir(), filepath.Join(t.TempDir(), "output")
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	step := exec.Command("bash", "-eo", "pipefail", "-c", action.Runs.Steps[0].Run)
	step.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+dir, "GITHUB_OUTPUT="+output)
	if said, err := step.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return read(t, output)
}

func TestActionIsCachedForEachVersion(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not on the PATH")
	}
	key := cacheKey(t, map[string]string{"main.go": "a"})
	for name, isSource := range map[string]bool{
		"cmd/new file.go": true, "go.sum": true, "report/page/page.js": true, "docs/ci.md": false,
	} {
		if differs := cacheKey(t, map[string]string{"main.go": "a", name: "b"}) != key; differs != isSource {
			t.Errorf("%s changes the key: %t", name, differs)
		}
	}
}
