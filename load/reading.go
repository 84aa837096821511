package load

import (
	"maps"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// reading is what some files of a side gave.
type reading struct {
	units    []unit      // the OpenAPI documents and the copies of CRDs
	protobuf *schema.API // nil without .proto files
	goModel  *schema.API // nil without Go packages
	others   []string    // candidates that held no schema
	faults   []fault

	installs []*schema.Install
	byKey    map[installKey]*schema.Install
}

// common is what is known of all sides before each is read.
type common struct {
	unchanged
	tops map[string]bool // see topKustomizations
}

func (l *Loader) scan(s *side, listed Listed, known common) *reading {
	r := &reading{byKey: map[installKey]*schema.Install{}}
	var protoFaults []error
	var readers sync.WaitGroup
	if len(listed.Protos) > 0 {
		readers.Go(func() {
			names := slices.Concat(listed.Protos, listed.GoSources)
			r.protobuf, protoFaults = l.Proto.ScanWith(known.protos, s.FS, names...)
		})
	}
	candidates := l.addCharts(s, r, listed.Candidates)
	kustomizations := s.kustomizationsAmong(candidates)
	candidates = s.withKustomized(candidates, kustomizations)
	units := l.scanDocuments(s, r, listed.Schemas, candidates, known.unchanged)
	r.faults = append(r.faults, s.kustomizeFaults(kustomizations, r.installs, units)...)
	kustomized := map[string]bool{}
	for _, k := range kustomizations {
		if known.tops[s.relative(k.File.Name)] {
			maps.Copy(kustomized, l.addKustomization(s, r, k, units))
		}
	}
	for name := range kustomized {
		delete(units, name)
	}
	for _, name := range slices.Concat(listed.Schemas, candidates) {
		r.addPlain(s, units[name])
	}
	r.finishInstalls()
	readers.Wait()
	for _, err := range protoFaults {
		r.faults = append(r.faults, s.faultOf(err))
	}
	return r
}

// readAnyway is how much text a side's REST documents can have in all, and be read whether or not they changed.
// That takes a few milliseconds, and lets the report name what is wrong with them.
const readAnyway = 256 << 10

// scanDocuments returns the units of some JSON and YAML files, by file. It notes those that have none.
func (l *Loader) scanDocuments(s *side, r *reading, schemas, candidates []string, known unchanged) map[string][]unit {
	outlines, isOutlined := make([][]openapi.Unit, len(candidates)), make([]bool, len(candidates))
	parallel.Each(candidates, func(i int, name string) {
		if outlines[i], isOutlined[i] = known.documents[name]; isOutlined[i] || !l.OnlyChanges {
			return
		}
		if file, err := s.tree.Read(name); err == nil {
			outlines[i], isOutlined[i] = l.OpenAPI.Outline(s.tree, file)
		}
	})
	isDocument := func(u unit) bool { return u.API.Standalone }
	areFew := sizeOf(unitsOf(slices.Concat(outlines...)), isDocument) < readAnyway
	units := map[string][]unit{}
	var whole []string
	for i, name := range candidates {
		if !isOutlined[i] || areFew && slices.ContainsFunc(unitsOf(outlines[i]), isDocument) {
			whole = append(whole, name)
		} else if units[name] = unitsOf(outlines[i]); len(outlines[i]) == 0 {
			r.others = append(r.others, name)
		}
	}
	for _, file := range l.OpenAPI.Scan(s.FS, schemas, whole) {
		if units[file.Name] = unitsOf(openapi.Whole(file.APIs)); file.Fault != nil {
			r.faults = append(r.faults, fault{file: file.Name, err: file.Fault, identity: s.identity(file.Needs...), needs: file.Needs})
		} else if len(file.APIs) == 0 {
			r.others = append(r.others, file.Name)
		}
	}
	return units
}

func (r *reading) parts() []*schema.API {
	parts := make([]*schema.API, len(r.units))
	for i, u := range r.units {
		parts[i] = u.API
	}
	return parts
}

// isEmpty reports whether there was no sign of an API, readable or not.
func (r *reading) isEmpty() bool { return len(r.faults) == 0 && !r.hasAPI() }

func (r *reading) hasAPI() bool {
	return slices.ContainsFunc(r.parts(), declaresSomething) ||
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
	apis := openapi.Combine(r.parts())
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
