package campaign

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// Some documents have their schema in a parameter or header, whose values travel as text.
const (
	textShare     = 15 // percent
	parameterName = "X-A"
)

var textLayouts = []string{"query", "query", "query, with commas", "plain header"}

func isText(layout any) bool { return slices.Contains(textLayouts, asString(layout)) }

func parameterOf(layout any, schema object) object {
	parameter := object{"name": parameterName, "in": "query", "required": true, "schema": schema}
	switch layout {
	case "plain header":
		parameter["in"] = "header"
	case "query, with commas":
		parameter["explode"] = false
	}
	return parameter
}

// parameter draws a scalar or a list of them.
func (g grammar) parameter() object {
	scalar := func() object {
		return g.typed(pick(g.dice, "string", "string", "integer", "integer", "number", "boolean"), 0)
	}
	s := scalar()
	if g.chance(15) {
		s = object{pick(g.dice, "anyOf", "oneOf"): list{s, scalar()}}
	}
	if g.chance(15) {
		s = g.addComponent(s)
	}
	if g.chance(30) {
		items := s
		s = g.typed("array", 0)
		s["items"] = items
	}
	return s
}

// A textual judges a parameter or header by kin-openapi's filter, which parses the text and validates the result.
type textual struct {
	*document
	parameter *openapi3.Parameter
	route     *routers.Route
	hasUnion  bool // of alternatives, or of types
}

func openParameter(doc object, d *document) (validator, error) {
	if !d.isParsable(d.body.schema, true) {
		return nil, errors.New("the filter cannot parse a text by this schema")
	}
	// The filter parses a response's header just as it does a request's.
	doc = clone(doc)
	at(doc, "paths", "/p", "post")["parameters"] = list{parameterOf(take(doc, layoutKey), d.body.schema)}
	loaded, err := openapi3.NewLoader().LoadFromData(printJSON(doc))
	if err != nil {
		return nil, err
	}
	return &textual{d, loaded.Paths.Value("/p").Post.Parameters[0].Value, &routers.Route{Spec: loaded}, union.MatchString(compact(doc))}, nil
}

var union = regexp.MustCompile(`"(anyOf|oneOf)"|"type":\[`)

// isParsable reports whether a schema says which scalar a text is, or which list of them. The filter lets
// any text pass where one does not.
func (d *document) isParsable(s object, mayBeList bool) bool {
	if has(s, "$ref") {
		return len(s) == 1 && d.isParsable(referenced(s, d.components), mayBeList)
	}
	if parts := slices.Concat(asList(s["allOf"]), alternativesOf(s)); len(parts) > 0 {
		return s["type"] != "array" && !slices.ContainsFunc(parts, func(part any) bool { return !d.isParsable(asObject(part), mayBeList) })
	}
	if s["type"] == "array" {
		return mayBeList && !has(s, "not") && !has(s, "prefixItems") && d.isParsable(at(s, "items"), false)
	}
	return !has(s, "not") && has(s, "type") && !slices.Contains([]string{"object", "array", "null"}, typeOf(s))
}

// check has the sender write a value that is valid for it, and reads that text.
func (t *textual) check(value any, from validator) error {
	sender := from.(*textual)
	request, ok := sender.request(value)
	if !ok || sender == t && t.validate(value) != nil {
		return errors.New("a client has no such value to send")
	}
	options := &openapi3filter.Options{
		SkipSettingDefaults:     true,
		SchemaValidationOptions: []openapi3.SchemaValidationOption{openapi3.WithStringFormatValidators(moreFormats())},
	}
	input := &openapi3filter.RequestValidationInput{Request: request, Route: t.route, Options: options}
	err := openapi3filter.ValidateParameter(context.Background(), input, t.parameter)
	// In a union the filter goes by the first or last type that parses, though another may be the valid one.
	// It also rounds long integers. So there a break counts only if the value itself is refused, or its text is another.
	own, _ := t.request(value)
	if err != nil && sender != t && own.URL.RawQuery == request.URL.RawQuery &&
		(t.hasUnion || nullOrLong.MatchString(compact(value))) && (t.matches(t.body, value) || t.matches(t.body, asStrings(value)) || !sender.matches(sender.body, value)) {
		return nil
	}
	return err
}

// asStrings returns a value as a server reads its text where the schema says string.
func asStrings(value any) any {
	switch value := value.(type) {
	case string:
		return value
	case list:
		texts := make(list, len(value))
		for i, item := range value {
			texts[i] = asStrings(item)
		}
		return texts
	}
	return compact(value)
}

// request reports false for a value that has no text of its own: null, an object, or an empty or nested list.
func (t *textual) request(value any) (*http.Request, bool) {
	items, isList := value.(list)
	if !isList {
		items = list{value}
	}
	var texts []string
	for _, item := range items {
		switch item := item.(type) {
		case nil, object, list:
			return nil, false
		case string:
			texts = append(texts, item)
		default:
			texts = append(texts, compact(item))
		}
	}
	request := &http.Request{URL: &url.URL{}, Header: http.Header{}}
	switch joined := strings.Join(texts, ","); {
	case t.parameter.In == openapi3.ParameterInHeader:
		request.Header.Set(parameterName, joined)
	case t.parameter.Explode != nil:
		request.URL.RawQuery = url.Values{parameterName: {joined}}.Encode()
	default:
		request.URL.RawQuery = url.Values{parameterName: texts}.Encode()
	}
	return request, len(texts) > 0
}
