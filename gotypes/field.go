package gotypes

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/gengo/v2/codetags"

	"github.com/apidelta/apidelta/schema"
)

// maxNames bounds how many named types are followed, since one may be made of itself.
const maxNames = 16

// layer is a named type that is no struct, on the way from a field to the values that it holds.
type layer struct {
	definition
	depth int // the number of lists and maps above it
}

// unwrapped is a field's type with its pointers and names looked through.
type unwrapped struct {
	layers  []layer // outermost first
	holders []*expr // its lists and maps, outermost first
	leaf    *expr   // a built-in type, a struct, or a name that is opaque or not at hand
	in      *Package
}

// unwrap looks through the names in a type, except those at which it is to stop.
func (p *Package) unwrap(e *expr, stop func(definition) bool) unwrapped {
	u := unwrapped{in: p}
	for u.leaf == nil {
		switch {
		case e.form == pointer:
			e = e.held
		case e.form == list && (e.held.name == "byte" || e.held.name == "uint8"):
			u.leaf = &expr{name: "bytes"}
		case e.form == list || e.form == mapping:
			u.holders = append(u.holders, e)
			e = e.held
		case e.form == structure:
			u.leaf = e
		default:
			found := u.in.lookup(e)
			if found.Decl == nil || found.namesStruct() || stop(found) || len(u.layers) == maxNames {
				u.leaf = e
				break
			}
			u.layers = append(u.layers, layer{found, len(u.holders)})
			e, u.in = found.expr, found.in
		}
	}
	return u
}

// body returns the struct that a definition writes out, or that it takes over as `type B A` does.
func (d definition) body() definition {
	for range maxNames {
		if d.Decl == nil || d.expr.form != named {
			break
		}
		d = d.in.lookup(d.expr)
	}
	if d.Decl == nil || !d.isStruct() {
		return definition{}
	}
	return d
}

func (d definition) namesStruct() bool { return !d.isAlias && d.body().Decl != nil }

// basic returns the built-in type of the values, or the empty string.
func (u unwrapped) basic() string {
	if u.leaf.importPath != "" {
		return foreignBasics[u.leaf.importPath+"."+u.leaf.name]
	}
	if _, ok := basics[u.leaf.name]; ok {
		return u.leaf.name
	}
	return ""
}

// constants returns those of the innermost named type that has any. Where they were declared
// without their type, they start with its name.
func (u unwrapped) constants() []constant {
	for _, l := range slices.Backward(u.layers) {
		constants := l.in.constants[l.Name]
		if constants == nil {
			constants = slices.DeleteFunc(slices.Clone(l.in.constants[""]), func(c constant) bool {
				return !strings.HasPrefix(c.name, l.Name)
			})
		}
		if len(constants) > 0 {
			return constants
		}
	}
	return nil
}

// complete gives a field of the model what its Go declaration says, beyond the markers of the comment.
func (p *Package) complete(f *schema.Field, declared *Field, comment Comment, u unwrapped) {
	f.Source, f.Inline, f.NameGuessed = declared.source, declared.inline, false
	if f.Presence == schema.Unstated || !declared.InJSON() {
		f.Presence = declared.presence()
	}
	f.Go = &schema.GoField{
		Name:           declared.Name,
		Number:         declared.Number,
		Basic:          u.basic(),
		Pointer:        declared.expr.form == pointer,
		Hidden:         !declared.InJSON(),
		StatesPresence: comment.has(presenceMarkers...),
		StatesListType: len(u.holders) > 0 && comment.has(listTypeMarkers...),
	}
	for _, c := range u.constants() {
		f.Go.Constants = append(f.Go.Constants, c.value)
	}
	if len(u.layers) > 0 {
		f.Type = withLayers(f.Type, comment, u)
		f.Go.StatesListType = f.Go.StatesListType ||
			slices.ContainsFunc(u.layers, func(l layer) bool { return l.allMarkers().has(listTypeMarkers...) })
	}
	applyPatchTags(f, declared, comment)
	p.resolveDefault(f, u)
}

var (
	presenceMarkers = []string{
		"optional", "required", "k8s:optional", "k8s:required",
		"kubebuilder:validation:Optional", "kubebuilder:validation:Required",
	}
	listTypeMarkers = []string{"listType", "k8s:listType"}
)

// withLayers returns a field's type with what the markers on its named types say. The field's own have the last word.
func withLayers(t *schema.Type, comment Comment, u unwrapped) *schema.Type {
	if !slices.ContainsFunc(u.layers, func(l layer) bool { return l.allMarkers().hasAny() }) {
		return t
	}
	t = clone(t)
	for _, l := range slices.Backward(u.layers) {
		if at := below(t, l.depth); at != nil {
			l.allMarkers().Constrain(at)
			l.addEnum(at)
		}
	}
	comment.Constrain(t)
	t.Keywords.NormalizeMerging(t.Kinds)
	return t
}

// applyPatchTags lets the struct tags that strategic merge patch goes by overrule the markers that repeat them.
func applyPatchTags(f *schema.Field, declared *Field, comment Comment) {
	strategy, key := declared.tag.Get("patchStrategy"), declared.tag.Get("patchMergeKey")
	if strategy == "" && key == "" {
		return
	}
	f.Type = clone(f.Type)
	ks := &f.Type.Keywords
	if !f.Go.StatesListType {
		// They were implied by the markers.
		ks.Set(schema.ListType, "")
		ks.Set(schema.ListMapKeys, "")
	} else if listType, stated := comment.lookup(listTypeMarkers...); stated {
		ks.Set(schema.ListType, schema.Quote(firstWord(listType)))
	}
	if strategy != "" {
		ks.Set(schema.PatchStrategy, schema.Strategies(strategy))
	}
	if key != "" {
		ks.Set(schema.PatchMergeKey, schema.Quote(key))
	}
	ks.NormalizeMerging(f.Type.Kinds)
}

// below returns what a type holds so many lists and maps down, or nil.
func below(t *schema.Type, depth int) *schema.Type {
	for ; depth > 0 && t != nil; depth-- {
		t = cmp.Or(t.Items, t.Values)
	}
	return t
}

// clone copies all of a field's type that markers can change.
func clone(original *schema.Type) *schema.Type {
	if original == nil {
		return nil
	}
	t := *original
	t.Keywords, t.Cases = slices.Clone(t.Keywords), slices.Clone(t.Cases)
	t.Items, t.Values = clone(t.Items), clone(t.Values)
	for i, sub := range t.Cases {
		t.Cases[i].Type = clone(sub.Type)
	}
	return &t
}

// addEnum limits t to the named type's constants, if that is marked as an enum.
func (l layer) addEnum(t *schema.Type) {
	if !l.allMarkers().has("enum", "k8s:enum") {
		return
	}
	declare(t, schema.EnumMarker, schema.True)
	for _, c := range l.in.constants[l.Name] {
		if !c.comment.has("k8s:enumExclude") {
			t.Enum = append(t.Enum, schema.EnumValue{Value: c.value})
		}
		// A value that is excluded only while a gate is on, or off, is one that the field must then not equal.
		for marker := range c.comment.markers() {
			tag, err := codetags.Parse(withoutStage(marker))
			if err == nil && tag.ValueTag != nil && tag.ValueTag.Name == "k8s:enumExclude" {
				tag.ValueTag = &codetags.Tag{Name: string(schema.NotEqual), Value: c.value.Text()}
				applyTag(tag, t)
			}
		}
	}
}

// resolveDefault replaces the name of a constant by its value, where that is at hand.
func (p *Package) resolveDefault(f *schema.Field, u unwrapped) {
	name := f.Type.Keywords.Get(schema.DefaultName).Text()
	if name == "" {
		return
	}
	value := p.constant(name)
	if value == "" && len(u.layers) > 0 {
		value = u.layers[0].in.constant(name)
	}
	if value != "" {
		f.Type = clone(f.Type)
		f.Type.Keywords.Set(schema.DefaultName, "")
		f.Type.Keywords.Set(schema.Default, value)
	}
}
