package pair

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// This file finds what has a say in stability, beyond the names of versions and feature gates.

// Versioned is a kind, an operation or a named type, by all the names that a setting can give it.
type Versioned struct {
	Group, Version string   // the group is empty where there is none
	Files          []string // its own and its document, each spelled from the source and from the repository
}

// VersionedIn returns all of a release that a stability can be set for.
func VersionedIn(r *schema.Release) []Versioned {
	var all []Versioned
	for _, api := range slices.Concat(r.APIs, r.Fixtures) {
		all = append(all, Versioned{}.in(r, api.Files...))
		for _, resource := range api.Resources {
			all = append(all, versionedKind(resource))
		}
		for _, op := range api.Operations {
			all = append(all, versionedOperation(op))
		}
		for name := range api.Types {
			all = append(all, versionedName(name))
		}
	}
	return all
}

func versionedKind(r *schema.Resource) Versioned {
	return Versioned{Group: cmp.Or(r.Group, "core"), Version: r.Version}
}

// versionedOperation lets the path of a REST operation stand for a group.
func versionedOperation(op *schema.Operation) Versioned {
	switch {
	case op.Version != "":
		return Versioned{Group: cmp.Or(op.Group, "core"), Version: op.Version}
	case op.Endpoint != nil:
		_, path, _ := strings.Cut(op.Name, " ")
		return Versioned{Group: path, Version: op.URLVersion}
	}
	return versionedName(op.Name)
}

func versionedName(name string) Versioned {
	pkg, _ := schema.SplitName(name)
	dot := strings.LastIndexByte(pkg, '.')
	if dot > 0 && schema.IsVersion(pkg[dot+1:]) {
		return Versioned{Group: pkg[:dot], Version: pkg[dot+1:]}
	}
	return Versioned{Group: pkg}
}

func (v Versioned) in(r *schema.Release, files ...string) Versioned {
	for _, file := range files {
		v.Files = append(v.Files, r.Relative(file), path.Join(r.Root, file))
	}
	return v
}

// chosenFor looks a place without a parent up in the user's setting. It goes by the old side's file,
// so that moving something into an alpha folder excuses nothing.
func (w *walker) chosenFor(p *Place) schema.Stability {
	if w.chosenStability == nil {
		return ""
	}
	subject := versionedName(p.Owner)
	switch {
	case p.Resource != nil:
		return w.chosenForKind(p)
	case p.Operation != nil && w.Directed:
		return "" // stabilityOf has had its say
	case p.Operation != nil:
		subject = versionedOperation(p.Operation)
	case slices.Contains([]schema.Surface{schema.OpenAPI, schema.Proto, schema.Go}, schema.Surface(p.Owner)):
		return "" // a whole surface is more than its first file
	}
	return w.chosenStability(w.locate(subject, p.Old, p.New))
}

// chosenForKind goes by the most stable of the files for which a kind's place speaks.
func (w *walker) chosenForKind(p *Place) schema.Stability {
	kind := versionedKind(p.Resource)
	chosen := []schema.Stability{w.chosenStability(w.locate(kind, p.Old, p.New))}
	for _, other := range w.repeats {
		if r := other.Resources[p.Resource.ID()]; r != nil {
			chosen = append(chosen, w.chosenStability(kind.in(w.OldRelease, r.Pos.File)))
		}
	}
	order := []schema.Stability{schema.Alpha, "", schema.Beta, schema.Stable}
	return slices.MaxFunc(chosen, func(a, b schema.Stability) int { return slices.Index(order, a) - slices.Index(order, b) })
}

// stabilityOf lets the user's setting override what a REST operation's URL says, but not what it states itself.
func (w *walker) stabilityOf(p *Place, op *schema.Operation) schema.Stability {
	if !w.Directed || op.StatesStability || w.chosenStability == nil {
		return op.Stability
	}
	return cmp.Or(w.chosenStability(w.locate(versionedOperation(op), p.Old, p.New)), op.Stability)
}

func (w *walker) locate(subject Versioned, old, new *schema.Type) Versioned {
	t, api, release := old, w.OldAPI, w.OldRelease
	if old == nil {
		t, api, release = new, w.NewAPI, w.NewRelease
	}
	if w.Standalone && len(api.Files) > 0 {
		subject = subject.in(release, api.Files[0])
	}
	if t == nil {
		return subject
	}
	return subject.in(release, t.Pos.File)
}

// isOnByDefault reports whether users get a version of a kind without turning it on, as they do not Kubernetes' own
// alpha versions. Go types count as CRDs where they are all that the API has.
func (w *walker) isOnByDefault(r *schema.Resource) bool {
	isOtherSurface := func(api *schema.API) bool { return api.Family != schema.GoTypes }
	return r.Served && (r.CRD != nil || !slices.ContainsFunc(w.OldRelease.APIs, isOtherSurface))
}

// noteUnfinished finds the changed protobuf that its authors, or the settings, call unfinished.
func (w *walker) noteUnfinished() {
	if !w.Numbered {
		return
	}
	for _, m := range w.Matches {
		p := m.At()
		exposure := p.Exposure()
		exposure.ChosenAlpha = p.Stability == schema.Alpha && w.chosenFor(p.kindPlace()) == schema.Alpha
		if exposure.WorkInProgress = w.wasWorkInProgress(m); exposure.WorkInProgress {
			p.Stability = schema.Alpha
		}
		if exposure != p.Exposure() {
			w.exposures[p] = exposure
		}
	}
}

// wasWorkInProgress goes by the old side alone, so that a change cannot excuse itself.
func (w *walker) wasWorkInProgress(m Match) bool {
	if f, ok := m.(Field); ok && f.NewField != nil {
		if holder := f.FormerHolder(); holder != nil && (f.IsNew() || !isWorkInProgress(holder.Type.Keywords)) {
			return isWorkInProgress(holder.Type.Keywords) || w.liesInWorkInProgress(f.Parent)
		}
	}
	return w.liesInWorkInProgress(m.At())
}

func (w *walker) liesInWorkInProgress(p *Place) bool {
	for ; p != nil; p = p.Parent {
		if p.Old == nil {
			continue
		}
		file := w.protoFiles.olds[p.Old.Pos.File]
		if isWorkInProgress(p.Old.Keywords) || file != nil && isWorkInProgress(file.Options) {
			return true
		}
		// What is nested in a message goes with it.
		for name := p.Owner; strings.Contains(name, "."); {
			name = name[:strings.LastIndexByte(name, '.')]
			if outer := w.OldAPI.Types[name]; outer != nil && isWorkInProgress(outer.Keywords) {
				return true
			}
		}
	}
	return false
}

// isWorkInProgress looks for xDS's file_status, message_status, field_status and service_status, and udpa's before them.
func isWorkInProgress(options schema.Keywords) bool {
	return slices.ContainsFunc(options, func(s schema.Setting) bool {
		return s.Value == schema.True && strings.HasSuffix(string(s.Keyword), "_status).work_in_progress")
	})
}
