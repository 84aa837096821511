package credit

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/notes"
)

// upstream is where the pull requests of Kubernetes' published libraries were made.
const upstream = "https://github.com/kubernetes/kubernetes"

// landing is a pull request, or a commit of which no pull request is known.
type landing struct {
	notes.PullRequest
	base, head string // the commit before it, and its last
}

var (
	mergeSubject  = memo.Regexp(`^Merge pull request #(\d+)(?: from ([\w-]+)[/:])?`)
	squashSubject = memo.Regexp(`\(#(\d+)\)$`)
)

// history cuts the commits between two revisions into landings.
type history struct {
	commits map[string]*git.Commit // those not yet placed
	repoURL string
	found   []landing // newest first
}

// walk follows first parents, and enters the other side of a merge only where that is no pull request.
func (h *history) walk(id string) {
	for c := h.commits[id]; c != nil && len(c.Parents) > 0; c = h.commits[id] {
		delete(h.commits, id)
		id = c.Parents[0]
		l := landing{PullRequest: notes.PullRequest{Commit: c.ID}, head: c.ID}
		merge, squash := mergeSubject().FindStringSubmatch(c.Subject), squashSubject().FindStringSubmatch(c.Subject)
		switch {
		case merge != nil:
			if len(c.Parents) == 1 {
				id = h.skipFlattened(id)
			}
			h.credit(&l, c, merge[1], merge[2])
		case squash != nil:
			h.credit(&l, c, squash[1], "")
		case len(c.Parents) > 1:
			for _, other := range c.Parents[1:] {
				h.walk(other)
			}
			continue
		}
		l.base = id
		h.found = append(h.found, l)
	}
}

// skipFlattened passes the commits of a pull request whose merge commit has lost its second parent.
func (h *history) skipFlattened(id string) string {
	for c := h.commits[id]; c != nil && len(c.Parents) == 1; c = h.commits[id] {
		if strings.HasPrefix(c.Subject, "Merge ") || squashSubject().MatchString(c.Subject) {
			break
		}
		delete(h.commits, id)
		id = c.Parents[0]
	}
	return id
}

func (h *history) credit(l *landing, c *git.Commit, number, forkOwner string) {
	l.Number, _ = strconv.Atoi(number) // too many digits leave it unknown
	l.RepoURL = h.repoURL
	if _, id, ok := strings.Cut("\n"+c.Body, "\nKubernetes-commit: "); ok {
		l.RepoURL = upstream
		l.Commit, _, _ = strings.Cut(id, "\n")
	}
	// A branch of the repository itself names its owner, not the author. And a name or an
	// address is no login, except for the one that GitHub makes from it.
	if !strings.Contains(strings.ToLower(l.RepoURL), "/"+strings.ToLower(forkOwner)+"/") {
		l.Author = forkOwner
	}
	if login, ok := strings.CutSuffix(c.Email, "@users.noreply.github.com"); ok && forkOwner == "" {
		l.Author = login[strings.IndexByte(login, '+')+1:]
	}
}

func landings(repo *git.Repo, base, head, repoURL string) ([]landing, error) {
	commits, err := repo.Log(base, head)
	if err != nil {
		return nil, err
	}
	h := history{commits: commits, repoURL: repoURL}
	h.walk(head)
	slices.Reverse(h.found)
	return h.found, nil
}

// originURL returns the web address of the remote called origin, or nothing. The address as it is
// written comes first, since insteadOf may send it to a mirror. One such as "gh:owner/name" has
// no host until insteadOf has applied.
func originURL(repo *git.Repo) string {
	written, fetched := repo.Origin()
	for _, remote := range []string{written, fetched} {
		if web, err := url.Parse(WebURL(remote)); err == nil && strings.Contains(web.Hostname(), ".") {
			return web.String()
		}
	}
	return ""
}

// WebURL returns the web address of a repository, given as one or as a git remote, without any
// credentials. It returns nothing for a local path.
func WebURL(remote string) string {
	// Git also takes scp's form, host:path. One letter before the colon is a drive.
	host, path, hasColon := strings.Cut(remote, ":")
	if hasColon && len(host) > 1 && !strings.HasPrefix(path, "//") && !strings.Contains(host, "/") {
		remote = "ssh://" + host + "/" + path
	}
	address, err := url.Parse(remote)
	if err != nil || address.Host == "" {
		return ""
	}
	web := url.URL{Scheme: address.Scheme, Host: address.Host}
	web.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), ".git")
	if web.Scheme != "http" && web.Scheme != "https" {
		web.Scheme, web.Host = "https", address.Hostname()
	}
	return web.String()
}
