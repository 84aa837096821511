package compare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Stabilities overrides what the names of versions say. A key is a group, a version, group/version, a file or a
// folder, in which * stands for any text. The core group is "core", and a protobuf package counts as group and
// version. The group of a REST operation is its path.
type Stabilities map[string]schema.Stability

// lookup returns nil where nothing is set, which spares the walk a look-up for each type.
func (s Stabilities) lookup() func(pair.Versioned) schema.Stability {
	if len(s) == 0 {
		return nil
	}
	return s.of
}

// of returns the stability that is set for something, or none. Of several keys that match, the one
// that spells out most wins, and then the more stable.
func (s Stabilities) of(subject pair.Versioned) schema.Stability {
	var chosen schema.Stability
	longest := -1
	for key, stability := range s {
		if !isKeyFor(key, subject) {
			continue
		}
		length := len(key) - strings.Count(key, "*")
		if cmp.Or(cmp.Compare(length, longest), cmp.Compare(stability.Rank(), chosen.Rank())) > 0 {
			chosen, longest = stability, length
		}
	}
	return chosen
}

func isKeyFor(key string, subject pair.Versioned) bool {
	if group, version := subject.Group, subject.Version; group != "" &&
		(Match(key, group+"/"+version) || Match(key, group) || Match(key, version)) {
		return true
	}
	return slices.ContainsFunc(subject.Files, func(file string) bool { return isKeyForFile(key, file) })
}

// isKeyForFile reports whether a key names a file, or a folder that holds it. A key with * must look
// like a path, since "v*alpha*" would otherwise take in vendor/alphabet.proto.
func isKeyForFile(key, file string) bool {
	isPath := strings.Contains(key, "/") || slices.Contains([]string{".yaml", ".yml", ".json", ".proto", ".go"}, path.Ext(key))
	if !isPath && strings.Contains(key, "*") {
		return false
	}
	key = path.Clean(key)
	return Match(key, file) || Match(key+"/*", file)
}

// notices tells of the keys that match nothing, as a misspelt one does.
func (s Stabilities) notices(old, new *schema.Release) []string {
	if len(s) == 0 {
		return nil
	}
	idle := sets.Keys(s, nil)
	for _, subject := range slices.Concat(pair.VersionedIn(old), pair.VersionedIn(new)) {
		idle = slices.DeleteFunc(idle, func(key string) bool { return isKeyFor(key, subject) })
	}
	// A document that did not change may be unread, so nothing shows which URLs it has.
	if slices.ContainsFunc(new.APIs, func(api *schema.API) bool { return api.Standalone && api.Unchanged }) {
		idle = slices.DeleteFunc(idle, mayNameURL)
	}
	return sets.Map(idle, sayIdleKey)
}

func sayIdleKey(key string) string {
	return fmt.Sprintf("The stability key %q matches no group, version, path or file.", key)
}

// KeepKeys takes out the notices about stability keys that match nothing here, but something that was not compared.
// It asks only about the keys that have a notice.
func (r *Report) KeepKeys(s Stabilities, matchesElsewhere func(key string) bool) {
	for key := range s {
		if i := slices.Index(r.Notices, sayIdleKey(key)); i >= 0 && matchesElsewhere(key) {
			r.Notices = slices.Delete(r.Notices, i, i+1)
		}
	}
}

func mayNameURL(key string) bool {
	isVersionGlob := strings.HasPrefix(key, "v") && strings.Contains(key, "*")
	return schema.IsVersion(key) || isVersionGlob || strings.HasPrefix(key, "/") || strings.HasPrefix(key, "*")
}

// alphaNotices explains why changes to an alpha version of a kind are breaking.
func alphaNotices(causes []*group.Cause) []string {
	raised := sets.Filter(causes, func(c *group.Cause) bool { return c.AsBeta && c.Severity == Breaking })
	if raised == nil {
		return nil
	}
	versions := sets.Map(raised, func(c *group.Cause) string { return c.APIVersion })
	return []string{"Judged as beta, where a kind served nothing more stable: " + plain.Some(sets.Unique(versions), 3) +
		". The stability setting changes that."}
}
