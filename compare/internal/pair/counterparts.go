package pair

import (
	"cmp"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/version"

	"github.com/apidelta/apidelta/internal/series"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// matching gives each copy of one name a counterpart, so that each install is compared with its own past.
// A copy elsewhere never excuses a change.
type matching struct {
	*Plan
	olds, news []*schema.API
	heirs      map[*schema.API][]*schema.API // the new copies that the users of an old one get
	fresh      []*schema.API                 // the new copies that are not in an old one's place
}

func (p *Plan) match(olds, news []*schema.API) []counterparts {
	switch {
	case len(olds) == 0 && len(news) == 0:
		return nil
	case len(olds) == 0:
		fresh := []counterparts{{nil, news[0]}}
		p.noteUpgrades(fresh)
		return fresh
	}
	m := &matching{Plan: p, olds: olds, news: news, heirs: map[*schema.API][]*schema.API{}, fresh: slices.Clone(news)}
	m.matchInPlace()
	matched, repeating := m.followSeries()
	m.matchMoved()
	var ended []counterparts
	for _, old := range olds {
		heirs, lost := m.fateOf(old)
		for _, heir := range heirs {
			matched = append(matched, counterparts{old, heir})
		}
		if lost != nil && (len(schema.Current(news)) > 0 || ended == nil) {
			ended = append(ended, counterparts{lost, nil})
		}
	}
	matched = append(matched, repeating...)
	if len(schema.Current(news)) == 0 || !slices.ContainsFunc(matched, counterparts.isCurrent) && !olds[0].IsRelease() {
		matched, ended = slices.Concat(ended, matched), nil // no copy speaks for it any more
	}
	// Some projects keep each version of a CRD in a file of its own.
	for _, new := range m.fresh {
		isKnown := func(c counterparts) bool { return SharedNames(new, cmp.Or(c.new, c.old)) > 0 }
		if !slices.ContainsFunc(slices.Concat(matched, ended), isKnown) && !new.IsSuperseded() {
			matched = append(matched, counterparts{nil, new})
		}
	}
	p.noteStaleCopies(matched)
	p.noteUpgrades(matched)
	return slices.Concat(matched, m.twinsInOneFile(matched), ended)
}

func (c counterparts) isCurrent() bool { return c.new != nil && !c.new.IsRelease() }

func (m *matching) bequeath(old, new *schema.API) {
	m.heirs[old] = append(m.heirs[old], new)
	m.fresh = slices.DeleteFunc(m.fresh, func(other *schema.API) bool { return other == new })
}

func (m *matching) withoutHeirs() []*schema.API {
	return slices.DeleteFunc(slices.Clone(m.olds), func(old *schema.API) bool { return m.heirs[old] != nil })
}

// matchInPlace matches by install and file, then by install where a tool or a release holds that together, then by file.
func (m *matching) matchInPlace() {
	sameFile := func(old, new *schema.API) bool { return m.oldFile(old) == m.newFile(new) }
	for _, isInPlace := range []func(old, new *schema.API) bool{
		func(old, new *schema.API) bool { return old.Install.Is(new.Install) && sameFile(old, new) },
		func(old, new *schema.API) bool { return old.Install.Is(new.Install) && isPackage(old.Install) },
		func(old, new *schema.API) bool {
			return sameFile(old, new) && (!m.stays(old) || old.Install.Sort == schema.Folder || old.Install.Sort == schema.Bundle)
		},
	} {
		for _, old := range m.withoutHeirs() {
			places := sets.Filter(m.fresh, func(new *schema.API) bool { return isInPlace(old, new) })
			if len(places) > 0 {
				m.bequeath(old, likest(old, places))
			}
		}
	}
}

// isPackage reports whether users take an install as a whole, and do not pick among its files.
func isPackage(install *schema.Install) bool {
	return install != nil && (install.Sort != schema.Folder || install.Numbered)
}

// stays reports whether the new side has the install of an old copy.
func (p *Plan) stays(old *schema.API) bool { return p.new.InstallLike(old.Install) != nil }

// followSeries matches each new copy in a numbered series with the one before it.
// It returns apart the new releases that say what the source's plain CRD does.
func (m *matching) followSeries() (followed, repeating []counterparts) {
	for _, new := range slices.Clone(m.fresh) {
		before := cmp.Or(m.latestBefore(new, series.Precedes), m.latestBefore(new, series.LooselyPrecedes))
		agrees := func(plain *schema.API) bool {
			return !plain.IsRelease() && m.heirs[plain] != nil && schema.Agree(m.heirs[plain][0], new)
		}
		switch {
		case before == nil:
			continue
		case m.heirs[before] == nil:
			m.bequeath(before, new)
		case new.IsRelease() && slices.ContainsFunc(m.olds, agrees):
			repeating = append(repeating, counterparts{before, new})
		default:
			followed = append(followed, counterparts{before, new})
		}
		m.fresh = slices.DeleteFunc(m.fresh, func(other *schema.API) bool { return other == new })
	}
	return followed, repeating
}

// latestBefore returns the old copy of a CRD that comes last before a new one in some order of paths, or nil.
func (m *matching) latestBefore(new *schema.API, order func(a, b string) bool) (before *schema.API) {
	precedes := func(a *schema.API, later *schema.Release, b *schema.API) bool {
		switch {
		case a.Install == nil || b.Install == nil:
			return false
		case a.IsRelease():
			return order(a.Install.Path, b.Install.Path)
		}
		return SharedNames(a, b) > 0 && order(m.old.Relative(a.Files[0]), later.Relative(b.Files[0]))
	}
	for _, old := range m.olds {
		if precedes(old, m.new, new) && (before == nil || precedes(before, m.old, old)) {
			before = old
		}
	}
	return before
}

// matchMoved matches the copies that are gone from their places with the fresh ones. Each fresh one counts,
// since nothing tells a move from an archive.
func (m *matching) matchMoved() {
	gone := slices.DeleteFunc(m.withoutHeirs(), func(old *schema.API) bool {
		isUnlisted := func(new *schema.API) bool {
			return m.oldFile(old) == m.newFile(new) && new.Install.Sort != schema.Kustomization
		}
		return old.IsSuperseded() || m.leftItsFile(old) || m.stays(old) && (old.IsRelease() || slices.ContainsFunc(m.fresh, isUnlisted))
	})
	fresh := slices.DeleteFunc(slices.Clone(m.fresh), (*schema.API).IsSuperseded)
	moves := m.moves(gone, fresh, func(old, new *schema.API) int {
		if old.Install != nil && new.Install != nil && old.Install.Sort == new.Install.Sort {
			return 2 + 2*SharedNames(old, new)
		}
		return 1 + 2*SharedNames(old, new)
	})
	for _, move := range moves {
		if m.heirs[move.old] == nil && slices.Contains(m.fresh, move.new) {
			m.bequeath(move.old, move.new)
		}
	}
	for _, move := range moves {
		isLeftOver := slices.Contains(m.fresh, move.new) && SharedNames(move.old, move.new) > 0 &&
			move.new.IsRelease() == move.old.IsRelease()
		if m.heirs[move.old] == nil || isLeftOver {
			m.bequeath(move.old, move.new)
		}
	}
}

// fateOf returns what an old copy is compared with, and the part of it that nobody gets any more.
func (m *matching) fateOf(old *schema.API) (heirs []*schema.API, lost *schema.API) {
	current := schema.Current(m.news)
	if heirs := m.heirs[old]; heirs != nil {
		if len(current) == 0 && !old.IsSuperseded() {
			return heirs, old // a new release lacks it
		}
		isNext := func(new *schema.API) bool { return series.Precedes(old.Install.Path, new.Install.Path) }
		if !old.IsSuperseded() && heirs[0].IsSuperseded() && old.Delivery == schema.Templated && !slices.ContainsFunc(m.news, isNext) {
			m.noteLeftChart(old) // the chart's next release lacks it
		}
		m.noteMove(old, heirs)
		return heirs, nil
	}
	isPlain := func(c *schema.API) bool { return !c.IsRelease() }
	isSuccessor := func(other *schema.API) bool { return m.heirs[other] != nil && supersedes(other, old) }
	install := m.whatBecameOf(old.Install)
	isLeft := install != nil && !slices.ContainsFunc(m.news, func(new *schema.API) bool { return new.Install.Is(install) })
	switch {
	case isLeft && old.Delivery == schema.Templated && len(current) > 0:
		// The kind lives on, so all that is left to tell is what Helm does with it.
		m.noteMove(old, []*schema.API{likest(old, current)})
		return nil, nil
	case m.leftItsFile(old), isLeft && isPackage(old.Install), len(current) == 0 && old.CRD() != nil && old.CRD().Installed:
		m.noteDeletion(old)
		return nil, old
	case old.IsRelease() && slices.ContainsFunc(m.new.Installs, isUnnumbered) && !slices.ContainsFunc(m.olds, isPlain) && old.IsSuperseded(),
		old.IsRelease() && slices.ContainsFunc(m.olds, isPlain), old.IsSuperseded() && len(m.news) > 0:
		return nil, nil // the record of a release is deleted
	case len(current) == 0, isPlain(old) && !slices.ContainsFunc(current, isPlain):
		return nil, old
	case slices.ContainsFunc(m.olds, isSuccessor):
		// Its successor's users notice nothing, so only the versions that end with it are told.
		if last := lastVersions(old, current); len(last.Resources) > 0 {
			return nil, last
		}
		return nil, nil
	}
	heirs = []*schema.API{likest(old, current)}
	m.noteMove(old, heirs)
	return heirs, nil
}

func isUnnumbered(install *schema.Install) bool { return !install.Numbered }

// noteMove notes a CRD that has left an install which stays. A file may be split, or join a kustomization.
func (m *matching) noteMove(old *schema.API, heirs []*schema.API) {
	if old.Install == nil {
		return
	}
	install := m.new.InstallLike(old.Install)
	isBuilt := func(new *schema.API) bool { return new.Install.Sort == schema.Kustomization }
	// Helm and GitOps tools prune what an install has lost, though its folder has moved.
	if old.Delivery == schema.Templated || isBuilt(old) && !slices.ContainsFunc(heirs, isBuilt) {
		install = m.whatBecameOf(old.Install)
	}
	isNear := func(new *schema.API) bool {
		inOneFolder := path.Dir(m.oldFile(old)) == path.Dir(m.newFile(new))
		return new.Install.Is(install) || inOneFolder && (old.Install.Sort == schema.Folder || old.Install.Sort == schema.Bundle)
	}
	// The folder that a cluster's CRDs are read from is no install.
	if install != nil && !old.CRD().Installed && !slices.ContainsFunc(heirs, isNear) && !m.noteDeletion(old) {
		m.noteCopy(CopyChange{OldCopy: old, NewCopy: heirs[0]}, old.Install.Path, old.CRD().Pos, heirs[0].CRD().Pos)
	}
}

// twinsInOneFile matches each new copy that has joined the file of another with that one's old self,
// since whoever applies the file gets both.
func (m *matching) twinsInOneFile(matched []counterparts) []counterparts {
	var twins []counterparts
	for _, new := range m.fresh {
		isItself := func(c counterparts) bool { return c.new == new }
		sharesFile := func(c counterparts) bool {
			return c.old != nil && c.new != nil && c.new.Files[0] == new.Files[0] && c.new.Install == new.Install
		}
		if i := slices.IndexFunc(matched, sharesFile); i >= 0 && !slices.ContainsFunc(matched, isItself) {
			twins = append(twins, counterparts{matched[i].old, new})
		}
	}
	return twins
}

func likest(old *schema.API, news []*schema.API) *schema.API {
	return slices.MaxFunc(news, func(a, b *schema.API) int { return SharedNames(old, a) - SharedNames(old, b) })
}

// fileOf names counterparts by their new file, if they have one. Several kustomizations can share that.
func (p *Plan) fileOf(c counterparts) string {
	release, api := p.new, c.new
	if api == nil {
		release, api = p.old, c.old
	}
	if api.Install != nil && api.Install.Sort == schema.Kustomization {
		return release.Relative(api.Install.File)
	}
	return release.Relative(api.Files[0])
}

// leftItsFile reports whether a copy of an RPC is gone from a file that stays, and has not moved to a new one.
func (m *matching) leftItsFile(old *schema.API) bool {
	if len(old.Operations) == 0 || len(m.fresh) > 0 {
		return false
	}
	return protoFilesOf(m.new)[path.Join(m.new.Dir, m.oldFile(old))] != nil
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
