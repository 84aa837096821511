package git

import (
	"path"
	"strings"
)

// Commit is what the history says of one commit.
type Commit struct {
	ID, Subject, Body, Email string
	Parents                  []string
}

// Log returns the commits that head has and base lacks, by ID. Both are object IDs.
func (r *Repo) Log(base, head string) (map[string]*Commit, error) {
	out, err := r.Run("rev-list", "--no-commit-header", "--encoding=UTF-8",
		"--format=%H%x00%P%x00%ae%x00%s%x00%b%x00", head, "^"+base, "--")
	if err != nil {
		return nil, err
	}
	commits := map[string]*Commit{}
	for fields := strings.Split(out, "\x00"); len(fields) > 5; fields = fields[5:] {
		id := strings.TrimSpace(fields[0])
		commits[id] = &Commit{ID: id, Parents: strings.Fields(fields[1]), Email: fields[2], Subject: fields[3], Body: fields[4]}
	}
	return commits, nil
}

// Changed returns, for each pair of commit IDs, the files that differ between the two.
func (r *Repo) Changed(pairs [][2]string) ([][]string, error) {
	var input strings.Builder
	for _, pair := range pairs {
		input.WriteString(pair[1] + " " + pair[0] + "\n")
	}
	out, err := r.runWith(input.String(), "diff-tree", "--stdin", "--always", "--no-renames", "--no-relative", "-r", "-z", "--raw")
	if err != nil {
		return nil, err
	}
	// Each pair gives its commit's ID, then for each file a line of modes and the path.
	changed := make([][]string, 0, len(pairs))
	fields := strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
	for i := 0; i < len(fields) && len(pairs) > 0; i++ {
		if strings.HasPrefix(fields[i], ":") {
			i++
			changed[len(changed)-1] = append(changed[len(changed)-1], fields[i])
		} else {
			changed = append(changed, nil)
		}
	}
	return changed, nil
}

// Tags returns the tags that match a glob, in version order. A glob such as v1.*.0 means
// releases, so it does not match v1.2.0-rc.0; one with a dash or a closing star does.
func (r *Repo) Tags(glob string) ([]string, error) {
	out, err := r.Run("-c", "versionsort.suffix=-", "for-each-ref", "--sort=version:refname", "--format=%(refname:strip=2)", "refs/tags")
	if err != nil {
		return nil, err
	}
	var tags []string
	for tag := range strings.FieldsSeq(out) {
		if matched, err := path.Match(glob, tag); err != nil {
			return nil, err
		} else if matched && (strings.HasSuffix(glob, "*") || strings.Count(glob, "-") >= strings.Count(tag, "-")) {
			tags = append(tags, tag)
		}
	}
	return tags, nil
}

// Origin returns the address of the remote called origin: as it is written, and once insteadOf has applied.
func (r *Repo) Origin() (written, fetched string) {
	// Git fails when there is no such remote.
	written, _ = r.Run("config", "--get", "remote.origin.url")
	fetched, _ = r.Run("remote", "get-url", "origin")
	return written, fetched
}

// Forget frees the file contents that were kept for reuse.
func (r *Repo) Forget() { r.blobs.Clear() }
