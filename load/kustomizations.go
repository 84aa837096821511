package load

import (
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/helm"
	"github.com/apidelta/apidelta/internal/kustomize"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

func (s *side) kustomizationsAmong(candidates []string) []*kustomize.Kustomization {
	var found []*kustomize.Kustomization
	for _, name := range candidates {
		if !kustomize.IsFile(name) {
			continue
		}
		if k := s.kustomizations.Open(path.Dir(name)); k != nil && !slices.Contains(found, k) {
			found = append(found, k)
		}
	}
	return found
}

// topKustomizations returns, as relative names, the kustomizations that no other includes on some side.
// One that gains an overlay is then still compared with its own past.
func topKustomizations(all []*side) map[string]bool {
	tops := map[string]bool{}
	for _, s := range all {
		for _, listed := range []Listed{s.Own, s.Fixtures} {
			found, included := s.kustomizationsAmong(listed.Candidates), map[*kustomize.Kustomization]bool{}
			for _, k := range found {
				for _, part := range k.All() {
					included[part] = included[part] || part != k && !k.IsComponent()
				}
			}
			for _, k := range found {
				if !included[k] && !k.IsComponent() {
					tops[s.relative(k.File.Name)] = true
				}
			}
		}
	}
	return tops
}

// withKustomized returns the candidates less the files of patches, and with the resources that they lack.
// Users get those wherever they lie: outside the source, in a chart, or in a folder that a search leaves out.
func (s *side) withKustomized(candidates []string, found []*kustomize.Kustomization) []string {
	isEdit, isCandidate := map[string]bool{}, map[string]bool{}
	for _, name := range candidates {
		isCandidate[name] = true
	}
	for _, top := range found {
		isOwn := !s.isFixture(s.tree, top.File.Name)
		isWanted := func(name string) bool {
			return strings.HasPrefix(s.relative(name), "../") || isOwn && s.globs.admits(s.below(name))
		}
		for _, k := range top.All() {
			for _, name := range k.EditFiles() {
				isEdit[name] = true
			}
			for _, name := range k.Resources() {
				if !isCandidate[name] && s.Files == nil && isWanted(name) && !s.tree.Hides(name) {
					candidates, isCandidate[name] = append(candidates, name), true
				}
			}
		}
	}
	for _, k := range found {
		for _, name := range k.Resources() {
			delete(isEdit, name)
		}
	}
	return slices.DeleteFunc(candidates, func(name string) bool { return isEdit[name] })
}

// addKustomization adds what a kustomization makes of the CRDs in some files, and in its charts. It returns the files that it took.
func (l *Loader) addKustomization(s *side, r *reading, top *kustomize.Kustomization, units map[string][]unit) map[string]bool {
	add := func(resource string, crds []unit) {
		for _, u := range crds {
			install := r.install(s, schema.Kustomization, top.Dir())
			install.File = top.File.Name
			if build := top.Plan(resource, u.API.CRD().Name); build != nil {
				u = l.patched(s, u, build)
			}
			r.place(u, install, schema.Applied)
		}
	}
	taken := map[string]bool{}
	for _, k := range top.All() {
		for _, name := range k.Resources() {
			if len(units[name]) > 0 && units[name][0].isCRD() && !taken[name] {
				taken[name] = true
				add(name, units[name])
			}
		}
		for _, chart := range k.Charts() {
			add(chart.Resource, l.inflate(s, r, chart))
		}
	}
	return taken
}

// inflate returns the CRDs that a kustomization takes from a chart.
func (l *Loader) inflate(s *side, r *reading, chart kustomize.Chart) []unit {
	rendered, f := l.renderChart(s, chart.Dir, &helm.Options{
		ReleaseName: chart.ReleaseName, Namespace: chart.Namespace,
		KubeVersion: chart.KubeVersion, APIVersions: chart.ApiVersions, Values: chart.Values,
	})
	if f != nil {
		r.faults = append(r.faults, *f)
	}
	// A file of secrets is missing on every side, so that only gives a notice.
	if chart.Fault != nil && rendered.about != nil {
		missing := s.faultOf(chart.Fault)
		missing.identity = "values in " + s.relative(missing.file)
		r.faults = append(r.faults, missing)
	}
	crds := sets.Filter(unitsOf(rendered.crds[schema.Templated]), func(u unit) bool {
		return !chart.SkipHooks || u.API.CRD().Annotations["helm.sh/hook"] == ""
	})
	if chart.IncludeCRDs {
		crds = append(crds, unitsOf(rendered.crds[schema.InCRDFolder])...)
	}
	return crds
}

// patched returns the unit that a build makes of another. Its outline stays as it is until it is read.
func (l *Loader) patched(s *side, u unit, build *kustomize.Build) unit {
	crd, template := u.API.CRD(), u.Rendered
	u.Digest, u.needs = u.Digest^build.Digest(), build.Files()
	u.Read = func(reader *openapi.Reader) ([]*schema.API, error) {
		input, err := s.inputOf(build, crd, template, reader)
		if err != nil {
			return nil, err
		}
		manifests, err := l.kustomize.Run(build, input.Text)
		var built []*schema.API
		for _, input.Text = range manifests {
			apis, err := reader.ReadRendered(input)
			if err != nil {
				return nil, err
			}
			built = append(built, apis...)
		}
		if len(built) > 1 { // its document is a list
			built = slices.DeleteFunc(built, func(api *schema.API) bool { return api.CRD().Name != crd.Name })
		}
		return built, err
	}
	return u
}

// inputOf returns what a build starts from: what a chart gave, or else the part of a CRD that the edits can reach.
func (s *side) inputOf(build *kustomize.Build, crd *schema.CRD, template *openapi.Rendered, reader *openapi.Reader) (openapi.Rendered, error) {
	if template != nil {
		return *template, nil
	}
	file, err := s.tree.Read(crd.Pos.File)
	if err != nil {
		return openapi.Rendered{}, err
	}
	source := openapi.SectionAt(file, crd.Pos.Line)
	text, err := reader.Abridged(source, build)
	return openapi.Rendered{Text: text, Source: source, Patch: build}, err
}

// kustomizeFaults returns the faults of the kustomizations that may bear on a CRD.
func (s *side) kustomizeFaults(found []*kustomize.Kustomization, charts []*schema.Install, units map[string][]unit) (faults []fault) {
	for _, k := range found {
		if k.Fault == nil {
			continue
		}
		hasCRDs := strings.Contains(strings.ToLower(k.File.Name+k.File.Text), "crd") || strings.Contains(k.File.Text, "ResourceDefinition")
		for _, chart := range charts {
			hasCRDs = hasCRDs || strings.Contains(k.File.Text, path.Base(chart.Path))
		}
		for name := range units {
			hasCRDs = hasCRDs || len(units[name]) > 0 && strings.Contains(k.File.Text, path.Base(name))
		}
		if hasCRDs {
			faults = append(faults, s.faultIn(k.Fault, append([]string{k.File.Name}, k.EditFiles()...)...))
		}
	}
	return faults
}
