package impact

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/cluster"
	"github.com/apidelta/apidelta/internal/manifest"
	"github.com/apidelta/apidelta/schema"
)

// Lister is a live cluster. Its String names it in findings.
type Lister interface {
	fmt.Stringer

	// List hands over a collection such as /apis/apps/v1/deployments a page at a time, as JSON.
	List(path string, each func(page []byte) error) error
}

// Progress is told which kind is being listed, and how many have been.
type Progress func(kind string, done, total int)

// ReadLive judges a cluster's objects of the kinds that the upgrade changes. It never lists Secrets.
func (u *Upgrade) ReadLive(live Lister, progress Progress) error {
	var changed []*kind
	for _, k := range u.old.kinds {
		if collectionOf(k) != "" && (u.differs(k) || u.dropsVersionOf(k) && k == u.mainVersion(k)) {
			changed = append(changed, k)
		}
	}
	slices.SortFunc(changed, func(a, b *kind) int { return cmp.Compare(a.ID(), b.ID()) })
	shared := &sharedObjects{byUID: map[string]*verdict{}}
	for i, k := range changed {
		progress(k.Kind, i, len(changed))
		if k.id() == (kindID{"v1", "Secret"}) {
			u.report.Notices = append(u.report.Notices, "The schema of Secrets changed, but they are never listed.")
			continue
		}
		err := u.list(live, k, shared)
		switch {
		case errors.Is(err, cluster.ErrNotFound) && live.String() != u.report.Old:
			u.report.Notices = append(u.report.Notices, fmt.Sprintf("%s does not serve %s.", live, k.ID()))
		case err != nil:
			return fmt.Errorf("%s: listing %s: %w", live, k.ID(), err)
		}
	}
	for _, v := range shared.byUID {
		u.record(v)
	}
	return nil
}

func (u *Upgrade) list(live Lister, k *kind, shared *sharedObjects) error {
	pages := func(read func(string, io.Reader) error) error {
		return live.List(collectionOf(k), func(page []byte) error { return read(live.String(), bytes.NewReader(page)) })
	}
	main := u.mainVersion(k)
	return eachObject(pages, func(object manifest.Object) error {
		if k == main {
			u.noteManagers(object)
		}
		versions := u.versionsInUse(object, main)
		if !versions[k.APIVersion()] {
			return nil
		}
		v, err := u.judge(object)
		if err != nil {
			return err
		}
		v.forgetPage()
		if uid := object.Get("metadata", "uid").String(); len(versions) > 1 && uid != "" {
			shared.add(uid, v)
		} else {
			u.record(v)
		}
		return nil
	})
}

// forgetPage drops the text of a live object, whose lines mean nothing to the user. Its kind is a known one.
func (v *verdict) forgetPage() {
	v.object, v.untouchedBy = manifest.Object{}, nil
	for _, f := range v.findings {
		f.Line = 0
	}
	if v.fault != nil {
		v.fault.Line = 0
	}
}

// sharedObjects are those that clients write in several versions. Each is judged in all of them, and counts once.
type sharedObjects struct {
	mu    sync.Mutex
	byUID map[string]*verdict
}

func (s *sharedObjects) add(uid string, v *verdict) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier := s.byUID[uid]; earlier != nil {
		v.findings, v.fault = append(earlier.findings, v.findings...), cmp.Or(earlier.fault, v.fault)
	}
	s.byUID[strings.Clone(uid)] = v
}

// mainVersion is the version of an object that does not tell which one its clients use: the one that it is
// stored in, or else the best that is served.
func (u *Upgrade) mainVersion(k *kind) *kind {
	if stored := u.old.storage[k.CRD]; stored != nil && stored.Served {
		return stored
	}
	return u.old.versionsOf(k.id())[0]
}

// versionsInUse returns the versions in which clients have written an object, since a server gives it in any.
func (u *Upgrade) versionsInUse(object manifest.Object, main *kind) map[string]bool {
	used := map[string]bool{}
	for entry := range object.Get("metadata", "managedFields").Each {
		apiVersion := entry.Get("apiVersion").String()
		if entry.Get("subresource") == nil && u.old.kinds[kindID{apiVersion, object.Kind}] != nil {
			used[apiVersion] = true
		}
	}
	// An object cannot be read once the version that it is stored in is gone.
	if len(used) == 0 || main.CRD != nil && u.new.kinds[main.id()] == nil {
		used[main.APIVersion()] = true
	}
	return used
}

// collectionOf returns the path at which a server lists a kind in all namespaces, or nothing if it does not.
func collectionOf(k *kind) string {
	if k.CRD != nil {
		return "/apis/" + k.APIVersion() + "/" + k.Keywords.Get(schema.Plural).Text()
	}
	for _, op := range k.api.Operations {
		path, isGet := strings.CutPrefix(op.Name, "GET ")
		if isGet && op.Resource == k.ID() && !strings.Contains(path, "{") && !strings.Contains(path, "/watch/") {
			return path
		}
	}
	return ""
}
