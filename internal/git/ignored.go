package git

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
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
	untracked, err := r.untracked(top)
	if err != nil {
		return nil
	}
	// A run that reads one revision cannot tell what was ignored before, and secrets mostly have hidden names.
	hidden := sets.Filter(untracked, func(name string) bool { return isHidden(path.Base(name)) })
	ignored := map[string]bool{}
	for _, name := range slices.Concat(splitNames(out), hidden, r.formerlyIgnored(untracked)) {
		ignored[strings.ToLower(strings.TrimSuffix(name, "/"))] = true
	}
	return ignored
}

func isHidden(base string) bool { return strings.HasPrefix(base, ".") && base != ".well-known" }

func splitNames(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// untracked lists the files that git would add, and the folders that have only such. Those end in a slash.
func (r *Repo) untracked(top string) ([]string, error) {
	args := []string{"-C", top, "ls-files", "-z", "--others", "--exclude-standard"}
	names, err := r.Run(args...)
	if names == "" || err != nil {
		return nil, err
	}
	folders, err := r.Run(append(args, "--directory")...)
	return sets.Unique(splitNames(names + folders)), err
}

// formerlyIgnored returns those untracked paths that HEAD, or a revision that has been opened, ignores.
// A change could otherwise reach a secret by taking it out of .gitignore. Where git cannot say, it returns them all.
func (r *Repo) formerlyIgnored(untracked []string) (ignored []string) {
	if len(untracked) == 0 {
		return nil
	}
	_, _ = r.Tree("HEAD") // which adds it to those opened, if there is a commit
	for _, tree := range r.opened.Range {
		names, err := r.ignoredBy(tree.(fs.FS), untracked)
		if err != nil {
			return untracked
		}
		ignored = append(ignored, names...)
	}
	return ignored
}

// ignoredBy returns those paths that a revision's .gitignore files match. Git reads such files only from a work tree,
// so it is given an empty one that has them.
func (r *Repo) ignoredBy(tree fs.FS, names []string) ([]string, error) {
	folders := map[string]bool{}
	for _, name := range names {
		for dir := path.Dir(name); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	scratch, err := os.MkdirTemp("", "apidelta")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it holds nothing of worth
	for dir := range folders {
		rules, err := fs.ReadFile(tree, path.Join(dir, ".gitignore"))
		if err != nil {
			continue // most folders have none
		}
		folder := filepath.Join(scratch, dir)
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, ".gitignore"), rules, 0o600)); err != nil {
			return nil, err
		}
	}
	gitDir, err := r.Run("rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	// The dot keeps a name from being read as pathspec magic.
	out, err := r.runWith("./"+strings.Join(names, "\x00./"),
		"-C", scratch, "--git-dir", gitDir, "--work-tree", ".", "check-ignore", "--no-index", "--stdin", "-z")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, nil // none is ignored
	}
	ignored := splitNames(out)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return ignored, err
}
