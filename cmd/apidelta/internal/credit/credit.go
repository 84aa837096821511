// Package credit finds the pull requests between two revisions, and what each did to the schemas.
package credit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/notes"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// batchSize is how many landings share parsed files before those are freed.
const batchSize = 32

// Trace returns the pull requests that changed a schema between two revisions, oldest first.
// The releases are those of the revisions.
func Trace(repo *git.Repo, revisions [2]string, releases [2]*schema.Release, repoURL string) ([]notes.PullRequest, error) {
	base, baseErr := repo.Commit(revisions[0])
	head, headErr := repo.Commit(revisions[1])
	if cmp.Or(baseErr, headErr) != nil {
		return nil, nil // a bare tree has no history
	}
	all, err := landings(repo, base, head, cmp.Or(WebURL(repoURL), originURL(repo)))
	if err != nil {
		return nil, err
	}
	pairs := make([][2]string, len(all))
	for i, l := range all {
		pairs[i] = [2]string{l.base, l.head}
	}
	changed, err := repo.Changed(pairs)
	if err != nil {
		return nil, err
	}
	known := indexFiles(releases)
	var jobs []job
	for i, l := range all {
		j := job{landing: l, files: known.affectedBy(changed[i])}
		j.editsGates = known.anyOf(load.FeatureLists, changed[i])
		j.editsMetrics = known.anyOf(notes.MetricLists, changed[i])
		if len(j.files) > 0 || j.editsGates || j.editsMetrics {
			jobs = append(jobs, j)
		}
	}
	pulls := []notes.PullRequest{}
	for batch := range slices.Chunk(jobs, batchSize) {
		loader := &load.Loader{}
		loader.Proto.SkipImports = true
		done, err := parallel.Map(batch, func(j job) (notes.PullRequest, error) {
			return j.compare(repo, loader, releases[1].Dir)
		})
		if err != nil {
			return nil, err
		}
		pulls = append(pulls, done...)
		repo.Forget()
	}
	return pulls, nil
}

// index tells which files to read again when some have changed.
type index struct {
	dirs    map[string]bool     // that hold a schema
	readers map[string][]string // the REST documents that refer to a file
	hasV2   bool
	below   string // the source's folder
}

func indexFiles(releases [2]*schema.Release) index {
	known := index{dirs: map[string]bool{}, readers: map[string][]string{}, below: strings.TrimPrefix(releases[1].Dir+"/", "./")}
	for _, api := range slices.Concat(releases[0].APIs, releases[1].APIs) {
		known.hasV2 = known.hasV2 || api.Family == schema.KubernetesV2
	}
	for _, api := range slices.Concat(releases[0].APIs, releases[1].APIs) {
		for _, file := range api.Files {
			switch {
			case api.Family == schema.REST:
				known.readers[file] = append(known.readers[file], api.Files[0])
			case api.Family != schema.KubernetesV3 || !known.hasV2: // swagger.json says the same at a third of the cost
				known.dirs[path.Dir(file)] = true
			}
		}
	}
	return known
}

func (known index) affectedBy(changed []string) []string {
	var files []string
	for _, file := range changed {
		dir, base := path.Dir(file), path.Base(file)
		switch {
		case known.readers[file] != nil:
			files = append(files, known.readers[file]...)
		case known.dirs[dir] && gotypes.IsSource(base):
			files = append(files, path.Join(dir, proto.GeneratedName), file)
		case known.dirs[dir] && path.Ext(base) != ".go",
			base == proto.GeneratedName && strings.HasPrefix(file, known.below) && !strings.Contains("/"+file, "/vendor/"):
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// anyOf reports whether one of some files of the source is among the changed.
func (known index) anyOf(names, changed []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(changed, known.below+name) })
}

// job is a landing and what it touched.
type job struct {
	landing
	files                    []string // the schemas to read
	editsGates, editsMetrics bool
}

func (j job) compare(repo *git.Repo, loader *load.Loader, dir string) (notes.PullRequest, error) {
	var sources []load.Source
	for _, id := range []string{j.base, j.head} {
		tree, err := repo.Tree(id)
		if err != nil {
			return j.PullRequest, err
		}
		sources = append(sources, load.Source{FS: tree, Path: dir, Files: j.files})
	}
	// A commit in between may hold a broken file, or none. Its changes then go without credit.
	if j.editsGates {
		old, _ := load.ReadGates(sources[0].FS, dir)
		new, _ := load.ReadGates(sources[1].FS, dir)
		j.Gates = notes.ChangedGates(old, new)
	}
	if j.editsMetrics {
		old, _ := notes.ReadMetrics(sources[0].FS, dir)
		new, _ := notes.ReadMetrics(sources[1].FS, dir)
		j.Metrics = notes.ChangedMetrics(old, new)
	}
	if len(j.files) > 0 {
		j.Changes = changesBetween(loader, sources)
	}
	return j.PullRequest, nil
}

func changesBetween(loader *load.Loader, sources []load.Source) []*compare.Change {
	releases, err := loader.Load(sources...)
	if err != nil {
		return nil
	}
	for i, release := range releases {
		for _, api := range releases[1-i].APIs {
			if !slices.ContainsFunc(release.APIs, func(own *schema.API) bool { return own.Family == api.Family }) {
				release.APIs = append(release.APIs, schema.NewAPI(api.Family, api.Files...))
			}
		}
	}
	report, err := compare.Releases(releases[0], releases[1], compare.Options{})
	if err != nil {
		return nil
	}
	for _, c := range report.Changes {
		c.Context.Before, c.Context.After, c.Context.Parent = nil, nil, nil // or every version of every file stays in memory
	}
	return report.Changes
}
