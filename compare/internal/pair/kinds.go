package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Kind is a CRD whose copies differ between the sides. Each is read, judged and let go of by itself,
// so that thousands take no more memory than their findings.
type Kind struct {
	Name string // its GroupKind

	plan      *Plan
	old, new  *schema.API // of all CRDs
	isFixture bool
}

// crds adds the changed kinds to the plan, and returns the graphs of the others.
func (p *Plan) crds() []*Graph {
	graphs := p.family(schema.CRDs)
	if graphs == nil {
		return nil
	}
	whole := graphs[0]
	isAlike := func(old, new *schema.API) bool { return old.Digest == new.Digest }
	changed := map[string]bool{}
	for _, name := range sets.Keys(whole.OldAPI.Copies, whole.NewAPI.Copies) {
		if !slices.EqualFunc(whole.OldAPI.Copies[name], whole.NewAPI.Copies[name], isAlike) {
			changed[name] = true
			p.Kinds = append(p.Kinds, Kind{Name: name, plan: p, old: whole.OldAPI, new: whole.NewAPI})
		}
	}
	return p.withCopies(whole, changed)
}

// Read returns the graphs that compare the kind. Once they are judged, release lets go of all but some places.
func (k Kind) Read() (graphs []*Graph, release func(kept []*Place), err error) {
	old, oldErr := k.partOf(k.old)
	new, newErr := k.partOf(k.new)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, nil, err
	}
	p := &Plan{old: k.plan.old, new: k.plan.new, pastCRDs: k.plan.pastCRDs}
	lanes := p.withCopies(p.graph(old, new), nil)
	graphs = slices.Concat(lanes, p.Secondary)
	if k.isFixture {
		graphs = asFixtures(lanes)
	}
	isShared := func(c *schema.API) bool { return c.Read == nil }
	if slices.ContainsFunc(slices.Concat(k.old.Copies[k.Name], k.new.Copies[k.Name]), isShared) {
		return graphs, func([]*Place) {}, nil
	}
	return graphs, func(kept []*Place) { trim(lanes, kept) }, nil
}

// partOf returns an API that has only the copies of this kind.
func (k Kind) partOf(all *schema.API) (*schema.API, error) {
	copies, err := schema.WithSchemas(all.Copies[k.Name]...)
	part := emptyLike(all)
	part.Copies = map[string][]*schema.API{}
	if len(copies) > 0 {
		part.Copies[k.Name] = copies
	}
	return part, err
}

// readPastCRDs returns the old side's CRDs with their manifests, and without the models that are several times as large.
func readPastCRDs(old *schema.Release) []*schema.API {
	var past []*schema.API
	for _, outline := range old.CRDs() {
		copies, _ := schema.WithSchemas(outline) // a faulty one excuses nothing
		for _, c := range copies {
			crd := *c
			crd.Types = nil
			past = append(past, &crd)
		}
	}
	return past
}
