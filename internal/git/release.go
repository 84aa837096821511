package git

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// ErrNoRelease is the error for a revision that no release comes before.
var ErrNoRelease = errors.New("no tag such as v1.2.0 comes before the old side")

// Releases is the tags of the releases that may have shipped something of a revision.
type Releases struct {
	Last string // the newest

	repo   *Repo
	base   string
	tags   []versionTag // newest first
	last   versionTag
	trunks []string
	forks  map[string]string // what forkOf has answered, by tag

	isCutShort bool // a shallow clone does not show where some tag lies
}

// Releases finds the newest release that has no work which a revision still lacks.
//
// The tag need not be among the revision's ancestors. Projects with release branches tag there, and
// Kubernetes' staging repositories tag a commit that is on no branch at all.
func (r *Repo) Releases(revision string) (*Releases, error) {
	base, err := r.Commit(revision)
	if err != nil {
		return nil, err
	}
	found := &Releases{repo: r, base: base, forks: map[string]string{}}
	if err := found.listTags(); err != nil {
		return nil, err
	}
	for _, tag := range slices.Concat(found.plainTags(), found.tags) {
		if !tag.isPreRelease && found.isPast(tag) && !found.isCutShort {
			found.last, found.Last = tag, tag.name
			return found, nil
		}
	}
	return nil, ErrNoRelease
}

// Others returns the further releases that can have what the last one lacks: the earlier ones of its minor
// version, and all that was tagged since that began, as an older version's patch with a backport is.
// Those among the ancestors of a newer revision count too.
func (found *Releases) Others(newer string) ([]string, error) {
	tip, err := found.repo.Commit(newer)
	if err != nil {
		return nil, err
	}
	between, err := found.repo.Run("tag", "--list", "--merged", tip, "--no-merged", found.base)
	if err != nil {
		return nil, err
	}
	began, err := found.repo.Run("log", "-1", "--format=%ct", found.forkOf(found.firstOfLine(found.last)), "--")
	if err != nil {
		return nil, err
	}
	since, _ := strconv.ParseInt(began, 10, 64) // without a date, all count
	// What leads to a past release is past too. Git sees that at once, where a fork takes it through all of history.
	newestPast := map[line]string{found.last.line(): found.last.commit}
	isPast := func(tag versionTag) bool {
		if newest, known := newestPast[tag.line()]; known && found.repo.contains(newest, tag.commit) {
			return true
		}
		if !found.isPast(tag) {
			return false
		}
		newestPast[tag.line()] = tag.commit
		return true
	}
	var names []string
	seen, later := map[string]bool{found.last.commit: true}, strings.Fields(between)
	for _, tag := range slices.Concat(found.plainTags(), found.tags) {
		isRecent := tag.line() == found.last.line() || tag.created >= since
		if !tag.isPreRelease && !seen[tag.commit] && (slices.Contains(later, tag.name) || isRecent && (isPast(tag) || found.isCutShort)) {
			seen[tag.commit] = true
			names = append(names, tag.name)
		}
	}
	return names, nil
}

// IsAt reports whether the last release is of the very commit that a revision names.
func (found *Releases) IsAt(revision string) bool {
	commit, err := found.repo.Commit(revision)
	return err == nil && commit == found.last.commit
}

func (found *Releases) listTags() error {
	listed, err := found.repo.Run("for-each-ref", "--format=%(refname) %(creatordate:unix) %(objectname) %(*objectname)",
		"refs/tags", "refs/heads/main", "refs/heads/master", "refs/remotes/*/main", "refs/remotes/*/master", "refs/remotes/*/HEAD")
	if err != nil {
		return err
	}
	spelling := newTagSpelling()
	for row := range strings.Lines(listed) {
		columns := strings.Fields(row)
		if name, isTag := strings.CutPrefix(columns[0], "refs/tags/"); !isTag {
			found.trunks = append(found.trunks, columns[0])
		} else if tag, ok := spelling.parse(name); ok {
			tag.created, _ = strconv.ParseInt(columns[1], 10, 64) // a tag of a tree has no date
			tag.commit = columns[len(columns)-1]
			found.tags = append(found.tags, tag)
		}
	}
	slices.SortStableFunc(found.tags, func(a, b versionTag) int { return slices.Compare(b.numbers, a.numbers) })
	if found.repo.Has("HEAD") {
		found.trunks = append(found.trunks, "HEAD")
	}
	return nil
}

// plainTags leaves out those of a part of the repository, such as api/v1.2.0.
func (found *Releases) plainTags() []versionTag {
	return slices.DeleteFunc(slices.Clone(found.tags), func(t versionTag) bool { return t.prefix != "" })
}

// firstOfLine returns the oldest release of a tag's minor version.
func (found *Releases) firstOfLine(first versionTag) versionTag {
	for _, tag := range found.tags {
		if !tag.isPreRelease && tag.line() == first.line() {
			first = tag
		}
	}
	return first
}

// isPast reports whether a release lies in the revision's past, or on a branch that left it.
// Asking first about the oldest release of its minor version spares asking about each patch of a later one.
func (found *Releases) isPast(tag versionTag) bool {
	return found.forkOf(found.firstOfLine(tag)) != "" && found.forkOf(tag) != ""
}

// forkOf returns the last commit of a release that was not made for its minor version alone, if the
// revision has that commit. It asks merge-base, since rev-list trusts the dates of commits, which staging
// repositories have out of order.
func (found *Releases) forkOf(tag versionTag) string {
	fork, known := found.forks[tag.name]
	if known {
		return fork
	}
	fork, err := found.repo.Run(slices.Concat([]string{"merge-base", tag.commit, found.base}, found.trunks, found.otherLines(tag))...)
	if err != nil && !found.isCutShort {
		found.isCutShort = found.repo.IsShallow() // or else the histories are unrelated
	}
	if err != nil || !found.repo.contains(found.base, fork) {
		fork = ""
	}
	found.forks[tag.name] = fork
	return fork
}

// olderLines is how many earlier minor versions can share work with a release that no later one has.
// Asking about all would take git through the whole history.
const olderLines = 2

// otherLines returns the newest tag of each later minor version in a tag's series, and of the last few before it.
func (found *Releases) otherLines(own versionTag) []string {
	var later, older []string
	seen := map[line]bool{own.line(): true}
	for _, tag := range found.tags {
		switch isNew := tag.prefix == own.prefix && !seen[tag.line()]; {
		case isNew && slices.Compare(tag.numbers, own.numbers) > 0:
			later = append(later, tag.commit)
		case isNew && len(older) < olderLines:
			older = append(older, tag.commit)
		}
		seen[tag.line()] = true
	}
	return append(later, older...)
}

func (r *Repo) contains(commit, ancestor string) bool {
	_, err := r.Run("merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// SameFiles reports whether two revisions agree on each of some files.
func (r *Repo) SameFiles(a, b string, names []string) bool {
	var questions strings.Builder
	for _, name := range sets.Unique(names) {
		questions.WriteString(a + ":" + name + "\n" + b + ":" + name + "\n")
	}
	answers, err := r.runWith(questions.String(), "cat-file", "--batch-check=%(objectname)")
	for ids := range slices.Chunk(strings.Split(answers, "\n"), 2) {
		if len(ids) < 2 || ids[0] != ids[1] {
			return false
		}
	}
	return err == nil
}

// MovedInto returns the files of a revision's folder that an earlier revision had outside it.
func (r *Repo) MovedInto(folder, earlier, revision string) ([]string, error) {
	listed, err := r.Run("diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", earlier, revision)
	isInside := func(name string) bool { return strings.HasPrefix(name+"/", folder+"/") }
	var moved []string
	for row := range slices.Chunk(strings.Split(listed, "\x00"), 3) {
		if len(row) == 3 && !isInside(row[1]) && isInside(row[2]) {
			moved = append(moved, row[2])
		}
	}
	return moved, err
}
