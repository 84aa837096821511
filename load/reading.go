package load

import (
	"maps"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// reading is what some files of a side gave.
type reading struct {
	parts    []*schema.API // one for each OpenAPI document or CRD
	protobuf *schema.API   // nil without .proto files
	goModel  *schema.API   // nil without Go packages
	others   []string      // candidates that held no schema
	asides   []schema.Aside
	faults   []fault

	kustomized map[string]bool // the files that kustomizations list
}

func (l *Loader) scan(s *side, listed Listed) *reading {
	r := &reading{}
	var protoFaults []error
	var readers sync.WaitGroup
	if len(listed.Protos) > 0 {
		readers.Go(func() {
			names := slices.Concat(listed.Protos, listed.GoSources)
			r.protobuf, protoFaults = l.Proto.ScanWith(s.outlines.protos, s.FS, names...)
		})
	}
	patches := readPatches(s.tree, listed.Candidates)
	r.asides, r.kustomized = patches.asides, patches.resources
	candidates := slices.DeleteFunc(slices.Clone(listed.Candidates), patches.holdsOne)
	var templates []template
	for _, file := range l.scanDocuments(s, listed.Schemas, candidates) {
		if t, ok := s.asTemplate(file); ok {
			templates = append(templates, t)
		} else {
			r.add(s, file)
		}
	}
	l.readTemplates(s, r, templates)
	readers.Wait()
	for _, err := range slices.Concat(patches.faults, protoFaults) {
		r.faults = append(r.faults, s.faultOf(err))
	}
	return r
}

func (r *reading) add(s *side, file openapi.File) {
	switch {
	case file.Fault != nil:
		r.faults = append(r.faults, fault{file: file.Name, err: file.Fault, identity: s.identity(file.Needs...)})
	case len(file.APIs) == 0:
		r.others = append(r.others, file.Name)
	}
	r.parts = append(r.parts, file.APIs...)
}

// isEmpty reports whether there was no sign of an API, readable or not.
func (r *reading) isEmpty() bool { return len(r.faults) == 0 && !r.hasAPI() }

func (r *reading) hasAPI() bool {
	return slices.ContainsFunc(r.parts, declaresSomething) ||
		r.protobuf != nil && declaresSomething(r.protobuf) ||
		r.goModel != nil && declaresSomething(r.goModel)
}

// declaresSomething lets a REST document be empty, since an API can start with no paths.
func declaresSomething(api *schema.API) bool {
	for _, t := range api.Types {
		if t.Role != schema.Settings {
			return true
		}
	}
	return len(api.Operations) > 0 || api.Standalone
}

// combine returns the APIs. Filtered are the files that the globs leave out.
func (r *reading) combine(filtered map[string]bool) []*schema.API {
	apis := openapi.Combine(r.parts)
	if r.protobuf == nil || len(r.protobuf.Files) == 0 {
		return apis
	}
	// An import must not bring back what the globs leave out.
	maps.DeleteFunc(r.protobuf.Types, func(_ string, t *schema.Type) bool {
		return t.Role == schema.Fragment && filtered[t.Pos.File]
	})
	for _, api := range apis {
		if api.Family.Generated() {
			joinSurfaces(r.protobuf, api)
		}
	}
	return append(apis, r.protobuf)
}
