package pair

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/apidelta/apidelta/schema"
)

// match is matchKept, after which each withdrawn copy ends.
func (p *Plan) match(olds, news []*schema.API) []counterparts {
	if len(p.new.Withdrawn) == 0 {
		return p.matchKept(olds, news)
	}
	var kept []*schema.API
	var ended []counterparts
	for _, old := range olds {
		if p.new.Withdrawn[schema.FiledKind{File: p.oldFile(old), Kind: old.GroupKind()}] {
			ended = append(ended, counterparts{old, nil})
		} else {
			kept = append(kept, old)
		}
	}
	if kept == nil && ended != nil {
		return ended[:1] // the copies that are left are old ones, and no news
	}
	return append(p.matchKept(kept, news), ended...)
}

// matchKept gives each old copy a counterpart: the one in the same file, or else one that it may have moved to,
// or else the one that its users are left with. A new copy in another file has had no users, so it breaks none.
func (p *Plan) matchKept(olds, news []*schema.API) []counterparts {
	switch {
	case len(olds) == 0 && len(news) == 0:
		return nil
	case len(olds) == 0 || len(news) == 0:
		return []counterparts{{cmp.Or(olds...), cmp.Or(news...)}}
	}
	found := p.byFile(olds, news, func(old, new *schema.API) int { return 1 + SharedNames(old, new) })
	var matched, ended []counterparts
	for _, old := range olds {
		isSuccessor := func(other *schema.API) bool { return found[other] != nil && supersedes(other, old) }
		switch {
		case found[old] != nil:
			matched = append(matched, counterparts{old, found[old]})
		case p.leftItsService(old):
			ended = append(ended, counterparts{old, nil})
		case slices.ContainsFunc(olds, isSuccessor):
			// Its successor's users notice nothing, so only the versions that end with it are told.
			if last := lastVersions(old, news); len(last.Resources) > 0 {
				ended = append(ended, counterparts{last, nil})
			}
		default:
			matched = append(matched, counterparts{old, likest(old, news)})
		}
	}
	// Some projects keep each version of a CRD in a file of its own.
	for _, new := range news {
		isKnown := func(c counterparts) bool { return SharedNames(new, c.new) > 0 }
		if !slices.ContainsFunc(matched, isKnown) {
			matched = append(matched, counterparts{nil, new})
		}
	}
	return slices.Concat(matched, twinsInOneFile(matched, news), ended)
}

// twinsInOneFile matches each new copy that has joined the file of another with that one's old self,
// since whoever applies the file gets both.
func twinsInOneFile(matched []counterparts, news []*schema.API) []counterparts {
	var twins []counterparts
	for _, new := range news {
		isItself := func(c counterparts) bool { return c.new == new }
		sharesFile := func(c counterparts) bool { return c.old != nil && c.new.Files[0] == new.Files[0] }
		if i := slices.IndexFunc(matched, sharesFile); i >= 0 && !slices.ContainsFunc(matched, isItself) {
			twins = append(twins, counterparts{matched[i].old, new})
		}
	}
	return twins
}

func likest(old *schema.API, news []*schema.API) *schema.API {
	return slices.MaxFunc(news, func(a, b *schema.API) int { return SharedNames(old, a) - SharedNames(old, b) })
}

// fileOf names counterparts by their new file, if they have one.
func (p *Plan) fileOf(c counterparts) string {
	if c.new == nil {
		return p.oldFile(c.old)
	}
	return p.newFile(c.new)
}

// leftItsService reports whether a copy of an RPC is gone from a file that still has its service.
func (p *Plan) leftItsService(old *schema.API) bool {
	for name := range old.Operations {
		file := ofFamily(p.new, schema.Protobuf)[0].ProtoFiles[path.Join(p.new.Dir, p.oldFile(old))]
		service := name[:strings.LastIndexByte(name, '.')]
		isService := func(d schema.Declaration) bool { return d.Name == service }
		return file != nil && slices.ContainsFunc(file.Declares, isService)
	}
	return false
}

// supersedes reports whether a copy of a CRD is plainly a later one than another: servers take only it,
// or it has a later version.
func supersedes(crd, other *schema.API) bool {
	own, others := latestVersion(crd), latestVersion(other)
	switch {
	case own == nil || others == nil:
		return false
	case own.CRD.Legacy != others.CRD.Legacy:
		return others.CRD.Legacy
	}
	return isLater(own, others)
}

// latestVersion returns nil for a copy that is no CRD.
func latestVersion(crd *schema.API) *schema.Resource {
	var latest *schema.Resource
	for _, r := range crd.Resources {
		if r.CRD != nil && (latest == nil || isLater(r, latest)) {
			latest = r
		}
	}
	return latest
}

func isLater(a, b *schema.Resource) bool {
	return version.CompareKubeAwareVersionStrings(a.Version, b.Version) > 0
}

// lastVersions returns the part of a CRD that a server could have had, and that no new copy has.
func lastVersions(old *schema.API, news []*schema.API) *schema.API {
	last := cloned(old)
	for id, r := range old.Resources {
		if r.CRD.Legacy || slices.ContainsFunc(news, func(new *schema.API) bool { return new.Resources[id] != nil }) {
			delete(last.Resources, id)
			delete(last.Types, r.Type)
		}
	}
	return last
}
