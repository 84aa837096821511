package format

import (
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	hostLabel = `[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?`
	octet     = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	timeOfDay = `\d\d:\d\d:\d\d(\.\d+)?([Zz]|[-+]\d\d:\d\d)$`
	plainDate = `^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])`
	plainHost = `([a-z]{1,60}\.){0,2}[a-z]{1,60}$`
	scheme    = `^[a-zA-Z][-+.a-zA-Z0-9]*:`
)

// standard has the formats of JSON Schema and OpenAPI, which are stricter than those of Kubernetes, and ip.
var standard = map[string]Text{
	"byte":                  {Sample: "YQ=="},
	"date":                  texts["date"],
	"date-time":             {Sample: "2020-01-01T00:00:00Z", Pattern: `^\d{4}-\d\d-\d\d[Tt]` + timeOfDay},
	"duration":              {Sample: "PT1S", Pattern: `^P[0-9YMWDTHS]+$`},
	"email":                 {Sample: "a@example.com", Pattern: `@`, Wider: []string{"idn-email"}},
	"hostname":              {Sample: "example.com", Pattern: `^` + hostLabel + `(\.` + hostLabel + `)*\.?$`, Wider: []string{"idn-hostname"}},
	"ip":                    {Sample: "192.0.2.1", Pattern: `[.:]`},
	"ipv4":                  {Sample: "192.0.2.1", Pattern: `^` + octet + `(\.` + octet + `){3}$`, Wider: []string{"ip"}},
	"ipv6":                  {Sample: "2001:db8::1", Pattern: `^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*$`, Wider: []string{"ip"}},
	"iri":                   {Sample: "https://example.com/é", Pattern: scheme, Wider: []string{"iri-reference"}},
	"iri-reference":         {Sample: "/é"},
	"json-pointer":          {Sample: "/a", Pattern: `^(/([^~]|~[01])*)?$`, Exact: true},
	"relative-json-pointer": {Sample: "0/a", Pattern: `^(0|[1-9]\d*)(#|/([^~]|~[01])*)?$`, Exact: true},
	"time":                  {Sample: "00:00:00Z", Pattern: `^` + timeOfDay},
	"uri":                   {Sample: "https://example.com", Pattern: scheme, Wider: []string{"iri", "uri-reference"}},
	"uri-reference":         {Sample: "/a", Pattern: `^[!-~]*$`, Wider: []string{"iri-reference"}},
	"uri-template":          {Sample: "/{a}"},
	"uuid":                  {Sample: texts["uuid"].Sample, Pattern: `^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`, Exact: true},
}

// plain lets the prover build a string of a format that also has some length or pattern.
var plain = map[string]string{
	"byte":          `^([a-zA-Z0-9]{4})+$`,
	"date":          plainDate + `$`,
	"date-time":     plainDate + `T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[-+]0\d:00)$`,
	"email":         `^[a-zA-Z0-9]{1,64}@` + plainHost,
	"hostname":      `^([a-zA-Z0-9]{1,60}\.)?` + plainHost,
	"ipv6":          `^(([0-9a-f]{1,4}:){7}|([0-9a-f]{1,4}:){1,6}:|::)[0-9a-f]{1,4}$`,
	"uri":           `^[a-z]+:(//[a-z]+(\.[a-z]+)*/)?[a-zA-Z0-9]*$`,
	"uri-reference": `^/?[a-zA-Z0-9]*$`,
}

// inOpenAPI returns a format as a validator of JSON Schema checks it, or else as Kubernetes does.
func inOpenAPI(name string) Text {
	text, isStandard := standard[name]
	if !isStandard {
		return inKubernetes(name)
	}
	text.Plain = plain[name]
	text.Check = func(s string) bool {
		return isValid(name, s) && !slices.ContainsFunc(text.Wider, func(wider string) bool {
			check := inOpenAPI(wider).Check
			return check != nil && !check(s)
		})
	}
	return text
}

// isValid adds what RFC 3986 forbids, and Go's parser of URLs lets through.
func isValid(name, s string) bool {
	switch name {
	case "byte":
		return openapi3.SchemaStringFormats[name].Validate(s) == nil
	case "ip":
		return isValid("ipv4", s) || isValid("ipv6", s)
	case "uri-reference":
		return !strings.ContainsFunc(s, func(r rune) bool { return r > '~' })
	case "iri-reference":
		if strings.ContainsAny(s, " <>\"") {
			return false
		}
	}
	return validators()[name].Validate(s) == nil
}

// PassesLibrary is the check of the validator's own, which for a URI is laxer than the format's Check.
// Every string passes where the validator does not know the format.
func PassesLibrary(name, s string) bool {
	known := validators()[name]
	return known == nil || known.Validate(s) == nil
}

// validators returns the library's checks, which it hands out only with a compiled schema.
var validators = sync.OnceValue(func() map[string]*jsonschema.Format {
	properties := map[string]any{}
	for name := range standard {
		properties[name] = map[string]any{"format": name}
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	_ = compiler.AddResource("urn:formats", map[string]any{"properties": properties}) // the name is free
	checks := map[string]*jsonschema.Format{}
	for name, property := range compiler.MustCompile("urn:formats").Properties {
		checks[name] = property.Format
	}
	return checks
})
