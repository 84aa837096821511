package impact

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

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
		if collectionOf(k) != "" && u.differs(k) {
			changed = append(changed, k)
		}
	}
	slices.SortFunc(changed, func(a, b *kind) int { return cmp.Compare(a.ID(), b.ID()) })
	for i, k := range changed {
		progress(k.Kind, i, len(changed))
		if k.id() == (kindID{"v1", "Secret"}) {
			u.report.Notices = append(u.report.Notices, "The schema of Secrets changed, but they are never listed.")
			continue
		}
		err := u.list(live, k)
		switch {
		case errors.Is(err, cluster.ErrNotFound) && live.String() != u.report.Old:
			u.report.Notices = append(u.report.Notices, fmt.Sprintf("%s does not serve %s.", live, k.ID()))
		case err != nil:
			return fmt.Errorf("%s: listing %s: %w", live, k.ID(), err)
		}
	}
	return nil
}

func (u *Upgrade) list(live Lister, k *kind) error {
	pages := func(read func(string, io.Reader) error) error {
		return live.List(collectionOf(k), func(page []byte) error { return read(live.String(), bytes.NewReader(page)) })
	}
	main := u.mainVersion(k)
	return eachObject(pages, func(object manifest.Object) error {
		if !slices.Contains(u.versionsInUse(object, main), k.APIVersion()) {
			return nil
		}
		v, err := u.judge(object)
		if err != nil {
			return err
		}
		for _, f := range v.findings {
			f.Line = 0
		}
		if v.fault != nil {
			v.fault.Line = 0
		}
		v.untouchedBy = nil // the server has taken it
		u.record(v)
		return nil
	})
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
func (u *Upgrade) versionsInUse(object manifest.Object, main *kind) []string {
	var used []string
	for entry := range object.Get("metadata", "managedFields").Each {
		apiVersion := entry.Get("apiVersion").String()
		if entry.Get("subresource") == nil && u.old.kinds[kindID{apiVersion, object.Kind}] != nil {
			used = append(used, apiVersion)
		}
	}
	// An object cannot be read once the version that it is stored in is gone.
	if len(used) == 0 || main.CRD != nil && u.new.kinds[main.id()] == nil {
		used = append(used, main.APIVersion())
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

// differs reports whether the upgrade could change anything for a kind's objects.
func (u *Upgrade) differs(old *kind) bool {
	new := u.new.kinds[old.id()]
	if new == nil || changesScope(old, new) || u.new.ambiguous[old.GroupKind()] != nil {
		return true
	}
	if _, isNew := newlyDeprecatedKind(old, new); isNew {
		return true
	}
	for _, keyword := range []schema.Keyword{schema.StatusSubresource, schema.ScaleSubresource} {
		if old.Keywords.Get(keyword) != new.Keywords.Get(keyword) {
			return true
		}
	}
	if stored := u.new.storedAs(new); stored != nil && typesDiffer(cmp.Or(u.old.storedAs(old), old), stored) {
		return true
	}
	return typesDiffer(old, new)
}

// typesDiffer compares two kinds through their references. Of descriptions, only a new deprecation counts.
func typesDiffer(old, new *kind) bool {
	seen := map[string]bool{}
	var differ func(a, b *schema.Type) bool
	differ = func(a, b *schema.Type) bool {
		if a == nil || b == nil {
			return a != b
		}
		if _, isNew := newlyDeprecated(a, b); isNew {
			return true
		}
		if a.Ref != "" && !seen[a.Ref] {
			seen[a.Ref] = true
			x, y := old.api.Types[a.Ref], new.api.Types[b.Ref]
			return !schema.Equal(x, y) || differ(x, y)
		}
		return differ(a.Items, b.Items) || differ(a.Values, b.Values) ||
			slices.ContainsFunc(a.Fields, func(f *schema.Field) bool { return differ(f.Type, b.Field(f.Name).Type) })
	}
	return !schema.Equal(old.root(), new.root()) || differ(old.root(), new.root())
}
