package rules

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// declaration is a field that was read from Go, and what stands around it.
type declaration struct {
	*schema.Field
	holder *schema.Type
	api    *schema.API
}

func newDeclaration(p *pair.Place) declaration {
	return declaration{p.NewField, p.Parent.New, p.Graph.NewAPI}
}

// fault is what is wrong with a field's markers, and how to mend it. The zero value is none.
type fault struct {
	Facts
	problem, fix string
	refused      bool // a server would refuse the CRD that is made from them
}

// faults returns the ways in which the markers cannot do what they seem to.
func (d declaration) faults() []fault {
	var found []fault
	add := func(problem, fix string) { found = append(found, fault{problem: problem, fix: fix}) }
	refuse := func(problem, fix string) {
		found = append(found, fault{problem: problem, fix: fix, refused: d.holder.IsCustom()})
	}
	d.listFaults(refuse)
	if keys, mergeKey := d.Go.ListKeys.Items(), d.Type.Keywords.Get(schema.PatchMergeKey); keys != nil && mergeKey != "" &&
		!slices.Contains(keys, mergeKey) {
		add("its patchMergeKey "+mergeKey.Text()+" is no list key", "Apply and patch must match items by the same field.")
	}
	filledIn := d.Type.Keywords.Get(schema.Default)
	if name := d.requiredBeyondDefault(); name != "" {
		refuse("its default lacks the required field "+name, "Give that field a value in the default, or a default of its own.")
	}
	if swallowedZero(d.Field) != "" {
		add(string(meaningfulZero(d.Field))+" is left out, and becomes the default "+filledIn.Readable(), "Make it a pointer.")
	}
	if enum := d.Type.EnumValues(); filledIn != "" && len(enum) > 0 && !slices.Contains(enum, filledIn) {
		refuse("its enum lacks the default "+filledIn.Readable(), "Default to one of the enum's values.")
	}
	if d.Go.StatesOptional && d.Go.StatesRequired {
		add("marked both optional and required", "Keep one of the markers.")
	}
	if d.Go.Unknown != "" {
		add("controller-gen ignores the marker +"+d.Go.Unknown, "Check its spelling, and whether it belongs on a type.")
	}
	return found
}

// requiredBeyondDefault returns a field that a struct needs and its default does not give it, if there is one.
func (d declaration) requiredBeyondDefault() string {
	filledIn := d.Type.Keywords.Get(schema.Default)
	if filledIn.Kinds() != schema.Object || d.isMap() {
		return ""
	}
	given := filledIn.Members()
	for _, f := range d.api.Members(d.Type) {
		if f.Presence == schema.Required && given[f.Name] == "" && !f.Type.Keywords.Has(schema.Default) {
			return f.Name
		}
	}
	return ""
}

func (d declaration) listFaults(add func(problem, fix string)) {
	listType, keys := d.Go.ListType, d.Go.ListKeys.Items()
	if d.Type.Items == nil {
		if listType != "" && d.Type.Ref == "" && d.Go.Basic != "bytes" {
			add("+listType on what is no list", "Drop the marker; a map takes `+mapType`.")
		}
		return
	}
	item := d.api.Resolve(d.Type.Items)
	switch {
	case !slices.Contains([]string{"", "atomic", "set", "map"}, listType):
		add("unknown list type "+listType, "Use `atomic`, `set` or `map`.")
	case listType == "map" && keys == nil:
		add("a map list without +listMapKey", "Name the field that tells its items apart.")
	case listType == "" && keys != nil:
		add("+listMapKey without +listType=map", "Add `+listType=map`.")
	case listType == "set" && len(item.Fields) > 0 && item.Keywords.Get(schema.MapType) != `"atomic"`:
		add("a set of structs that are not atomic", "Use `+listType=map`, or mark the struct `+structType=atomic`.")
	}
	if listType == "map" && item.Ref == "" {
		for _, key := range keys {
			if problem := d.keyFault(key.Text()); problem != "" {
				add("its list key "+key.Text()+" "+problem, "A key must be a scalar field of the items that is required or has a default.")
			}
		}
	}
}

func (d declaration) keyFault(name string) string {
	key := sets.Find(d.api.Members(d.Type), func(f *schema.Field) bool { return f.Name == name })
	switch {
	case key == nil && d.api.Content(d.Type).EmbedsUnknown(): // a struct that is not at hand may have it
	case key == nil:
		return "is no field of its items"
	case key.Type.Items != nil || key.Type.Values != nil || len(d.api.Resolve(key.Type).Fields) > 1:
		return "is no scalar"
	case key.Presence == schema.Optional && !hasDefault(key) && (key.Go == nil || !key.Go.StatesDefault):
		return "is neither required nor defaulted"
	}
	return ""
}

var _ = define(Rule[fault]{
	ID: "marker-broken",
	Doc: "A Go field's markers newly cannot work, as with a map list that has no usable key, " +
		"or a default that takes the place of `false` or `0`.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Find: each(
		on(func(m pair.Fresh) (fault, bool) { return joinFaults(m.Place, newDeclaration(m.Place).faults()) }),
		on(func(m pair.GoField) (fault, bool) {
			if goEditOf(m).becomes != "" {
				return fault{}, false // go-encoding-changed tells of it
			}
			before := declaration{m.OldField, m.Parent.Old, m.Graph.OldAPI}.faults()
			return joinFaults(m.Place, slices.DeleteFunc(newDeclaration(m.Place).faults(), func(f fault) bool {
				return slices.ContainsFunc(before, func(old fault) bool { return old.problem == f.problem })
			}))
		}),
	),
	Except: []Exception[fault]{
		where("a server would refuse the CRD that is made from them", func(f fault) bool { return f.refused }, breaks).
			because("a server would refuse its CRD"),
	},
	Pin:  func(f fault) []string { return []string{f.problem} },
	Say:  func(f fault) Words { return Words{Detail: f.problem} },
	Help: func(f fault) string { return f.fix },
})

// joinFaults leaves a refusal to the CRD itself, where that is at hand.
func joinFaults(at *pair.Place, all []fault) (fault, bool) {
	isRefused := !at.Graph.CRDSources && slices.ContainsFunc(all, func(f fault) bool { return f.refused })
	problems := sets.Map(all, func(f fault) string { return f.problem })
	fixes := sets.Map(all, func(f fault) string { return f.fix })
	return fault{problem: strings.Join(problems, "; "), fix: strings.Join(sets.Unique(fixes), " "), refused: isRefused}, len(all) > 0
}
