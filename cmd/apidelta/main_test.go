package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/apidelta/apidelta/internal/fixture"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts, docs/guide.md and docs/rules.md")

// gitEnvironment keeps the user's own configuration out of the repositories that tests make.
var gitEnvironment = map[string]string{
	"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
	"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
	"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"apidelta": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           fixture.Path("testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			for name, value := range gitEnvironment {
				env.Setenv(name, value)
			}
			return os.CopyFS(filepath.Join(env.WorkDir, "demo"), os.DirFS(fixture.Path("testdata", "demo")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs apidelta and expects an exit code, as in "exits 2 diff a b".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("apidelta", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("got %s", got)
	}
}

func apidelta(args ...string) (code int, output string) {
	var out bytes.Buffer
	code = run(args, nil, &out, &out)
	return code, out.String()
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRulesPageIsCurrent(t *testing.T) {
	page := fixture.Path("docs", "rules.md")
	if *update {
		apidelta("rules", "--format", "markdown", "--output", page)
	}
	if _, want := apidelta("rules", "--format", "markdown"); read(t, page) != want {
		t.Error("docs/rules.md is stale; run go test ./cmd/apidelta -update")
	}
}

func TestReadmeShowsTheDemoAsItRuns(t *testing.T) {
	t.Chdir(fixture.Path())
	if _, output := apidelta("diff", "testdata/demo/old", "testdata/demo/new"); !strings.Contains(read(t, "README.md"), output) {
		t.Errorf("README.md lacks:\n%s", output)
	}
}
