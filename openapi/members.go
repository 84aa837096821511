package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

const bodyName = "requestBody"

// readMembers reads an operation's parameters, its path's too, its body and its responses.
func (b *builder) readMembers(op *schema.Operation, at route, own target) {
	_, op.Placeholders = splitPath(at.path)
	var form *document.Node
	op.Members = make([]*schema.Member, 0, at.items[0].node.Get("parameters").Len()+own.node.Get("parameters").Len()+4)
	for _, holder := range append(slices.Clip(at.items), own) {
		list := holder.node.Get("parameters")
		if !b.expect(holder.in, list, document.List) {
			continue
		}
		for entry := range list.Each {
			in, n := b.follow(holder.in, entry)
			if !b.expect(in, n, document.Map) {
				continue
			}
			switch n.Get("in").String() {
			case "body":
				body := b.payload(in, n, b.mediaTypes(own.node, "consumes"))
				putMember(op, asBody(body, n.Get("required").True()))
			case "formData":
				form = withFormField(form, n)
			case "path":
				parameter := b.parameter(in, n)
				if i := slices.Index(op.Placeholders, n.Get("name").String()); i >= 0 {
					parameter.Key = "path." + strconv.Itoa(i)
				}
				putMember(op, parameter)
			default:
				putMember(op, b.parameter(in, n))
			}
		}
	}
	if form != nil {
		media := b.mediaTypes(own.node, "consumes")
		if !slices.Contains(media, "multipart/form-data") {
			media = []string{urlEncoded}
		}
		required := slices.ContainsFunc(form.Get("schema", "properties").Items,
			func(n document.Node) bool { return n.Get("required").True() })
		putMember(op, asBody(b.payload(own.in, form, media), required))
	}
	if in, n := b.follow(own.in, own.node.Get("requestBody")); b.expect(in, n, document.Map) {
		putMember(op, asBody(b.payload(in, n, nil), n.Get("required").True()))
	}
	b.readResponses(op, own)
}

// putMember adds a member. An operation's parameter replaces that of its path.
func putMember(op *schema.Operation, m *schema.Member) {
	if i := slices.IndexFunc(op.Members, func(other *schema.Member) bool { return other.Key == m.Key }); i >= 0 {
		op.Members[i] = m
	} else {
		op.Members = append(op.Members, m)
	}
}

func asBody(m *schema.Member, required bool) *schema.Member {
	m.Role, m.Key, m.Name, m.Required = schema.RequestBody, bodyName, bodyName, required
	return m
}

// withFormField gathers Swagger's form parameters into the body that OpenAPI 3 would declare.
func withFormField(form, parameter *document.Node) *document.Node {
	if form == nil {
		line := parameter.Line
		form = &document.Node{Kind: document.Map, Line: line, Items: []document.Node{{Key: "schema", Kind: document.Map, Line: line, Items: []document.Node{
			{Key: "type", Kind: document.String, Text: "object"},
			{Key: "properties", Kind: document.Map},
		}}}}
	}
	field := inlineSchema(parameter, nil)
	field.Key = parameter.Get("name").String()
	if parameter.Get("type").String() == "array" {
		written := swaggerStyle(parameter.Get("collectionFormat").String(), "form").spell(schema.Array, "form")
		if written != "" {
			style := document.Node{Key: string(schema.Style), Kind: document.String, Text: written.Text()}
			field.Items = append(field.Items, style)
		}
	}
	properties := form.Get("schema", "properties")
	properties.Items = append(slices.DeleteFunc(properties.Items, func(n document.Node) bool { return n.Key == field.Key }), field)
	return form
}

// inlineSchema returns the schema that Swagger mixes into a parameter or header. Its keywords are appended to items.
func inlineSchema(n *document.Node, items []document.Node) document.Node {
	for item := range n.Each {
		if item.Key != "name" && item.Key != "in" && item.Key != "collectionFormat" && item.Key != "allowEmptyValue" {
			items = append(items, *item)
		}
	}
	return document.Node{Kind: document.Map, Line: n.Line, Items: items}
}

// describedElsewhere are the headers for which OpenAPI 3 ignores a parameter.
var describedElsewhere = []string{"accept", "content-type", "authorization"}

func (b *builder) parameter(in *origin, n *document.Node) *schema.Member {
	if known := b.parameters[n]; known != nil {
		return known
	}
	place, name := n.Get("in").String(), n.Get("name").String()
	if place == "" || name == "" {
		b.fail(in.pos(n).Errorf("a parameter needs `name` and `in`"))
	}
	m := b.value(in, n, place)
	m.Role, m.Name = schema.Parameter, place+"."+name
	switch place {
	case "header":
		m.Key = strings.ToLower(m.Name)
		m.Ignored = b.dialect != swagger2 && slices.Contains(describedElsewhere, strings.ToLower(name))
	case "querystring":
		m.Name, m.Key = place, place
	default:
		m.Key = m.Name
	}
	m.Required = m.Required || place == "path"
	// Only those with a name of their own are referred to again. A path gives each of its own a key.
	if n.Key != "" && place != "path" {
		b.parameters[n] = m
	}
	return m
}

// value reads what parameters and headers have in common.
func (b *builder) value(in *origin, n *document.Node, place string) *schema.Member {
	var m *schema.Member
	if n.Get("schema") != nil || n.Get("content") != nil || b.dialect != swagger2 {
		m = b.payload(in, n, []string{""})
	} else {
		b.mixed = inlineSchema(n, b.mixed.Items[:0])
		b.mixed.Items = slices.DeleteFunc(b.mixed.Items, func(item document.Node) bool { return item.Key == "x-sunset" })
		inline := &b.mixed
		if b.api.Family == schema.REST {
			inline, b.mixed = new(b.mixed), document.Node{} // its type keeps it
		}
		m = &schema.Member{Pos: in.pos(n), Content: []schema.Content{{Type: b.readType(in, inline)}}}
	}
	if len(m.Content) == 0 {
		m.Content = []schema.Content{{Type: &schema.Type{Pos: m.Pos}}}
	}
	t := m.Content[0].Type
	t.Description = cmp.Or(n.Get("description").String(), t.Description)
	m.Required = n.Get("required").True()
	if !b.api.Family.Generated() {
		m.Keywords.Flag(schema.Deprecated, n.Get("deprecated").True())
		m.Keywords.Flag("allowEmptyValue", n.Get("allowEmptyValue").True())
		readLifecycle(&m.Keywords, n.Get("x-sunset"), statedStability(n))
		b.afterTypes = append(b.afterTypes, func() { b.normalizeStyle(m, n, place) })
	}
	return m
}

func (b *builder) readResponses(op *schema.Operation, own target) {
	listIn, list := b.follow(own.in, own.node.Get("responses"))
	if !b.expect(listIn, list, document.Map) {
		return
	}
	var media []string
	if b.dialect == swagger2 {
		media = b.mediaTypes(own.node, "produces")
	}
	for entry := range list.Each {
		if strings.HasPrefix(entry.Key, "x-") {
			continue
		}
		in, n := b.follow(listIn, entry)
		if n == nil {
			continue
		}
		m := b.payload(in, n, media)
		m.Role, m.Status = schema.Response, strings.ReplaceAll(entry.Key, "x", "X")
		m.Name = "responses." + m.Status
		m.Key = m.Name
		op.Members = append(op.Members, m)
		in, headers := b.follow(in, n.Get("headers"))
		for entry := range headers.Each {
			if in, n := b.follow(in, entry); b.expect(in, n, document.Map) {
				header := b.value(in, n, "header")
				header.Role, header.Status, header.Name = schema.ResponseHeader, m.Status, m.Name+".headers."+entry.Key
				header.Key = strings.ToLower(header.Name)
				header.Ignored = b.dialect != swagger2 && strings.EqualFold(entry.Key, "content-type")
				op.Members = append(op.Members, header)
			}
		}
	}
}
