package openapi

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// written implements schema.Written. It is read after the model is, which has checked the document and
// resolved its references. So it changes nothing, and meets no fault.
type written struct {
	b  *builder
	in *origin // what its references start from
	n  *document.Node
}

func (b *builder) writtenAt(in *origin, n *document.Node) written {
	return written{b, b.scopeOf(in, n), n}
}

func (w written) below(n *document.Node) written { return w.b.writtenAt(w.in, n) }

// target returns what a reference leads to. It reports false where that is not at hand.
func (w written) target(ref *document.Node) (written, bool) {
	to := w.in.known[ref.Text]
	return w.b.writtenAt(to.in, to.node), to.node != nil && !to.dangling
}

// list returns a keyword's list, which a document may share by a reference.
func (w written) list(n *document.Node) *document.Node {
	for ok := true; ok && n.Get("$ref") != nil; n = w.n {
		w, ok = w.target(n.Get("$ref"))
	}
	return n
}

func (w written) SameText(other schema.Written) (targets [][2]schema.Written, same bool) {
	twin, ok := other.(written)
	if !ok || (w.b.dialect >= openAPI31) != (twin.b.dialect >= openAPI31) {
		return nil, false
	}
	same = w.sameText(twin, &targets)
	return targets, same
}

func (w written) sameText(other written, targets *[][2]schema.Written) bool {
	if w.n.Kind != other.n.Kind || w.n.Text != other.n.Text || len(w.n.Items) != len(other.n.Items) {
		return false
	}
	for i := range w.n.Items {
		a, b := &w.n.Items[i], &other.n.Items[i]
		if a.Key != b.Key || !w.below(a).sameText(other.below(b), targets) {
			return false
		}
		if a.Kind != document.String || a.Key != "$ref" && a.Key != "$dynamicRef" {
			continue
		}
		from, hasFrom := w.target(a)
		to, hasTo := other.target(b)
		// Only the keyword that holds this node knows how to read a target that is no schema.
		if hasFrom != hasTo || slices.Contains([]string{"properties", "enum", "required"}, w.n.Key) {
			return false
		}
		if hasFrom {
			*targets = append(*targets, [2]schema.Written{from, to})
		}
	}
	return true
}

// meantWithRef are the keywords that authors mean next to a $ref, though validators ignore all there before 3.1.
var meantWithRef = []string{"readOnly", "writeOnly", "nullable", "x-nullable"}

// literal is a schema that is being read.
type literal struct {
	schema.Literal
	written
}

func (w written) Literal() schema.Literal {
	l := literal{written: w}
	if w.n.Kind == document.Bool {
		l.Keywords.Flag(schema.Never, !w.n.True())
	}
	if w.n.Kind != document.Map {
		return l.Literal
	}
	onlyRefers := w.b.dialect < openAPI31 && w.n.Get("$ref") != nil
	if values := w.n.Get("enum"); w.b.dialect >= openAPI31 && values.Is(document.List) && values.Len() == 0 {
		l.Keywords.Flag(schema.Never, true) // earlier versions forbid that, and their validators take it for no enum
		return l.Literal
	}
	for n := range w.n.Each {
		isRead := !onlyRefers || n.Key == "$ref" || slices.Contains(meantWithRef, n.Key)
		if isRead && (n.Kind != document.Null || n.Key == "const" || n.Key == "type") && !l.readSubschemas(n) {
			l.readKeyword(n)
		}
	}
	slices.SortStableFunc(l.Subschemas, func(a, b schema.LiteralSchema) int {
		return cmp.Or(cmp.Compare(a.Keyword, b.Keyword), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return l.Literal
}

func (l *literal) add(keyword schema.Keyword, name string, sub written) {
	l.Subschemas = append(l.Subschemas, schema.LiteralSchema{Keyword: keyword, Name: name, Written: sub})
}

func (l *literal) addEach(keyword schema.Keyword, n *document.Node) {
	for i := range n.Items {
		name := n.Items[i].Key
		if n.Kind == document.List {
			name = strconv.Itoa(i)
		}
		l.add(keyword, name, l.below(&n.Items[i]))
	}
}

// readSubschemas reads a keyword that holds schemas, and reports whether n was one.
func (l *literal) readSubschemas(n *document.Node) bool {
	switch keyword := schema.Keyword(n.Key); keyword {
	case schema.Reference, "$dynamicRef":
		if to, ok := l.target(n); ok {
			l.add(schema.Reference, n.Text, to)
		} else {
			l.Keywords.Set(schema.Unknown, n.Value())
		}
	case schema.Properties:
		l.readProperties(n)
	case schema.Items:
		if n.Kind == document.List {
			l.addEach(schema.PrefixItems, n)
		} else {
			l.add(keyword, "", l.below(n))
		}
	case "dependencies":
		l.readDependencies(n)
	case "additionalItems":
		if l.n.Get("items").Is(document.List) {
			l.add(schema.Items, "", l.below(n))
		}
	case schema.Also, schema.AnyOf, schema.OneOf, schema.PrefixItems, schema.PatternProperties, schema.DependentSchemas:
		l.addEach(keyword, n)
		if keyword == schema.OneOf && n.Len() == 0 { // generators write this for values that they do not list
			l.Keywords.Set(schema.Unknown, n.Value())
		}
	case schema.AdditionalProperties, schema.Not, schema.If, schema.Then, schema.Else, schema.Contains,
		schema.PropertyNames, schema.UnevaluatedItems, schema.UnevaluatedProperties:
		l.add(keyword, "", l.below(n))
	default:
		return false
	}
	return true
}

func (l *literal) readProperties(n *document.Node) {
	var required []string
	for property := range n.Each {
		if property.Key != "$ref" || property.Kind != document.String {
			l.add(schema.Properties, property.Key, l.below(property))
		} else if to, ok := l.target(property); ok {
			l.add(schema.Reference, property.Text, written{l.b, to.in, l.b.wrappers[to.n]})
		} else {
			l.Keywords.Set(schema.Unknown, property.Value())
		}
		if flag := property.Get("required"); flag.Is(document.Bool) && flag.True() {
			required = append(required, property.Key)
		}
	}
	l.require(required)
}

// readDependencies reads what drafts before 2019-09 have for both dependentRequired and dependentSchemas.
func (l *literal) readDependencies(n *document.Node) {
	lists := map[string]schema.Value{}
	for entry := range n.Each {
		if entry.Kind == document.List {
			lists[entry.Key] = entry.Value()
		} else {
			l.add(schema.DependentSchemas, entry.Key, l.below(entry))
		}
	}
	if len(lists) > 0 && l.n.Get(string(schema.DependentRequired)) == nil {
		l.Keywords.Set(schema.DependentRequired, schema.ObjectOf(lists))
	}
}

func (l *literal) require(names []string) {
	for _, name := range l.Keywords.Get(schema.RequiredSet).Items() {
		names = append(names, name.Text())
	}
	l.Keywords.Set(schema.RequiredSet, schema.SetOf(names))
}

func (l *literal) readKeyword(n *document.Node) {
	switch keyword := schema.Keyword(n.Key); keyword {
	case schema.TypeKeyword:
		l.readType(n)
	case schema.RequiredSet:
		l.require(l.list(n).Strings())
	case schema.EnumKeyword:
		if listed := l.list(n); listed.Len() > 0 && !isOpenEnum(l.n) {
			values := listed.Value().Items()
			slices.Sort(values)
			l.Keywords.Set(keyword, schema.ListOf(slices.Compact(values)))
		}
	case schema.Const, schema.DependentRequired:
		l.Keywords.Set(keyword, n.Value())
	case schema.Nullable, "x-nullable":
		switch {
		case l.b.dialect < openAPI31 && l.n.Get("$ref") != nil:
			keyword = schema.NullUnenforced
		case l.b.dialect >= openAPI31 && n.Key == "nullable":
			keyword = schema.MeantNull
		default:
			keyword = schema.Nullable
		}
		l.Keywords.Flag(keyword, n.True() || l.Keywords.Has(keyword))
	case schema.UniqueItems, schema.ReadOnly, schema.WriteOnly:
		l.Keywords.Flag(keyword, n.True())
	case schema.Discriminator:
		l.Keywords.Flag(keyword, true)
	case schema.Format, schema.Pattern:
		if n.Text != "" {
			l.Keywords.Set(keyword, schema.Quote(n.Text))
		}
	case schema.ContentEncoding:
		if n.Text == "base64" {
			l.Keywords.Set(schema.Format, schema.Quote("byte"))
		}
	case schema.Minimum, schema.Maximum, schema.ExclusiveMinimum, schema.ExclusiveMaximum, schema.MultipleOf,
		schema.MinLength, schema.MaxLength, schema.MinItems, schema.MaxItems, schema.MinProperties, schema.MaxProperties,
		schema.MinContains, schema.MaxContains:
		// Before 3.1, a flag beside a bound makes it exclusive.
		if exclusive := exclusiveBounds[keyword]; exclusive != "" && l.n.Get(string(exclusive)).True() {
			keyword = exclusive
		}
		if number, ok := schema.NumberOf(n.Text); ok {
			l.Keywords.Set(keyword, number)
		}
	}
}

var exclusiveBounds = map[schema.Keyword]schema.Keyword{
	schema.Minimum: schema.ExclusiveMinimum, schema.Maximum: schema.ExclusiveMaximum,
}

func (l *literal) readType(n *document.Node) {
	var names []string
	if l.n.Get("format").String() == "int-or-string" || l.n.Get("x-kubernetes-int-or-string").True() {
		names = []string{"integer", "string"}
	}
	for _, name := range typeNames(n) {
		switch _, known := schema.KindsNamed(name.Text); {
		case known:
			names = append(names, name.Text)
		case name.Text == "null" || name.Kind == document.Null:
			names = append(names, "null")
		case name.Text == "file":
			names = append(names, "string")
		case name.Text != "":
			l.Keywords.Set(schema.Unknown, n.Value())
			return
		}
	}
	l.Keywords.Set(schema.TypeKeyword, schema.SetOf(names))
}
