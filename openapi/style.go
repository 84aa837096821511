package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// style is how a value is written into a URL, header, cookie or form.
type style struct {
	name    string
	explode bool // each item or property has a key of its own
}

func usualStyle(place string) string {
	if place == "query" || place == "cookie" {
		return "form"
	}
	return "simple"
}

// readStyle reads the style of a parameter, header or encoding.
func (b *builder) readStyle(n *document.Node, usual string) style {
	if b.dialect == swagger2 {
		return swaggerStyle(n.Get("collectionFormat").String(), usual)
	}
	name := cmp.Or(n.Get("style").String(), usual)
	if explode := n.Get("explode"); explode != nil {
		return style{name, explode.True()}
	}
	return style{name, name == "form" || name == "cookie"}
}

var delimitedStyles = map[string]string{"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}

func swaggerStyle(collectionFormat, usual string) style {
	return style{cmp.Or(delimitedStyles[collectionFormat], usual), collectionFormat == "multi"}
}

// effective returns the plainest style that writes values of these kinds just as s does.
func (s style) effective(kinds schema.Kinds, usual string) style {
	delimited := strings.HasSuffix(s.name, "Delimited")
	switch {
	case !kinds.Overlaps(schema.Array|schema.Object) && (s.name == "label" || s.name == "matrix"):
		return style{s.name, false}
	case !kinds.Overlaps(schema.Array | schema.Object), delimited && s.explode:
		return style{usual, usual == "form"}
	case s.name == "deepObject", s.name == "simple" && !kinds.Overlaps(schema.Object):
		return style{s.name, false}
	case s.name == "cookie" && !s.explode:
		return style{"form", false}
	}
	return s
}

// spell returns the value of the Style keyword, which is empty for the usual style.
func (s style) spell(kinds schema.Kinds, usual string) schema.Value {
	s = s.effective(kinds, usual)
	switch {
	case s.explode != (s.name == "form" || s.name == "cookie"):
		return schema.Quote(s.name + ", explode " + strconv.FormatBool(s.explode))
	case s.name != usual:
		return schema.Quote(s.name)
	}
	return ""
}

// kindsOf returns the kinds that a type allows, through its references and alternatives.
func (b *builder) kindsOf(t *schema.Type) schema.Kinds {
	t = b.api.Resolve(t)
	if t.Kinds != schema.Any || len(t.Variants) == 0 {
		return t.Kinds
	}
	var kinds schema.Kinds
	for _, variant := range t.Variants {
		kinds |= b.api.Resolve(variant).Kinds.Allowed()
	}
	return kinds
}

// normalizeStyle says how a parameter or header is written. That depends on its type, so it waits
// until every definition is read.
func (b *builder) normalizeStyle(m *schema.Member, n *document.Node, place string) {
	content := m.Content[0]
	if place == "querystring" && content.Media == urlEncoded {
		m.Spread = b.spread(m, "query.", "")
	}
	if content.Media != "" {
		return
	}
	usual, kinds := usualStyle(place), b.kindsOf(content.Type)
	stated := b.readStyle(n, usual)
	m.Keywords.Set(schema.Style, stated.spell(kinds, usual))
	m.OnlySeparates = kinds == schema.Array && stated.effective(schema.String, usual).name == usual
	// An exploded object is sent under the names of its properties.
	if stated.name == "matrix" && (!stated.explode || kinds != schema.Object) {
		m.Keywords.Set(schema.MatrixName, n.Get("name").Value())
	}
	// Only this style leaves a cookie's value unescaped.
	m.Keywords.Flag("allowReserved", n.Get("allowReserved").True() || stated.name == "cookie")
	switch written := stated.effective(kinds, usual); {
	case written.name == "deepObject":
		m.Spread = b.spread(m, m.Name+"[", "]")
	case written.explode && usual == "form":
		m.Spread = b.spread(m, place+".", "")
	}
}

// spread returns a member for each property of an object whose properties are sent as keys of
// their own. It returns nil where those members could not say all that the object does.
func (b *builder) spread(m *schema.Member, prefix, suffix string) []*schema.Member {
	object := b.api.Resolve(m.Content[0].Type)
	tiesKeys := slices.ContainsFunc([]schema.Keyword{schema.MinProperties, schema.MaxProperties, schema.DependentRequired}, object.Keywords.Has)
	if tiesKeys || object.Values != nil || len(object.Variants)+len(object.Parts)+len(object.Enum) > 0 {
		return nil
	}
	var members []*schema.Member
	for _, f := range object.Fields {
		name, value := prefix+f.Name+suffix, *f.Type
		key := &schema.Member{
			Role: schema.Parameter, Key: name, Name: name, Pos: value.Pos,
			Required: m.Required && f.Presence == schema.Required,
			Content:  []schema.Content{{Type: &value}},
		}
		key.Keywords.Set(schema.Style, value.Keywords.Get(schema.Style))
		value.Keywords = slices.Clone(value.Keywords)
		value.Keywords.Set(schema.Style, "")
		if !m.Required {
			key.Keywords.Set(schema.DependentRequired, companionsOf(f, object))
		}
		members = append(members, key)
	}
	return members
}

// companionsOf says which properties must be sent along with one of an optional object.
func companionsOf(f *schema.Field, object *schema.Type) schema.Value {
	var needs []string
	for _, other := range object.Fields {
		if other != f && other.Presence == schema.Required {
			needs = append(needs, schema.Dependent(f.Name, other.Name))
		}
	}
	return schema.SetOf(needs)
}
