package apiserver

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// A proof is about one write through one version. This file finds the differences that only a series of writes
// can show: a status that takes a write of its own, and a default that another version has left in the stored object.

var statusPath = schema.Path{schema.ToField("status")}

// IsBeyondProof reports whether a difference may break a series of writes that no proof takes in.
func (c *Change) IsBeyondProof(d Difference) bool {
	switch d.In {
	case StatusSubresource:
		return slices.Equal(d.Path, statusPath) && (c.served[1].tiesStatus() || c.defaultsOldStatus())
	case Storing:
		return c.movesStored(d.Path)
	case Sharing:
		return true
	case Reading:
		return c.storesOwnDefault(d.Path)
	}
	return false
}

// tiesStatus reports whether a rule of a root ties the status to another field, or to the stored object.
// The two can no longer change together.
func (l *lazySchema) tiesStatus() bool {
	for _, rule := range l.rules() {
		sees := func(name string) bool {
			return celtree.AccessOf(rule, schema.Path{schema.ToField(name)}) != celtree.Unseen
		}
		isTied := func(name string) bool { return name != "status" && !slices.Contains(HeaderFields, name) && sees(name) }
		if sees("status") && (hasTransitions([]byte(rule)) || slices.ContainsFunc(slices.Collect(maps.Keys(l.open().fields)), isTied)) {
			return true
		}
	}
	return false
}

// defaultsOldStatus reports whether the first write of a status meets a transition rule, since a default stands there.
func (c *Change) defaultsOldStatus() bool {
	served := c.served[1].at(statusPath)
	return served != nil && c.stored[1].defaultAt(statusPath) != "" && hasTransitions(served.text)
}

// movesStored reports whether a stored object now shows another default of its storage version at a path, where a rule reads that.
func (c *Change) movesStored(path schema.Path) bool {
	served := c.served[1].at(path)
	if served == nil || c.served[0].at(path) != nil && c.stored[0].defaultAt(path) == c.stored[1].defaultAt(path) {
		return false
	}
	// The version's own default is there first, unless the object around it is one that the storage version fills in.
	isOwn := served.hasDefault()
	for depth := range path {
		isOwn = isOwn && c.stored[1].defaultAt(path[:depth]) == c.served[1].defaultAt(path[:depth])
	}
	return !isOwn && (c.isReadInTransition(path) || c.isStoredApart(1) && c.isReadWithStatus(path))
}

// siblingDefaults returns the places at which an object that is created through another version newly gets
// a default that this one lacks, and at which a rule of this one then reads it.
func (c *Change) siblingDefaults() (found []schema.Path) {
	if c.endpoints[1].Storage == "" || !bytes.Contains(c.served[1].text, []byte(rulesKey)) {
		return nil
	}
	for _, sibling := range c.outlines[1].definition.Spec.Versions {
		was, now := c.outlines[0].roots[sibling.Name], c.outlines[1].roots[sibling.Name]
		if !sibling.Served || was == nil || sibling.Name == c.endpoints[1].Storage { // that one's are differences in Storing
			continue
		}
		for _, path := range otherDefaults(nil, c.served[1], now) {
			isOld := was.defaultAt(path) == now.defaultAt(path) && c.served[0].at(path) != nil && c.stored[0].at(path) != nil
			if !isOld && c.stored[1].at(path) != nil && (c.isReadInTransition(path) || c.isReadWithStatus(path)) {
				found = append(found, path)
			}
		}
	}
	slices.SortFunc(found, byText)
	return slices.CompactFunc(found, slices.Equal)
}

// otherDefaults returns the places of a schema at which another has a default that differs.
func otherDefaults(path schema.Path, own, other *lazySchema) (found []schema.Path) {
	if own == nil || other == nil || own.isSame(other) {
		return nil
	}
	if other.hasDefault() && other.defaultAt(nil) != own.defaultAt(nil) {
		return []schema.Path{path}
	}
	for step, part := range own.open().parts() {
		found = append(found, otherDefaults(slices.Concat(path, schema.Path{step}), part, other.below(step))...)
	}
	return found
}

// isReadWithStatus reports whether a write of the status runs a rule on the stored value at a path. Only the root's run then.
func (c *Change) isReadWithStatus(path schema.Path) bool {
	sees := func(rule string) bool { return celtree.AccessOf(rule, path) != celtree.Unseen }
	return c.bare[1].HasStatus && slices.ContainsFunc(c.served[1].rules(), sees)
}

// storesOwnDefault reports whether a version has a new default that its storage version lacks, where a transition
// rule reads it. Objects from before do not get that default, but those that are created now keep it.
func (c *Change) storesOwnDefault(path schema.Path) bool {
	old, new := c.Defaults(path)
	return c.isStoredApart(1) && new != "" && new != old && new != c.stored[1].defaultAt(path) && c.isReadInTransition(path)
}

// isReadInTransition takes a path that the new side serves.
func (c *Change) isReadInTransition(path schema.Path) bool {
	for depth := range path {
		reads := func(rule string) bool {
			return hasTransitions([]byte(rule)) && celtree.AccessOf(rule, path[depth:]) != celtree.Unseen
		}
		if slices.ContainsFunc(c.served[1].at(path[:depth]).rules(), reads) {
			return true
		}
	}
	return hasTransitions(c.served[1].at(path).text)
}

// transitionsIn returns the places at and below a schema whose rules may read the stored value.
func transitionsIn(path schema.Path, l *lazySchema) (found []schema.Path) {
	if l == nil || !hasTransitions(l.text) {
		return nil
	}
	if hasTransitions(l.open().keywords[rulesKey]) {
		found = append(found, path)
	}
	for step, part := range l.open().parts() {
		found = append(found, transitionsIn(slices.Concat(path, schema.Path{step}), part)...)
	}
	slices.SortFunc(found, byText)
	return found
}

func byText(a, b schema.Path) int { return cmp.Compare(a.String(), b.String()) }

func hasTransitions(text []byte) bool { return bytes.Contains(text, []byte("oldSelf")) }
