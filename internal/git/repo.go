// Package git reads a repository through the git command, and changes nothing in it.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apidelta/apidelta/internal/lazyfs"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/plain"
)

// ErrNoRevision is the error for a name that the repository does not know.
var ErrNoRevision = errors.New("no such revision")

// Repo is the repository that a folder lies in, or is. No process starts until one is needed.
type Repo struct {
	dir     string
	context context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	closing sync.Mutex // no process is counted as running once Close waits

	batches  batches
	checkout *checkout
	blobs    memo.Map[string, []byte]
	kept     atomic.Int64 // the size of the blobs
	trees    memo.Map[string, []*lazyfs.Entry]
	opened   sync.Map // the files of each revision that Tree has given, by the ID of its tree
}

// Open returns the repository at dir. Close it to end its processes.
func Open(dir string) *Repo {
	r := &Repo{dir: dir, batches: newBatches(), checkout: checkoutAt(dir)}
	r.context, r.stop = context.WithCancel(context.Background())
	return r
}

// Close ends the repository's processes and waits for them.
func (r *Repo) Close() {
	r.closing.Lock()
	defer r.closing.Unlock()
	r.stop()
	r.running.Wait()
}

// count notes a process that is about to start. The caller ends that with running.Done.
func (r *Repo) count() {
	r.closing.Lock()
	defer r.closing.Unlock()
	r.running.Add(1)
}

// TopOf returns the top of the work tree, or the bare repository, that holds an absolute path.
// It returns the empty string when there is none, without the cost of asking git.
func TopOf(dir string) string {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for !exists(".git") && (!exists("HEAD") || !exists("objects")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

func (r *Repo) command(args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd := exec.CommandContext(r.context, "git", args...)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	cmd.WaitDelay = time.Second // a fetch that git started may hold its pipes open
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	return cmd, &stderr
}

func failure(err error, stderr *bytes.Buffer) error {
	if message := strings.TrimSpace(stderr.String()); message != "" {
		return fmt.Errorf("git: %s", strings.Join(strings.Fields(strings.TrimPrefix(message, "fatal: ")), " "))
	}
	return fmt.Errorf("git: %w", err)
}

// Run returns what a git command prints. Revisions among its arguments must be object IDs
// from Commit, so that no name given by a user can become an option.
func (r *Repo) Run(args ...string) (string, error) { return r.runWith("", args...) }

func (r *Repo) runWith(input string, args ...string) (string, error) {
	r.count()
	defer r.running.Done()
	cmd, stderr := r.command(args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		return "", failure(err, stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Commit returns the object ID of the commit that a revision names.
func (r *Repo) Commit(revision string) (string, error) {
	found, err := r.object(revision + "^{commit}")
	return found.id, err
}

// Has reports whether a revision names a commit.
func (r *Repo) Has(revision string) bool {
	_, err := r.Commit(revision)
	return err == nil
}

// IsShallow reports whether the clone lacks part of its history.
func (r *Repo) IsShallow() bool {
	out, _ := r.Run("rev-parse", "--is-shallow-repository") // not shallow, if git cannot say
	return out == "true"
}

// Unknown words the error for a source that is no revision either.
func (r *Repo) Unknown(revision string) error {
	if r.IsShallow() {
		return notFetched(revision)
	}
	return fmt.Errorf("%q is neither a file or folder nor a revision of this repository", revision)
}

// notFetched words the error for a revision that a shallow clone lacks, with the command that fetches it.
func notFetched(revision string) error {
	fetch := "--depth=1 origin tag " + plain.Shell(revision)
	branch, isRemote := strings.CutPrefix(revision, "origin/")
	switch {
	case strings.ContainsAny(revision, "~^ ") || strings.HasPrefix(branch, "-"):
		fetch = "--unshallow origin"
	case isRemote:
		fetch = "origin " + plain.Shell(branch+":refs/remotes/"+revision)
	case len(revision) >= 7 && strings.Trim(revision, "0123456789abcdef") == "":
		if fetch = "--unshallow origin"; len(revision) >= 40 {
			fetch = "--depth=1 origin " + revision
		}
	case !strings.ContainsAny(revision, "0123456789"):
		fetch = "origin " + plain.Shell(revision+":"+revision)
	}
	return fmt.Errorf("this shallow clone does not have %q; fetch it with: git fetch %s", revision, fetch)
}

// MergeBase returns the commit at which HEAD's history left a revision's.
func (r *Repo) MergeBase(revision string) (string, error) {
	id, err := r.Commit(revision)
	if errors.Is(err, ErrNoRevision) {
		if r.IsShallow() {
			return "", notFetched(revision)
		}
		return "", fmt.Errorf("%q is no revision of this repository", revision)
	} else if err != nil {
		return "", err
	}
	base, err := r.Run("merge-base", id, "HEAD")
	if err != nil && r.IsShallow() {
		return "", fmt.Errorf("this shallow clone does not reach the merge base with %q; fetch it with: git fetch --unshallow origin", revision)
	} else if err != nil {
		return "", fmt.Errorf("HEAD and %q have no merge base (%w)", revision, err)
	}
	return base, nil
}
