package gotypes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// This file has controller-tools parse controller-gen's markers and apply them to a schema, which is
// then read as a CRD's is.

var registry = sync.OnceValue(func() *markers.Registry {
	var r markers.Registry
	_ = crdmarkers.Register(&r) // it refuses only a marker without a target
	return &r
})

// marker is one that controller-gen knows.
type marker struct {
	name, text string
	value      any // as controller-tools parsed it; nil if it could not
}

type schemaMarker interface {
	ApplyToSchema(*crdmarkers.SchemaContext, *apiextensionsv1.JSONSchemaProps) error
}

func (m marker) priority() crdmarkers.ApplyPriority {
	if ranked, ok := m.value.(crdmarkers.ApplyPriorityMarker); ok {
		return ranked.ApplyPriority()
	}
	return crdmarkers.ApplyPriorityDefault
}

// An API repeats a few markers thousands of times, and each of its releases does so again.
var (
	parsedMarkers memo.Map[placedMarker, marker]
	statements    memo.Map[string, statement] // by the type that is declared, and the markers' texts
)

type placedMarker struct {
	text   string
	target markers.TargetType
}

// parseMarker returns one without a name if controller-gen does not know it.
func parseMarker(text string, target markers.TargetType) marker {
	definition := registry().Lookup(text, target)
	if definition == nil {
		return marker{}
	}
	m := marker{name: definition.Name, text: text}
	if value, err := definition.Parse(text); err == nil {
		m.value = value
	}
	return m
}

// parse returns the markers that controller-gen knows in a place, in the order in which it applies them, and the others.
func (c Comment) parse(target markers.TargetType) (known []marker, others Comment) {
	for text := range c.markers() {
		text = "+" + text
		if m, _ := parsedMarkers.Do(placedMarker{text, target}, func() (marker, error) { return parseMarker(text, target), nil }); m.name != "" {
			known = append(known, m)
		} else {
			others = append(others, text)
		}
	}
	slices.SortStableFunc(known, func(a, b marker) int { return cmp.Compare(a.priority(), b.priority()) })
	return known, others
}

// completeCustom is Package.complete, as controller-gen would have it.
func (m member) completeCustom(f *schema.Field, parent *schema.Type, u unwrapped) {
	comment := m.allMarkers()
	f.Presence = comment.customPresence(m.in)
	describe(f, m.Field, comment, u)
	layers := u.layers
	own := u.in.lookup(u.leaf)
	if own.Decl != nil && (own.encodesItself() || f.Type.Element().Ref != own.fullName()) {
		layers = append(layers, layer{own, len(u.holders)}) // the model has no type of that name to hold its markers
	}
	if comment.has(crdmarkers.SchemalessName) {
		f.Type, layers = &schema.Type{Description: f.Type.Description, Pos: f.Type.Pos}, nil
	}
	for _, l := range slices.Backward(layers) {
		if at := below(f.Type, l.depth); at != nil {
			l.addEnum(at)
			l.allMarkers().apply(markers.DescribesType, at)
		}
	}
	if own.Decl != nil && !own.encodesItself() && f.Type.Ref == own.fullName() {
		comment = comment.withoutRefusedOnStruct(f.Go)
	}
	for text := range comment.applyAsField(f.Type).markers() {
		if name, _ := splitMarker(text); strings.HasPrefix(strings.ToLower(name), "kubebuilder") {
			f.Go.Unknown = name
		}
	}
	if f.Presence != schema.Required && comment.has("k8s:immutable") {
		parent.Rules = append(parent.Rules, schema.Validation{
			Rule:    "!has(oldSelf." + f.Name + ") || has(self." + f.Name + ")",
			Message: "field " + f.Name + " is immutable once set",
		})
	}
}

// withoutRefusedOnStruct leaves out the markers that need a type, such as MinProperties. To controller-gen a field
// that holds a named struct has none, so they never reach the CRD.
func (c Comment) withoutRefusedOnStruct(f *schema.GoField) Comment {
	known, _ := c.parse(markers.DescribesField)
	var props apiextensionsv1.JSONSchemaProps
	for _, m := range known {
		applier, ok := m.value.(schemaMarker)
		if ok && m.name != crdmarkers.K8sEnumTag && applier.ApplyToSchema(nil, &props) != nil {
			f.Unknown = m.name
			c = slices.DeleteFunc(slices.Clone(c), func(line string) bool { return line == m.text })
		}
	}
	return c
}

// customPresence is Presence, by controller-gen's order of precedence.
func (c Comment) customPresence(in *Package) schema.Presence {
	const optional, required = "kubebuilder:validation:Optional", "kubebuilder:validation:Required"
	switch {
	case c.has(optional):
		return schema.Optional
	case c.has(required):
		return schema.Required
	case c.has("optional", "k8s:optional"):
		return schema.Optional
	case c.has("required", "k8s:required"):
		return schema.Required
	case in.isOptional:
		return schema.Optional
	}
	return schema.Unstated
}

// applyToStruct applies a struct's markers, and those of the structs that it takes over as `type B A` does.
func (d definition) applyToStruct(t *schema.Type) {
	for !d.isStruct() {
		d.allMarkers().apply(markers.DescribesType, t)
		d = d.in.lookup(d.expr)
	}
	d.allMarkers().apply(markers.DescribesType, t)
}

func (c Comment) applyAsField(t *schema.Type) Comment { return c.apply(markers.DescribesField, t) }

// apply narrows t by the comment's markers, and returns those that controller-gen does not know.
func (c Comment) apply(target markers.TargetType, t *schema.Type) Comment {
	known, others := c.parse(target)
	var own, ofItems []marker
	for _, m := range known {
		_, isAboutSchema := m.value.(schemaMarker)
		switch {
		case m.name == crdmarkers.K8sEnumTag: // it needs the compiler, and addEnum has found the constants
			t.Keywords.Set(schema.EnumMarker, "")
		case m.value == nil:
			m.keepAsWritten(t)
		case !isAboutSchema:
		case !strings.HasPrefix(m.name, crdmarkers.ValidationItemsPrefix):
			own = append(own, m)
		case t.Items != nil:
			ofItems = append(ofItems, m)
		default:
			m.keepAsWritten(t)
		}
	}
	applyAll(ofItems, t.Items, true)
	applyAll(own, t, target == markers.DescribesType)
	// An aggregated server may go by Kubernetes' own markers as well.
	slices.DeleteFunc(slices.Clone(others), func(text string) bool {
		return !strings.HasPrefix(text, "+k8s:") && !strings.HasPrefix(text, "+featureGate")
	}).Constrain(t)
	return others
}

// keepAsWritten is for a marker that controller-tools refuses, so that an edit to it is still reported.
func (m marker) keepAsWritten(t *schema.Type) {
	restrict(t, schema.Keyword("+"+m.name), strings.TrimLeft(strings.TrimPrefix(m.text, "+"+m.name), ":="))
}

// applyAll narrows t by some markers. With replaces, a type that they state takes the place of a named one.
func applyAll(all []marker, t *schema.Type, replaces bool) {
	if len(all) == 0 {
		return
	}
	key := fmt.Sprintf("%d%q", t.Kinds, sets.Map(all, func(m marker) string { return m.text }))
	stated, _ := statements.Do(key, func() (statement, error) { return statementOf(all, t.Kinds), nil })
	for _, m := range stated.refused {
		m.keepAsWritten(t)
	}
	if stated.Type == nil {
		return
	}
	if stated.retypes && (t.Ref == "" || replaces) {
		*t = schema.Type{
			Name: t.Name, Role: t.Role, Description: t.Description, Kinds: stated.Kinds, Rules: t.Rules, Go: t.Go, Pos: t.Pos,
		}
	}
	if stated.setsListType {
		t.Keywords.Set(schema.ListType, "")
		t.Keywords.Set(schema.ListMapKeys, "")
	}
	narrow(t, stated.Type)
}

// statement is what some markers say of a value.
type statement struct {
	*schema.Type          // nil if all are refused
	refused      []marker // by controller-tools

	retypes, setsListType bool
}

func statementOf(all []marker, kinds schema.Kinds) statement {
	declared := ""
	if len(kinds.Each()) == 1 {
		declared = kinds.String()
	}
	props := apiextensionsv1.JSONSchemaProps{Type: declared, XIntOrString: kinds == schema.Integer|schema.String}
	refused := sets.Filter(all, func(m marker) bool { return !m.applyTo(&props) })
	stated, err := openapi.ReadGeneratedSchema(&props)
	if err != nil { // as for a bound that is no finite number
		return statement{refused: all}
	}
	retypes := stated.Kinds != kinds && (props.Type != declared || props.XIntOrString)
	return statement{stated, refused, retypes, props.XListType != nil}
}

// applyTo reports whether the marker fits the schema. Where a type is not at hand, any may be right.
func (m marker) applyTo(props *apiextensionsv1.JSONSchemaProps) bool {
	apply := func() bool { return m.value.(schemaMarker).ApplyToSchema(nil, props) == nil }
	if fits := apply(); fits || props.Type != "" {
		return fits
	}
	defer func() { props.Type = "" }()
	return slices.ContainsFunc([]string{"string", "number", "array", "object"}, func(guess string) bool {
		props.Type = guess
		return apply()
	})
}

// narrow adds what another schema says of a value. Both hold, as a field's markers do beside those of its type.
func narrow(t, by *schema.Type) {
	t.Nullable = t.Nullable || by.Nullable
	t.Rules = append(t.Rules, by.Rules...)
	for _, s := range by.Keywords {
		if earlier := t.Keywords.Lookup(s.Keyword); s.Keyword == schema.Pattern && earlier.Value != "" && earlier != s {
			also := &schema.Type{Keywords: schema.Keywords{earlier}, Pos: t.Pos}
			t.Parts = append(t.Parts, schema.Subschema{Keyword: schema.Also, Type: also})
		}
		t.Keywords.Restrict(s)
	}
	if by.Enum == nil {
		return
	}
	common := slices.DeleteFunc(slices.Clone(by.Enum), func(v schema.EnumValue) bool { return !slices.Contains(t.Enum, v) })
	if len(common) == 0 || t.Keywords.Has(schema.EnumMarker) {
		common = slices.Clone(by.Enum)
	}
	t.Enum = common
	t.Keywords.Set(schema.EnumMarker, "")
}
