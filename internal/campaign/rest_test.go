package campaign

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

var restFormat = format{name: "rest", file: "openapi.json", draw: drawREST, edit: editREST, print: printJSON, open: openREST}

// A document has one operation with one body. Parameters are left out: their schemas are the same, and their styles are no matter of validation.
var (
	requestPath  = []string{"paths", "/p", "post", "requestBody", "content", "application/json", "schema"}
	responsePath = []string{"paths", "/p", "post", "responses", "200", "content", "application/json", "schema"}
)

func drawREST(d dice) object {
	doc := object{
		"openapi":    pick(d, "3.0.3", "3.1.0", "3.1.0"),
		"info":       object{"title": "t", "version": "1"},
		"components": object{"schemas": object{}},
	}
	g := restGrammar(d, doc)
	for range pick(d, 0, 0, 1, 2) {
		component := g.typed(pick(d, "object", "object", "string", "integer", "array"), 1)
		if self := g.addComponent(component); has(component, "properties") && d.chance(15) {
			at(component, "properties")["c"] = self
		}
	}
	body := g.typed(pick(d, "object", "object", "object", "object", "array", "any"), pick(d, 1, 1, 2))
	for _, name := range keys(g.components) {
		switch component := at(g.components, name); {
		case strings.Contains(compact(body), componentPrefix+name):
		case typeOf(body) == typeOf(component) && d.chance(70):
			push(body, pick(d, "allOf", "allOf", "anyOf", "oneOf"), reference(name))
		case typeOf(body) == "object":
			ensure(body, "properties")[pick(d, fieldNames...)] = reference(name)
		default:
			body = object{"type": "object", "properties": object{"a": body, "b": reference(name)}}
		}
	}
	content := object{"application/json": object{"schema": body}}
	operation := object{"requestBody": object{"required": true, "content": content}, "responses": object{"204": object{"description": "ok"}}}
	if d.chance(35) {
		operation = object{"responses": object{"200": object{"description": "ok", "content": content}}}
	}
	doc["paths"] = object{"/p": object{"post": operation}}
	return doc
}

func restGrammar(d dice, doc object) grammar {
	g := grammar{dice: d, dialect: in31, components: at(doc, "components", "schemas")}
	if doc["openapi"] == "3.0.3" {
		g.dialect = in30
	}
	return g
}

func bodyPath(doc object) []string {
	if at(doc, responsePath...) != nil {
		return responsePath
	}
	return requestPath
}

// restPlaces lists all schemas of a document.
func restPlaces(g grammar, doc object) []place {
	body := at(doc, bodyPath(doc)...)
	places := g.places(place{schema: body, shape: body, depth: 2})
	for _, name := range keys(g.components) {
		places = append(places, g.places(place{schema: at(g.components, name), shape: at(g.components, name), depth: 1})...)
	}
	return places
}

func editREST(d dice, doc object) string {
	g := restGrammar(d, doc)
	return g.edit(restPlaces(g, doc))
}

// A document judges bodies: in OpenAPI 3.0 by kin-openapi, and in 3.1 by jsonschema, with formats asserted.
type document struct {
	grammar
	body     located
	response bool

	kin      *openapi3.Schema // nil in 3.1
	compiler func() *jsonschema.Compiler
	compiled *jsonschema.Schema // nil in 3.0
}

// located is a schema with its JSON pointer.
type located struct {
	schema  object
	pointer string
}

func (l located) at(steps ...string) located {
	var tree any = l.schema
	for _, step := range steps {
		if i, err := strconv.Atoi(step); err == nil && asList(tree) != nil {
			tree = asList(tree)[i]
		} else {
			tree = asObject(tree)[step]
		}
		l.pointer += "/" + url.PathEscape(strings.ReplaceAll(step, "/", "~1"))
	}
	return located{asObject(tree), l.pointer}
}

const documentURL = "mem:///openapi.json"

func openREST(doc object, text []byte) (validator, error) {
	path := bodyPath(doc)
	d := &document{grammar: restGrammar(dice{}, doc), body: located{doc, documentURL + "#"}.at(path...), response: slices.Equal(path, responsePath)}
	if err := d.checkForm(doc); err != nil {
		return nil, err
	}
	d.compiler = sync.OnceValue(func() *jsonschema.Compiler { return d.newCompiler(clone(doc)) })
	if d.dialect == in31 {
		var err error
		d.compiled, err = d.compiler().Compile(d.body.pointer)
		return d, err
	}
	loaded, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	if operation := loaded.Paths.Value("/p").Post; d.response {
		d.kin = operation.Responses.Value("200").Value.Content.Get("application/json").Schema.Value
	} else {
		d.kin = operation.RequestBody.Value.Content.Get("application/json").Schema.Value
	}
	return d, nil
}

// checkForm refuses what is no valid document, and what a validator would never finish.
func (d *document) checkForm(doc object) error {
	if d.body.schema == nil || !has(doc, "openapi") || len(at(doc, "info")) < 2 {
		return errors.New("the document is not whole")
	}
	for _, p := range restPlaces(d.grammar, doc) {
		s := p.schema
		_, err := regexp.Compile(asString(s["pattern"]))
		switch {
		case err != nil:
			return err
		case d.leadsToItself(s, len(d.components)):
			return errors.New("a schema is a part of itself")
		case has(s, "$ref") && referenced(s, d.components) == nil:
			return errors.New("a reference leads nowhere")
		case d.dialect == in31:
		case s["type"] == "array" && !has(s, "items"), s["readOnly"] == true && s["writeOnly"] == true,
			has(s, "exclusiveMinimum") && !has(s, "minimum"), has(s, "exclusiveMaximum") && !has(s, "maximum"):
			return errors.New("OpenAPI 3.0 does not allow these keywords together")
		}
	}
	return nil
}

func (d *document) leadsToItself(s object, refsLeft int) bool {
	if has(s, "$ref") && (refsLeft == 0 || d.leadsToItself(referenced(s, d.components), refsLeft-1)) {
		return true
	}
	return slices.ContainsFunc(subschemas(located{schema: s}), func(part subschema) bool { return d.leadsToItself(part.schema, refsLeft) })
}

// newCompiler reads 3.0 as the draft that it extends, with nullable as its 3.0.3 edition defines it.
func (d *document) newCompiler(doc object) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat()
	if d.dialect == in30 {
		compiler.DefaultDraft(jsonschema.Draft4)
		for _, p := range restPlaces(restGrammar(dice{}, doc), doc) {
			if p.schema["nullable"] == true && has(p.schema, "type") {
				p.schema["type"] = list{p.schema["type"], "null"}
			}
		}
	}
	must(compiler.AddResource(documentURL, doc))
	return compiler
}

func (d *document) isResponse() bool { return d.response }

func (d *document) sample(p *pool) any {
	return sampler{pool: p, components: d.components}.value(d.body.schema, 4)
}

func (d *document) check(value any, from validator) error {
	err := d.validate(value)
	sender := from.(*document)
	if err == nil || sender == d {
		return err
	}
	// kin-openapi has its own ideas of null: an empty schema refuses it, and a nullable one skips its allOf.
	// So such a break counts only if the specification's reading has it too.
	if d.kin != nil && strings.Contains(compact(value), "null") && (!sender.matches(sender.body, value) || d.matches(d.body, value)) {
		return nil
	}
	if sender.isNeverSent(value, []located{sender.body}, d, []located{d.body}) {
		return nil
	}
	return err
}

func (d *document) validate(value any) error {
	switch {
	case d.kin == nil:
		return d.compiled.Validate(value)
	case d.response:
		return d.kin.VisitJSON(value, openapi3.VisitAsResponse(), openapi3.SetSchemaErrorMessageCustomizer(reasonOnly))
	}
	return d.kin.VisitJSON(value, openapi3.VisitAsRequest(), openapi3.SetSchemaErrorMessageCustomizer(reasonOnly))
}

func reasonOnly(err *openapi3.SchemaError) string {
	return "at /" + strings.Join(err.JSONPointer(), "/") + ": " + err.SchemaField + ": " + err.Reason
}

func (d *document) matches(l located, value any) bool {
	compiled, err := d.compiler().Compile(l.pointer)
	return err == nil && compiled.Validate(value) == nil
}
