package validate

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// model checks what one API says against itself.
func (c *checker) model(api *schema.API) {
	seen := map[*schema.Type]bool{}
	for name, t := range api.Types {
		c.listKeys(api, t, schema.ShortName(name), seen)
		if t.Wire != nil {
			c.message(t)
		}
	}
	for _, rival := range api.Rivals {
		c.report(StaleFile, rival.Pos, "%s differs from its copy in %s", schema.ShortName(rival.Name), c.release.Relative(api.Types[rival.Name].Pos.File))
	}
}

func (c *checker) message(t *schema.Type) {
	name := schema.ShortName(t.Name)
	for _, disagreement := range t.Wire.Stale {
		c.report(StaleFile, t.Pos, "%s %s; generate it again", name, disagreement)
	}
	for _, stone := range t.Wire.Tombstones {
		for _, f := range t.Fields {
			// The compiler tells of reserved numbers.
			if !stone.Reserved && !stone.Tentative && stone.Holds(f.Number) {
				c.report(TombstoneInUse, f.Type.Pos, "%s.%s uses number %d, which is tombstoned for %s at %s:%d",
					name, f.Name, f.Number, stone.Name, c.release.Relative(stone.Pos.File), stone.Pos.Line)
			}
		}
	}
}

func (c *checker) listKeys(api *schema.API, t *schema.Type, path string, seen map[*schema.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	// Where the items' definition is not at hand, any key may be right.
	if keys := t.Keywords.Get(schema.ListMapKeys); keys != "" && api.Content(t).Ref == "" {
		members := api.Members(t)
		for _, key := range keys.Items() {
			if !slices.ContainsFunc(members, func(f *schema.Field) bool {
				return f.Name == key.Text() || f.NameGuessed && couldName(api, f, key.Text())
			}) {
				c.report(UnknownListKey, t.Pos, "%s is keyed by %s, which is not a field of its items", path, key.Text())
			}
		}
	}
	for _, f := range t.Fields {
		c.listKeys(api, f.Type, path+"."+f.Name, seen)
	}
	c.listKeys(api, t.Items, path+"[]", seen)
	c.listKeys(api, t.Values, path+".*", seen)
}

// couldName reports whether a field whose JSON form is unknown could be, or could inline, the named one.
func couldName(api *schema.API, f *schema.Field, name string) bool {
	inner := api.Resolve(f.Type)
	return schema.FoldName(f.Name) == schema.FoldName(name) ||
		f.Type.Ref != "" && strings.EqualFold(f.Name, schema.ShortName(f.Type.Ref)) && (inner.Ref != "" || inner.Field(name) != nil)
}

// surfaces compares each generated OpenAPI with the generated API after it.
func (c *checker) surfaces() {
	names := map[schema.Family]string{schema.KubernetesV2: "swagger.json", schema.KubernetesV3: "OpenAPI 3", schema.Protobuf: "protobuf"}
	generated := slices.DeleteFunc(slices.Clone(c.release.APIs), func(api *schema.API) bool { return names[api.Family] == "" })
	for i := 1; i < len(generated); i++ {
		a, b := generated[i-1], generated[i]
		for name, x := range a.Types {
			// One with no fields in JSON has a marshaller of its own, as Time and Quantity do.
			if y := b.Types[name]; y != nil && len(x.Fields) > 0 {
				c.missingFields(a, b, name, names)
				c.missingFields(b, a, name, names)
				c.differingFields(a, b, name, names)
			}
		}
	}
}

func memberNamed(members []*schema.Field, name string) *schema.Field {
	if i := slices.IndexFunc(members, func(f *schema.Field) bool { return schema.FoldName(f.Name) == schema.FoldName(name) }); i >= 0 {
		return members[i]
	}
	return nil
}

// missingFields reports the fields of a type that one API has and the other lacks.
func (c *checker) missingFields(has, lacks *schema.API, name string, names map[schema.Family]string) {
	if hasUnknownPart(lacks, name) || hasUnknownPart(has, name) {
		return
	}
	others := lacks.Members(lacks.Types[name])
	for _, f := range has.Members(has.Types[name]) {
		isTypeMeta := lacks.Family == schema.Protobuf && (f.Name == "kind" || f.Name == "apiVersion")
		if !isTypeMeta && memberNamed(others, f.Name) == nil && !strings.Contains(f.Source, `json:"-"`) {
			c.report(StaleFile, lacks.Types[name].Pos, "%s lacks the field %s, which %s has at %s:%d; one of them is stale",
				schema.ShortName(name), f.Name, names[has.Family], c.release.Relative(f.Type.Pos.File), f.Type.Pos.Line)
		}
	}
}

// hasUnknownPart reports whether a message may inline a struct from an import that is missing.
func hasUnknownPart(api *schema.API, name string) bool {
	return slices.ContainsFunc(api.Types[name].Fields, func(f *schema.Field) bool {
		return (f.Inline || f.NameGuessed) && api.Resolve(f.Type).Ref != ""
	})
}

func (c *checker) differingFields(a, b *schema.API, name string, names map[schema.Family]string) {
	others := b.Members(b.Types[name])
	for _, f := range a.Members(a.Types[name]) {
		g := memberNamed(others, f.Name)
		// A named type can be a message in one and a scalar or list in the other.
		if g == nil || f.Type.Ref != "" || g.Type.Ref != "" {
			continue
		}
		what, x, y := "type", f.Type.Kinds.String(), g.Type.Kinds.String()
		if x == y {
			what, x, y = "list type", listType(f.Type), listType(g.Type)
		}
		if x != y {
			c.report(StaleFile, g.Type.Pos, "%s.%s has the %s %s, and in %s %s; one of them is stale", schema.ShortName(name), f.Name, what, y, names[a.Family], x)
		}
	}
}

func listType(t *schema.Type) string {
	if !t.Keywords.Has(schema.ListType) {
		return "atomic"
	}
	return strings.TrimSpace(t.Keywords.Get(schema.ListType).Text() + " " + string(t.Keywords.Get(schema.ListMapKeys)))
}
