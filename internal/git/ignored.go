package git

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
)

// Guarded is a folder on disk in which nothing may lead to git's own files, or to those that it ignores.
// A pull request could otherwise have a secret printed, by pointing a reference at it.
type Guarded struct {
	files.Disk
	repo    *Repo
	named   string
	tops    memo.Map[string, string]          // the work tree of each folder, which a submodule has its own of
	ignored memo.Map[string, map[string]bool] // the files and whole folders, by work tree; nil if git cannot say
}

// Guard returns a folder in which the user named a path. If git ignores that, all below it can still be reached.
func (r *Repo) Guard(disk files.Disk, named string) *Guarded {
	return &Guarded{Disk: disk, repo: r, named: named}
}

// Hides implements files.Guarded.
func (g *Guarded) Hides(name string) bool {
	if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.EqualFold(part, ".git") }) {
		return true
	}
	ignored := g.ignoredAbove(name)
	if ignored == "" || name == g.named {
		return false
	}
	// The named path may itself lie in an ignored folder, such as that of a build.
	return ignored != g.ignoredAbove(g.named)
}

// ignoredAbove returns the outermost ignored file or folder on the way to a path, or nothing.
func (g *Guarded) ignoredAbove(name string) string {
	absolute := filepath.Join(string(g.Disk), filepath.FromSlash(name))
	dir := filepath.Dir(absolute)
	top, _ := g.tops.Do(dir, func() (string, error) { return TopOf(dir), nil })
	inside, err := filepath.Rel(top, absolute)
	if top == "" || err != nil {
		return ""
	}
	ignored, _ := g.ignored.Do(top, func() (map[string]bool, error) { return g.repo.ignoredIn(top), nil })
	above := ""
	for part := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(inside)), "/") {
		if above = path.Join(above, part); ignored[above] || ignored == nil && strings.HasPrefix(part, ".") {
			return filepath.Join(top, above)
		}
	}
	return ""
}

// ignoredIn lists in lower case, since some file systems open a file under any spelling.
func (r *Repo) ignoredIn(top string) map[string]bool {
	out, err := r.Run("-C", top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil
	}
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		ignored[strings.ToLower(strings.TrimSuffix(name, "/"))] = true
	}
	return ignored
}
