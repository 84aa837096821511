package load

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/helm"
	"github.com/apidelta/apidelta/internal/kustomize"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/series"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// install returns the reading's install of some sort at a file or folder. It makes one if there is none.
func (r *reading) install(s *side, sort schema.InstallSort, name string) *schema.Install {
	relative := "."
	if name != s.Dir {
		relative = s.relative(name)
	}
	key := installKey{sort, relative}
	if r.byKey[key] == nil {
		r.byKey[key] = &schema.Install{Sort: sort, Path: relative, Numbered: !s.isFile && series.Release(relative) != ""}
		r.installs = append(r.installs, r.byKey[key])
	}
	return r.byKey[key]
}

type installKey struct {
	sort schema.InstallSort
	path string
}

// place adds the copy of a CRD to an install.
func (r *reading) place(u unit, install *schema.Install, delivery schema.Delivery) {
	u.API = u.API.In(install, delivery)
	install.Files = append(install.Files, u.file())
	r.units = append(r.units, u)
}

// addPlain adds the units of a file that no chart or kustomization has.
func (r *reading) addPlain(s *side, units []unit) {
	for _, u := range units {
		switch release := s.releaseOf(u.file()); {
		case u.API.Family != schema.CRDs:
			r.units = append(r.units, u)
		case release != "" && release != u.file():
			r.place(u, r.install(s, schema.Folder, release), schema.Applied)
		case release != "" || len(units) > 1 || s.isFile:
			bundle := r.install(s, schema.Bundle, u.file())
			bundle.File = u.file()
			r.place(u, bundle, schema.Applied)
		default:
			r.place(u, r.install(s, schema.Folder, path.Dir(u.file())), schema.Applied)
		}
	}
}

// releaseOf returns the folder with a release's number that a file lies in, or the file if it has the number itself.
func (s *side) releaseOf(name string) string {
	if release := series.Release(s.relative(name)); release != "" && !s.isFile {
		return path.Join(s.Dir, release)
	}
	return ""
}

// finishInstalls sorts the installs, and marks each release that a later one follows.
func (r *reading) finishInstalls() {
	slices.SortFunc(r.installs, func(a, b *schema.Install) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Sort, b.Sort))
	})
	var releases []string
	for _, install := range r.installs {
		slices.Sort(install.Files)
		if install.Files = slices.Compact(install.Files); install.Numbered && len(install.Files) > 0 {
			releases = append(releases, install.Path)
		}
	}
	next := series.Next(releases)
	for _, install := range r.installs {
		install.Superseded = next[install.Path] != ""
	}
}

// findBundlesOfOne takes the file of a single CRD for a bundle, if another side has that file with only other manifests.
func findBundlesOfOne(all []*side) {
	for _, s := range all {
		hasNoSchema := map[string]bool{}
		for _, other := range all {
			for _, name := range other.own.others {
				hasNoSchema[s.counterpart(other, name)] = true
			}
		}
		for i, u := range s.own.units {
			if folder := u.API.Install; folder != nil && folder.Sort == schema.Folder && !folder.Numbered && hasNoSchema[u.file()] {
				folder.Files = slices.DeleteFunc(folder.Files, func(name string) bool { return name == u.file() })
				bundle := s.own.install(s, schema.Bundle, u.file())
				bundle.File, bundle.Files = u.file(), []string{u.file()}
				s.own.units[i].API = u.API.In(bundle, schema.Applied)
			}
		}
	}
}

// keepEmptiedInstalls gives each side the installs that another has, where its own file is there and gives no CRD.
func keepEmptiedInstalls(all []*side) {
	for _, other := range all {
		for _, theirs := range other.own.installs {
			for _, s := range all {
				file := s.counterpart(other, theirs.File)
				if theirs.File == "" || s.own.byKey[installKey{theirs.Sort, theirs.Path}] != nil || !s.tree.Exists(file) {
					continue
				}
				own := s.own.install(s, theirs.Sort, path.Join(s.Dir, theirs.Path))
				if own.File = file; theirs.Chart != nil {
					own.Chart = &schema.Chart{Name: theirs.Chart.Name, StoredSize: func() int { return 0 }}
				}
			}
		}
	}
}

// skipPastReleases spares reading the CRDs of a numbered release that all sides have alike, as they have the one after it.
func skipPastReleases(all []*side) {
	first := all[0]
	releases := make([]map[string][]string, len(all))
	successors := make([]map[string]string, len(all))
	for i, s := range all {
		releases[i] = s.filesByRelease()
		successors[i] = series.Next(slices.Collect(maps.Keys(releases[i])))
	}
	past := map[string]bool{}
	for release, names := range releases[0] {
		isAlike := func(i int) bool {
			return successors[i][release] == successors[0][release] && slices.Equal(releases[i][release], names) &&
				!slices.ContainsFunc(names, func(name string) bool { return !all[i].hasSame(first, path.Join(first.Dir, name)) })
		}
		past[release] = successors[0][release] != ""
		for i := 1; i < len(all) && past[release]; i++ {
			past[release] = isAlike(i)
		}
	}
	for i, s := range all {
		s.Own.Candidates = slices.DeleteFunc(s.Own.Candidates, func(name string) bool {
			release := series.Release(s.relative(name))
			return past[release] && slices.Contains(releases[i][release], s.relative(name))
		})
	}
}

// filesByRelease returns the plain files of CRDs that have a release's number in their path. All is relative.
func (s *side) filesByRelease() map[string][]string {
	names := slices.DeleteFunc(slices.Clone(s.Own.Candidates), func(name string) bool { return s.releaseOf(name) == "" })
	holdsCRD, _ := parallel.Map(names, func(name string) (bool, error) {
		file, err := s.tree.Read(name)
		return err == nil && openapi.MentionsCRD(file.Text), nil
	})
	byRelease, isBuilt := map[string][]string{}, map[string]bool{}
	for i, name := range names {
		release := series.Release(s.relative(name))
		isBuilt[release] = isBuilt[release] || path.Base(name) == helm.ChartFile || kustomize.IsFile(name)
		if holdsCRD[i] {
			byRelease[release] = append(byRelease[release], s.relative(name))
		}
	}
	maps.DeleteFunc(byRelease, func(release string, _ []string) bool { return isBuilt[release] })
	return byRelease
}

// hasSame reports whether the side has another's file, with the same text.
func (s *side) hasSame(other *side, name string) bool {
	theirs, err := other.tree.Read(name)
	if err != nil {
		return false
	}
	if s.Dir == other.Dir {
		return s.tree.Holds(theirs, other.tree)
	}
	own, err := s.tree.Read(s.counterpart(other, name))
	return err == nil && own.Text == theirs.Text
}
