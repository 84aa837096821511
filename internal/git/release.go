package git

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// versionTag is a tag that names a version, which may be a pre-release.
type versionTag struct{ name, version string }

func (t versionTag) ref() string { return "refs/tags/" + t.name }

func (t versionTag) isRelease() bool { return semver.Prerelease(t.version) == "" }

// LastRelease returns the tag of the newest release whose work a revision has.
//
// The tag need not be among the revision's ancestors. Projects with release branches tag there, and
// Kubernetes' staging repositories tag a commit that is on no branch at all.
func (r *Repo) LastRelease(revision string) (string, error) {
	base, err := r.Commit(revision)
	if err != nil {
		return "", err
	}
	own, err := r.versionTags("--points-at", base)
	if i := slices.IndexFunc(own, versionTag.isRelease); i >= 0 {
		return own[i].name, nil
	} else if err != nil {
		return "", err
	}
	tags, err := r.versionTags()
	if err != nil {
		return "", err
	}
	trunks, err := r.Run("for-each-ref", "--format=%(refname)",
		"refs/heads/main", "refs/heads/master", "refs/remotes/*/main", "refs/remotes/*/master", "refs/remotes/*/HEAD")
	if err != nil {
		return "", err
	}
	if r.Has("HEAD") {
		trunks += " HEAD"
	}
	future := map[string]bool{}
	for _, tag := range slices.DeleteFunc(slices.Clone(tags), func(t versionTag) bool { return !t.isRelease() }) {
		line := semver.MajorMinor(tag.version)
		others := append(strings.Fields(trunks), otherLines(tags, tag)...)
		// Asking about a line's first release spares asking about each of its patches.
		if _, asked := future[line]; !asked {
			future[line] = !r.hasWorkOf(base, firstOfLine(tags, tag), others)
		}
		if !future[line] && r.hasWorkOf(base, tag, others) {
			return tag.name, nil
		}
	}
	if r.IsShallow() {
		return "", errors.New("this shallow clone shows no release; fetch them with: git fetch --unshallow --tags origin")
	}
	return "", errors.New("no tag such as v1.2.0 comes before the old side")
}

// versionTags returns the tags that name a version, newest first.
func (r *Repo) versionTags(filter ...string) ([]versionTag, error) {
	names, err := r.Run(append([]string{"tag", "--list"}, filter...)...)
	if err != nil {
		return nil, err
	}
	spelling := regexp.MustCompile(`^v?(\d+\.\d+.*)$`)
	var tags []versionTag
	for name := range strings.FieldsSeq(names) {
		if match := spelling.FindStringSubmatch(name); match != nil && semver.IsValid("v"+match[1]) {
			tags = append(tags, versionTag{name, "v" + match[1]})
		}
	}
	slices.SortStableFunc(tags, func(a, b versionTag) int { return semver.Compare(b.version, a.version) })
	return tags, nil
}

// firstOfLine returns the oldest release of a tag's minor version.
func firstOfLine(tags []versionTag, first versionTag) versionTag {
	for _, tag := range tags {
		if tag.isRelease() && semver.MajorMinor(tag.version) == semver.MajorMinor(first.version) {
			first = tag
		}
	}
	return first
}

// otherLines returns the newest tag of each minor version but one.
func otherLines(tags []versionTag, own versionTag) []string {
	var refs []string
	seen := map[string]bool{semver.MajorMinor(own.version): true}
	for _, tag := range tags {
		if line := semver.MajorMinor(tag.version); !seen[line] {
			seen[line] = true
			refs = append(refs, tag.ref())
		}
	}
	return refs
}

// hasWorkOf reports whether all that a commit lacks of a release was done for that release alone,
// and so is in none of the other refs. It asks merge-base, since rev-list trusts the dates of
// commits, which staging repositories have out of order.
func (r *Repo) hasWorkOf(base string, tag versionTag, others []string) bool {
	// A patch release counts only on its own branch, where nothing but the tag's commit is missing.
	if !strings.HasSuffix(semver.Canonical(tag.version), ".0") && !r.contains(base, tag.ref()+"~1") {
		return false
	}
	fork, err := r.Run(slices.Concat([]string{"merge-base", tag.ref(), base}, others)...)
	return err == nil && r.contains(base, fork) // it fails for unrelated histories
}

func (r *Repo) contains(commit, ancestor string) bool {
	_, err := r.Run("merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}
