package impact

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/manifest"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Obstacle is something that stands in the way of the new CRDs, whatever objects there are.
type Obstacle struct {
	Rule    string `json:"rule"`   // one of check's rules, or StoredVersion, StaleManagedFields or ImmutableField
	Blocks  bool   `json:"blocks"` // the upgrade fails or does harm; otherwise it may, on some clusters
	Subject string `json:"subject"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Help    string `json:"help,omitzero"`
}

// The obstacles that are about the state of a cluster.
const (
	StoredVersion      = "stored-version"
	StaleManagedFields = "stale-managed-fields"
	ImmutableField     = "immutable-field"
)

// CheckCRDs finds out whether the new CRDs can be put in the place of the old. Call it before any object is read.
// KubeVersion is NN of the server's release, 1.NN, or 0 if that is not known.
func (u *Upgrade) CheckCRDs(kubeVersion int) error {
	changes, err := compare.Obstacles(u.old.release, u.new.release, compare.Terms{KubeVersion: kubeVersion})
	if err != nil {
		return err
	}
	for _, c := range changes {
		u.report.Obstacles = append(u.report.Obstacles, obstacleOf(c))
	}
	olds, news := definitionsOf(u.old.release), definitionsOf(u.new.release)
	u.report.Summary.CRDs = len(news)
	for _, name := range sets.Keys(news, nil) {
		if old := olds[name]; old != nil && old.Manifest != news[name].Manifest {
			u.checkUpdate(old, news[name])
		}
	}
	return nil
}

func obstacleOf(c *compare.Change) *Obstacle {
	o := &Obstacle{
		Rule: c.Rule, Blocks: c.Severity == compare.Breaking || c.Rule == "crd-too-large", // check leaves that to --server-side
		Subject: strings.TrimSpace(c.APIVersion + " " + c.Subject()), Message: c.Words.Detail, Help: c.Help,
	}
	if i := slices.IndexFunc(c.Locations, func(l compare.Location) bool { return l.Side == "new" }); i >= 0 {
		o.File, o.Line = c.Locations[i].Path, c.Locations[i].Line
	}
	return o
}

// isRefused reports whether a server refuses a kind's new CRD so plainly that nothing could be judged by it.
func (u *Upgrade) isRefused(id kindID) bool {
	k := u.new.kinds[id]
	if k == nil || k.CRD == nil || !slices.ContainsFunc(u.report.Obstacles, func(o *Obstacle) bool { return o.Blocks }) {
		return false
	}
	_, err := u.server.Version(k.CRD, k.Version)
	return err != nil
}

// definition is a CRD with all its versions, served or not.
type definition struct {
	*schema.CRD
	versions map[string]*schema.Resource
	storage  string
}

func definitionsOf(release *schema.Release) map[string]*definition {
	byName := map[string]*definition{}
	for _, api := range release.APIs {
		for _, id := range sets.Keys(api.Resources, nil) {
			r := api.Resources[id]
			if r.CRD == nil {
				continue
			}
			if byName[r.CRD.Name] == nil {
				byName[r.CRD.Name] = &definition{CRD: r.CRD, versions: map[string]*schema.Resource{}}
			}
			d := byName[r.CRD.Name]
			d.versions[r.Version] = r
			if r.Keywords.Has(schema.Storage) {
				d.storage = r.Version
			}
		}
	}
	return byName
}

func (u *Upgrade) checkUpdate(old, new *definition) {
	for _, refusal := range apiserver.ImmutableChanges(old.CRD, new.CRD) {
		u.addObstacle(new.CRD, &Obstacle{
			Rule: ImmutableField, Blocks: true, Message: "the server refuses the CRD: " + refusal.String(),
			Help: "Keep that field, or save the objects and delete the CRD, which deletes them too.",
		})
	}
	for _, version := range sets.Unique(slices.Concat(old.StoredVersions, slices.Sorted(maps.Keys(old.versions)))) {
		if new.versions[version] == nil {
			u.dropped = append(u.dropped, &droppedVersion{old: old, new: new, name: version})
		}
	}
}

func (u *Upgrade) addObstacle(crd *schema.CRD, o *Obstacle) {
	o.Subject, o.File, o.Line = crd.Name, path.Join(u.new.release.Root, crd.Pos.File), crd.Pos.Line
	u.report.Obstacles = append(u.report.Obstacles, o)
}

// droppedVersion is a version that a CRD no longer has.
type droppedVersion struct {
	old, new *definition
	name     string
	stale    int // how many objects name it in their managedFields
}

// noteManagers counts an object for each dropped version that its managedFields name.
func (u *Upgrade) noteManagers(object manifest.Object) {
	for _, d := range u.dropped {
		r := d.old.versions[d.name]
		if r == nil || r.Kind != object.Kind {
			continue
		}
		for entry := range object.Get("metadata", "managedFields").Each {
			if entry.Get("apiVersion").String() == r.APIVersion() {
				u.mu.Lock()
				d.stale++
				u.mu.Unlock()
				break
			}
		}
	}
}

// dropsVersionOf reports whether a kind's CRD loses any version.
func (u *Upgrade) dropsVersionOf(k *kind) bool {
	return slices.ContainsFunc(u.dropped, func(d *droppedVersion) bool { return d.old.CRD == k.CRD })
}

// obstacle returns nil where a cluster shows that nothing is left of the version.
func (d *droppedVersion) obstacle() *Obstacle {
	o := &Obstacle{Rule: StoredVersion, Blocks: slices.Contains(d.old.StoredVersions, d.name)}
	steps := d.migration()
	switch {
	case o.Blocks:
		o.Message = "the server refuses the CRD: it drops " + d.name + ", in which objects have been stored"
	case !d.old.Installed:
		o.Message = "it drops " + d.name + ", so a cluster refuses it while status.storedVersions lists that"
	case d.stale > 0:
		o.Rule, o.Message, steps = StaleManagedFields, "it drops "+d.name, nil
	default:
		return nil
	}
	if d.stale > 0 {
		o.Blocks = true
		o.Message += "; that version is in the managedFields of " + plain.Count(d.stale, "object")
	}
	steps = append(steps,
		"Server-side apply fails on an object whose managedFields name "+d.name+". Once no client writes that, clear them:",
		fmt.Sprintf(`  kubectl patch %s NAME -n NAMESPACE --type=merge -p '{"metadata":{"managedFields":[{}]}}'`, plain.Shell(d.old.Name)))
	o.Help = strings.Join(steps, "\n")
	return o
}

// migration returns the steps after which no object is stored in the version.
func (d *droppedVersion) migration() []string {
	lead, to := "First rewrite the objects, and then drop the version from the status:", d.old.storage
	if d.new.versions[to] == nil {
		to = d.new.storage
		lead = "First install a CRD that still has " + d.name + " and stores " + to + ". Then run:"
	}
	return append([]string{lead}, apiserver.MigrationCommands(d.old.Name, to)...)
}

// finishObstacles adds those that depend on the objects, and puts what blocks first.
func (u *Upgrade) finishObstacles() {
	for _, d := range u.dropped {
		if o := d.obstacle(); o != nil {
			u.addObstacle(d.new.CRD, o)
		}
	}
	u.dropped = nil
	blocking := func(o *Obstacle) bool { return o.Blocks }
	all := u.report.Obstacles
	blockers := slices.DeleteFunc(slices.Clone(all), func(o *Obstacle) bool { return !o.Blocks })
	u.report.Summary.Blocked = len(blockers)
	u.report.Obstacles = append(blockers, slices.DeleteFunc(all, blocking)...)
}
