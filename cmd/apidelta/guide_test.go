package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/fixture"
)

var fencedBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// reader follows the guide in an empty folder.
type reader struct {
	*testing.T
	dir, api string
}

func (r *reader) save(api string) {
	r.api = api
	if err := os.WriteFile(filepath.Join(r.dir, "api.yaml"), []byte(api), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r *reader) edit(diff string) {
	lines := map[byte]string{}
	for line := range strings.Lines(diff) {
		lines[line[0]] += line[1:]
	}
	if !strings.Contains(r.api, lines['-']) {
		r.Fatalf("api.yaml lacks:\n%s", lines['-'])
	}
	r.save(strings.Replace(r.api, lines['-'], lines['+'], 1))
}

func (r *reader) run(command string) string {
	shell := exec.Command("sh", "-c", command)
	shell.Dir = r.dir
	shell.Env = os.Environ()
	for name, value := range gitEnvironment {
		shell.Env = append(shell.Env, name+"="+value)
	}
	output, err := shell.CombinedOutput()
	if err != nil && shell.ProcessState.ExitCode() != exitVerdict {
		r.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func TestGuideShowsWhatItsCommandsPrint(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not on the PATH")
	}
	page, r := fixture.Path("docs", "guide.md"), reader{T: t, dir: t.TempDir()}
	followed := fencedBlock.ReplaceAllStringFunc(read(t, page), func(block string) string {
		match := fencedBlock.FindStringSubmatch(block)
		switch language, text := match[1], match[2]; language {
		case "yaml":
			r.save(text)
		case "diff":
			r.edit(text)
		case "console":
			prompt, _, _ := strings.Cut(text, "\n")
			return "```console\n" + prompt + "\n" + r.run(strings.TrimPrefix(prompt, "$ ")) + "```"
		}
		return block
	})
	if *update {
		if err := os.WriteFile(page, []byte(followed), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if followed != read(t, page) {
		t.Errorf("docs/guide.md is stale; run go test ./cmd/apidelta -update, which writes:\n%s", followed)
	}
}

func TestManualQuotesTheDemoAsItRuns(t *testing.T) {
	t.Chdir(fixture.Path())
	for page, command := range map[string]string{
		"reports.md": "check testdata/demo/operator/old.yaml testdata/demo/operator/new.yaml",
		"notes.md":   "notes testdata/demo/old testdata/demo/new",
	} {
		_, quoted, _ := strings.Cut(read(t, filepath.Join("docs", page)), "$ apidelta "+command+"\n…\n")
		quoted, _, _ = strings.Cut(quoted, "```")
		if _, output := apidelta(strings.Fields(command)...); quoted == "" || !strings.Contains(output, quoted) {
			t.Errorf("docs/%s does not quote a part of:\n%s", page, output)
		}
	}
}
