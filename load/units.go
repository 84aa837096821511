package load

import (
	"fmt"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/units"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// Each unit is first known by its outline and a digest. Those that a change concerns are read here, so that
// every fault in them is known before a comparison starts. That reads any other CRD if it comes to need it.

// unit is a CRD or a document of one side.
type unit struct {
	openapi.Unit
	needs []string // the files that it is made from, beside its own
}

func (u unit) file() string { return u.API.Files[0] }

func (u unit) isCRD() bool { return u.API.Family == schema.CRDs }

func (s *side) keyOf(u unit) string {
	if u.isCRD() {
		return u.API.GroupKind()
	}
	return "/" + s.relative(u.file())
}

// read returns the unit's APIs, each in the unit's install.
func (u unit) read(reader *openapi.Reader) ([]*schema.API, error) {
	apis, err := u.Read(reader)
	if err != nil || u.API.Install == nil {
		return apis, err
	}
	return sets.Map(apis, func(api *schema.API) *schema.API { return api.In(u.API.Install, u.API.Delivery) }), nil
}

// maxHeld is the most text of changed CRDs, on one side, whose models are kept for the comparison.
// Past that, as when a new generator has changed thousands, it reads them again.
var maxHeld = 16 << 20

// readUnits reads those units of one reading on each side that a comparison needs.
func (l *Loader) readUnits(all []*side, of func(*side) *reading) {
	isNeeded := func(*side, unit) bool { return true }
	keeps := true
	if l.OnlyChanges && len(all) > 1 {
		needed := l.neededKeys(all, of)
		isNeeded = func(s *side, u unit) bool { return needed[s.keyOf(u)] }
		newest := newestOf(all)
		keeps = sizeOf(of(newest).units, func(u unit) bool { return u.isCRD() && isNeeded(newest, u) }) < maxHeld
	}
	forEach(all, func(s *side) {
		l.readSome(s, of(s), func(u unit) bool { return isNeeded(s, u) }, keeps)
		l.handOver(s, of(s))
	})
}

func sizeOf(all []unit, counts func(unit) bool) (size int) {
	for _, u := range all {
		if counts(u) {
			size += u.Size
		}
	}
	return size
}

// neededKeys returns the keys of the units that differ. A source that is only consulted has a say in
// the documents, since an operation may have moved between them, and none in the CRDs.
func (l *Loader) neededKeys(all []*side, of func(*side) *reading) map[string]bool {
	documents, _ := parallel.Map(all, func(s *side) ([]units.Unit, error) { return s.documentUnits(of(s), &l.OpenAPI), nil })
	var crds [][]units.Unit
	for _, s := range all {
		if !s.Consulted {
			crds = append(crds, sets.Map(sets.Filter(of(s).units, unit.isCRD), func(u unit) units.Unit {
				return units.Unit{Key: s.keyOf(u), Digest: s.digestOfCRD(of(s), u)}
			}))
		}
	}
	needed := units.Needed(documents...)
	maps.Copy(needed, units.Needed(crds...))
	return needed
}

// digestOfCRD covers all that decides how a copy compares.
func (s *side) digestOfCRD(r *reading, u unit) uint64 {
	release, in := schema.Release{Root: s.Root, Installs: r.installs}, u.API.Install
	signature := fmt.Sprintln(s.relative(u.file()), u.Digest, in.Sort, in.Path, in.Superseded,
		u.API.Delivery, u.API.Variant, release.ConverterOf(u.API.CRD()))
	if in.Chart != nil {
		signature += fmt.Sprint(in.Chart.OldestKubernetes)
	}
	return files.Hash(signature)
}

// readSome reads the wanted units. Unless it keeps the CRDs among them, it makes outlines of those again.
func (l *Loader) readSome(s *side, r *reading, wanted func(unit) bool, keeps bool) {
	read, faults := make([][]unit, len(r.units)), make([]error, len(r.units))
	parallel.Each(r.units, func(i int, u unit) {
		switch {
		case u.Read == nil || !wanted(u):
			read[i] = []unit{u}
		case keeps || !u.isCRD():
			read[i], faults[i] = u.whole(&l.OpenAPI)
		default:
			read[i], faults[i] = u.checked(l.OpenAPI.Fresh())
		}
	})
	for i, u := range r.units {
		if faults[i] != nil {
			r.faults = append(r.faults, s.faultIn(faults[i], append([]string{u.file()}, u.needs...)...))
		} else if read[i] == nil && u.API.Standalone {
			r.others = append(r.others, u.file())
		}
	}
	r.units = slices.Concat(read...)
}

// whole returns what the unit is once it has been read.
func (u unit) whole(reader *openapi.Reader) ([]unit, error) {
	apis, err := u.read(reader)
	if err != nil {
		return nil, err
	}
	var found []unit
	for _, api := range apis {
		found = append(found, unit{Unit: openapi.Unit{API: api, Digest: u.Digest}})
	}
	return found, nil
}

// checked is whole that keeps only the outlines.
func (u unit) checked(reader *openapi.Reader) ([]unit, error) {
	found, err := u.whole(reader)
	for i := range found {
		found[i].API = openapi.OutlineOf(found[i].API)
		found[i].Read = func(reader *openapi.Reader) ([]*schema.API, error) {
			apis, err := u.Read(reader)
			return apis[min(i, len(apis)):min(i+1, len(apis))], err
		}
	}
	return found, err
}

// handOver gives each copy of a CRD its digest, and each outline the means to read it.
func (l *Loader) handOver(s *side, r *reading) {
	for i, u := range r.units {
		if !u.isCRD() {
			continue
		}
		crd := *u.API
		if crd.Digest = s.digestOfCRD(r, u); u.Read != nil {
			crd.Read = func() ([]*schema.API, error) {
				apis, err := u.read(l.OpenAPI.Fresh())
				return apis, s.explain(err)
			}
		}
		r.units[i].API = &crd
	}
}

func unitsOf(found []openapi.Unit) []unit {
	return sets.Map(found, func(u openapi.Unit) unit { return unit{Unit: u} })
}
