package validate

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file holds each CRD against the Go types that controller-gen made it from.

// generation is one version of a kind, in Go and in its CRD.
type generation struct {
	*checker
	source, crd *schema.API
	file        string
	reported    map[schema.Position][]string // since many places of a CRD can stand for one line of Go
}

func (c *checker) staleCRDs() {
	source := c.release.GoModel
	if source == nil {
		return
	}
	reported := map[schema.Position][]string{}
	for _, key := range sets.Keys(source.Resources, nil) {
		kind := source.Resources[key]
		crd := c.release.CRDOf(kind)
		// Go keeps the types of versions that a CRD has dropped.
		if crd == nil || crd.Resources[kind.ID()] == nil || !source.Types[kind.Type].IsCustom() {
			continue
		}
		made := crd.Resources[kind.ID()]
		g := generation{c, source, crd, c.release.Relative(made.Pos.File), reported}
		g.kind(kind, made)
		g.value(kind.Kind, &schema.Type{Ref: kind.Type, Pos: kind.Pos}, crd.Types[made.Type])
	}
}

func (g generation) differs(pos schema.Position, path, what, inGo, inCRD string) {
	if !slices.Contains(g.reported[pos], what) {
		g.reported[pos] = append(g.reported[pos], what)
		g.report(StaleFile, pos, "%s: %s %s in Go, and %s in %s; generate it again", path, what, inGo, inCRD, g.file)
	}
}

func (g generation) differsIn(pos schema.Position, path string, keyword schema.Keyword, inGo, inCRD schema.Keywords) {
	say := func(v schema.Value) string {
		if v == "" {
			return "absent"
		}
		return v.Readable()
	}
	if was, now := inGo.Get(keyword), inCRD.Get(keyword); was != now {
		g.differs(pos, path, string(keyword)+" is", say(was), say(now))
	}
}

// kind leaves out the names and the scope, which a marker on any one version sets for all.
func (g generation) kind(kind, made *schema.Resource) {
	for _, keyword := range []schema.Keyword{
		schema.StatusSubresource, schema.ScaleSubresource, schema.SelectableFields, schema.PrinterColumns, schema.Deprecated,
	} {
		g.differsIn(kind.Pos, kind.Kind, keyword, kind.Keywords, made.Keywords)
	}
}

func (g generation) value(path string, declared, made *schema.Type) {
	if declared == nil || made == nil {
		return
	}
	t := g.source.Resolve(declared)
	inGo, inCRD := g.source.AsGenerated(declared), g.crd.AsGenerated(made)
	// Of a type that is not at hand, or that is another project's, only what Go is seen to say is known.
	isWhole := t.Ref == "" && !t.Keywords.Has(schema.Unmarshaler) && (t.Go == nil || t.Pos.File != "" && !t.EmbedsUnknown())
	keywords := inGo
	if isWhole {
		keywords = inGo.Over(inCRD)
	}
	for _, s := range keywords {
		isPlainInt := s.Keyword == schema.Format && s.Value == `"int64"` && !inCRD.Has(schema.Format)
		if !isPlainInt && (isWhole || s.Keyword != schema.CELKeyword && s.Keyword != schema.TypeKeyword) {
			g.differsIn(declared.Pos, path, s.Keyword, inGo, inCRD)
		}
	}
	if t.Kinds != made.Kinds || t.Keywords.Has(schema.Unmarshaler) {
		return
	}
	g.fields(path, t, made, isWhole)
	g.value(path+"[]", t.Items, made.Items)
	g.value(path+".*", t.Values, made.Values)
}

// serverFields are those that the server adds to a kind, and of which controller-gen writes only a part.
var serverFields = []string{"apiVersion", "kind", "metadata"}

func (g generation) fields(path string, t, made *schema.Type, isWhole bool) {
	presence := map[bool]string{true: "required", false: "optional"}
	for _, f := range t.Fields {
		other, at := made.Field(f.Name), path+"."+f.Name
		switch {
		case f.Inline || f.Go.Irregular || f.Name == "metadata":
		case other == nil:
			g.differs(f.Type.Pos, at, "the field is", "declared", "absent")
		default:
			if is, was := f.Presence == schema.Required, other.Presence == schema.Required; is != was {
				g.differs(f.Type.Pos, at, "the field is", presence[is], presence[was])
			}
			g.value(at, f.Type, other.Type)
		}
	}
	for _, f := range made.Fields {
		if isWhole && t.Field(f.Name) == nil && !slices.Contains(serverFields, f.Name) {
			g.differs(t.Pos, path, "the field "+f.Name+" is", "absent", "declared")
		}
	}
}
