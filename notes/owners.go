package notes

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// owners reads SIG labels from OWNERS files.
type owners struct {
	trees map[string]*files.Tree // by side
	dirs  map[string]string      // likewise; what a location's file is relative to
	known memo.Cache[compare.Location, []string]
}

func newOwners(sources Sources, report *compare.Report) owners {
	o := owners{
		trees: map[string]*files.Tree{},
		dirs:  map[string]string{"old": report.Old.Release.Dir, "new": report.New.Release.Dir},
		known: map[compare.Location][]string{},
	}
	for side, fsys := range map[string]fs.FS{"old": sources.Old, "new": sources.New} {
		if fsys != nil {
			o.trees[side] = files.In(fsys)
		}
	}
	return o
}

func (o owners) sigs(changes []*compare.Change) []string {
	locations := sets.FlatMap(changes, func(c *compare.Change) []compare.Location { return c.Locations })
	return sets.Sorted(sets.FlatMap(locations, o.sigsOf))
}

func (o owners) sigsOf(l compare.Location) []string {
	// One swagger.json holds every group, so its owners say nothing of a change.
	if o.trees[l.Side] == nil || strings.Contains(l.File, "openapi-spec/") {
		return nil
	}
	l.Line = 0
	return o.known.Get(l, func() []string { return nearestSIGs(o.trees[l.Side], path.Join(o.dirs[l.Side], l.File)) })
}

// nearestSIGs returns the SIGs of the nearest OWNERS file that names any. One that cannot be read names none.
func nearestSIGs(tree *files.Tree, name string) []string {
	for dir := name; dir != "." && !strings.HasPrefix(dir, ".."); {
		dir = path.Dir(dir)
		file, err := tree.Read(path.Join(dir, "OWNERS"))
		if err != nil {
			continue
		}
		docs, _ := document.Parse(file)
		if len(docs) == 0 {
			continue
		}
		labels := docs[0].Get("labels").Strings()
		for filter := range docs[0].Get("filters").Each {
			if matched, _ := regexp.MatchString(filter.Key, schema.RelativeTo(dir, name)); matched {
				labels = append(labels, filter.Get("labels").Strings()...)
			}
		}
		var sigs []string
		for _, label := range labels {
			if sig, ok := strings.CutPrefix(label, "sig/"); ok && sig != "" {
				sigs = append(sigs, sig)
			}
		}
		if sigs != nil || docs[0].Get("options", "no_parent_owners").True() {
			return sigs
		}
	}
	return nil
}

// sigName spells a label as the changelog does: api-machinery is API Machinery.
func sigName(label string) string {
	words := strings.Split(label, "-")
	for i, word := range words {
		if slices.Contains([]string{"api", "cli", "ui"}, word) {
			words[i] = strings.ToUpper(word)
		} else if word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}
