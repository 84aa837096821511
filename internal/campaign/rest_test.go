package campaign

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

var restFormat = format{name: "rest", file: "openapi.json", draw: drawREST, edit: editREST, print: printREST, open: openREST}

// A document has one operation with one body, which printREST may move elsewhere.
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
	var body object
	if d.chance(textShare) {
		body, doc[layoutKey] = g.parameter(), pick(d, textLayouts...)
	} else {
		body, doc[layoutKey] = g.body(), pick(d, "body", "body", "body", "swagger", "swagger", "header")
	}
	content := object{"application/json": object{"schema": body}}
	operation := object{"requestBody": object{"required": true, "content": content}, "responses": object{"204": object{"description": "ok"}}}
	if d.chance(35) && !strings.HasPrefix(asString(doc[layoutKey]), "query") {
		operation = object{"responses": object{"200": object{"description": "ok", "content": content}}}
	}
	doc["paths"] = object{"/p": object{"post": operation}}
	return doc
}

// body draws a body, and the components that it uses.
func (g grammar) body() object {
	d := g.dice
	for range pick(d, 0, 0, 1, 2) {
		component := g.typed(pick(d, "object", "object", "string", "integer", "array"), 1)
		if self := g.addComponent(component); has(component, "properties") && d.chance(15) {
			at(component, "properties")["c"] = self
		}
	}
	body := g.typed(pick(d, "object", "object", "object", "object", "array", "any"), pick(d, 1, 1, 2))
	for _, name := range keys(g.components) {
		switch component := at(g.components, name); {
		case strings.Contains(compact(body), componentPrefix+name), has(at(component, "properties"), tagName):
		case typeOf(body) == typeOf(component) && d.chance(70):
			push(body, pick(d, "allOf", "allOf", "anyOf", "oneOf"), reference(name))
		case typeOf(body) == "object":
			ensure(body, "properties")[pick(d, fieldNames...)] = reference(name)
		default:
			body = object{"type": "object", "properties": object{"a": body, "b": reference(name)}}
		}
	}
	return body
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
	// The validator of 3.1 takes no notice of readOnly and writeOnly.
	if g.dialect == in30 && d.chance(4) && !strings.Contains(compact(doc), "Only") {
		upgrade(doc, restPlaces(g, doc))
		return "upgrade to 3.1"
	}
	if layout := asString(doc[layoutKey]); strings.HasPrefix(layout, "query") && d.chance(5) {
		doc[layoutKey] = pick(d, "query", "query, with commas")
		return "set explode"
	}
	return g.edit(restPlaces(g, doc))
}

// upgrade respells a document of OpenAPI 3.0 as converters do.
func upgrade(doc object, places []place) {
	doc["openapi"] = "3.1.0"
	for _, p := range places {
		s := p.schema
		if take(s, "nullable") == true && has(s, "type") {
			s["type"] = list{s["type"], "null"}
		}
		for bound, flag := range map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"} {
			if take(s, flag) == true && has(s, bound) {
				s[flag] = take(s, bound)
			}
		}
	}
}

// layoutKey says how a document is shown to apidelta. The validators get it with a body, in OpenAPI 3.
const layoutKey = "x-layout"

// printREST writes a document as Swagger 2.0 if that is its layout and it can be, or with its body as a parameter or header.
func printREST(doc object) []byte {
	doc = clone(doc)
	operation, path := at(doc, "paths", "/p", "post"), bodyPath(doc)
	body, response := at(doc, path...), at(operation, "responses", "200")
	switch layout := take(doc, layoutKey); {
	case body == nil:
	case isText(layout) && response != nil:
		delete(response, "content")
		response["headers"] = object{parameterName: object{"required": true, "schema": body}}
	case isText(layout):
		delete(operation, "requestBody")
		operation["parameters"] = list{parameterOf(layout, body)}
	case layout == "header" && response != nil:
		response["headers"] = object{"X-A": object{"content": take(response, "content")}}
	case layout == "header":
		operation["parameters"] = list{object{"name": "X-A", "in": "header", "content": asObject(take(operation, "requestBody"))["content"]}}
	case layout == "swagger" && doc["openapi"] == "3.0.3" && !beyondSwagger.MatchString(compact(doc)):
		doc["swagger"], doc["definitions"] = "2.0", at(doc, "components", "schemas")
		delete(doc, "openapi")
		delete(doc, "components")
		if response != nil {
			delete(response, "content")
			response["schema"] = body
		} else {
			delete(operation, "requestBody")
			operation["parameters"] = list{object{"name": "body", "in": "body", "required": true, "schema": body}}
		}
		return []byte(strings.NewReplacer(componentPrefix, "#/definitions/", `"nullable"`, `"x-nullable"`).Replace(string(printJSON(doc))))
	}
	return printJSON(doc)
}

var beyondSwagger = regexp.MustCompile(`"(anyOf|oneOf|not|writeOnly|discriminator)"`)

// A document judges bodies: in OpenAPI 3.0 by kin-openapi, and in 3.1 by jsonschema, with formats asserted.
type document struct {
	grammar
	body      located
	response  bool
	isSkipped bool // it has a not or a oneOf that kin-openapi may take for an empty schema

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

func openREST(doc object, _ []byte) (validator, error) {
	d, err := openDocument(doc)
	if err == nil && isText(doc[layoutKey]) {
		return openParameter(doc, d)
	}
	return d, err
}

func openDocument(doc object) (*document, error) {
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
	loaded, err := openapi3.NewLoader().LoadFromData(printJSON(withImpliedTags(doc)))
	if err != nil {
		return nil, err
	}
	if operation := loaded.Paths.Value("/p").Post; d.response {
		d.kin = operation.Responses.Value("200").Value.Content.Get("application/json").Schema.Value
	} else {
		d.kin = operation.RequestBody.Value.Content.Get("application/json").Schema.Value
	}
	d.isSkipped = strings.Contains(compact(doc), `"not"`) || hasEmptyOneOf(d.kin, map[*openapi3.Schema]bool{})
	return d, nil
}

// hasEmptyOneOf finds what kin-openapi lets every value pass, though each matches twice: oneOf: [{}, {}].
func hasEmptyOneOf(s *openapi3.Schema, seen map[*openapi3.Schema]bool) bool {
	if seen[s] {
		return false
	}
	seen[s] = true
	below := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.Properties)), openapi3.SchemaRefs{s.Items, s.AdditionalProperties.Schema})
	return len(s.OneOf) > 1 && s.IsEmpty() ||
		slices.ContainsFunc(below, func(ref *openapi3.SchemaRef) bool { return ref != nil && hasEmptyOneOf(ref.Value, seen) })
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
		case has(s, "discriminator") && !isSoundDiscriminator(s):
			return errors.New("a discriminator needs a union of references, and maps only to those")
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
// JSON Schema has no discriminator to pick an alternative, so where there is one, a value may match several.
func (d *document) newCompiler(doc object) *jsonschema.Compiler {
	for _, p := range restPlaces(restGrammar(dice{}, doc), doc) {
		if s := p.schema; has(s, "discriminator") && has(s, "oneOf") {
			s["anyOf"] = take(s, "oneOf")
		}
	}
	compiler := assertingFormats()
	compiler.DefaultDraft(jsonschema.Draft2020)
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
	// It skips an empty not or oneOf, rounds long integers, checks int32 only next to a type,
	// and reads some formats unlike the judge of 3.1.
	// So such a break counts only if the specification's reading has it too.
	mayDisagree := d.dialect != sender.dialect || d.kin != nil && (d.isSkipped || sender.isSkipped || nullOrLong.MatchString(compact(value)))
	if mayDisagree && (!sender.matches(sender.body, value) || d.matches(d.body, value)) {
		return nil
	}
	switch sender.excuse(value, []located{sender.body}, d, []located{d.body}) {
	case neverSent:
		return nil
	case byWarning:
		return fmt.Errorf("%w: %w", errNeedsWarning, err)
	}
	return err
}

var nullOrLong = regexp.MustCompile(`null|\d{10}`)

func (d *document) validate(value any) error {
	if d.kin == nil {
		return d.compiled.Validate(value)
	}
	direction := openapi3.VisitAsRequest()
	if d.response {
		direction = openapi3.VisitAsResponse()
	}
	return d.kin.VisitJSON(value, direction, openapi3.WithStringFormatValidators(moreFormats()), openapi3.SetSchemaErrorMessageCustomizer(reasonOnly))
}

// assertingFormats returns a compiler that knows byte and int32, and holds URIs to RFC 3986. Its own check is Go's parser of URLs,
// which lets spaces and accents through.
func assertingFormats() *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for _, name := range []string{"uri", "uri-reference"} {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(value any) error {
			text, isText := value.(string)
			parsed, err := url.Parse(text)
			if isText && (err != nil || notInURI.MatchString(text) || name == "uri" && !parsed.IsAbs()) {
				return errors.New("it is not valid in RFC 3986")
			}
			return nil
		}})
	}
	compiler.RegisterFormat(&jsonschema.Format{Name: "byte", Validate: func(value any) error {
		if text, isText := value.(string); isText {
			return openapi3.SchemaStringFormats["byte"].Validate(text)
		}
		return nil
	}})
	compiler.RegisterFormat(&jsonschema.Format{Name: "int32", Validate: func(value any) error {
		if n, isInteger := value.(int64); isInteger && (n < math.MinInt32 || n > math.MaxInt32) {
			return errors.New("it is out of range")
		}
		return nil
	}})
	return compiler
}

var notInURI = regexp.MustCompile(`[^!-~]|[<>"\\]`)

// moreFormats has the formats that kin-openapi leaves to its user.
var moreFormats = sync.OnceValue(func() map[string]openapi3.StringFormatValidator {
	checks := map[string]openapi3.StringFormatValidator{}
	compiler := assertingFormats()
	for _, name := range []string{"uuid", "ipv4", "ipv6", "uri", "uri-reference", "email", "hostname"} {
		must(compiler.AddResource("mem:///"+name, object{"format": name}))
		compiled := compiler.MustCompile("mem:///" + name)
		checks[name] = openapi3.NewCallbackValidator(func(text string) error { return compiled.Validate(text) })
	}
	return checks
})

func reasonOnly(err *openapi3.SchemaError) string {
	return "at /" + strings.Join(err.JSONPointer(), "/") + ": " + err.SchemaField + ": " + err.Reason
}

func (d *document) matches(l located, value any) bool {
	compiled, err := d.compiler().Compile(l.pointer)
	return err == nil && compiled.Validate(value) == nil
}
