package example

import (
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// judge says whether one API's types take a value: kin-openapi's validator for JSON Schema,
// and a direct check for what only Kubernetes enforces.
type judge struct {
	api                  *schema.API
	patterns             memo.Map[string, *regexp.Regexp]
	sampled              map[sampleKey]value
	converted, inspected int
	gaveUp               bool // the last conversion was cut short, so its verdict proves nothing
}

func newJudge(api *schema.API) *judge { return &judge{api: api, sampled: map[sampleKey]value{}} }

func (j *judge) accepts(t *schema.Type, v value) bool {
	j.inspected = 0
	found := j.inspect(t, v, false)
	return !found.refused && !found.unsure && j.validates(t, v) && !j.gaveUp
}

func (j *judge) rejects(t *schema.Type, v value) bool {
	j.inspected = 0
	found := j.inspect(t, v, false)
	return found.refused || !found.misjudged && !j.validates(t, v) && !j.gaveUp
}

func (j *judge) validates(t *schema.Type, v value) bool {
	j.gaveUp, j.converted = false, 0
	converted := j.convert(t, []value{v}, 0).Value
	return converted.VisitJSON(v, openapi3.FailFast(), openapi3.VisitAsRequest(), openapi3.SetSchemaRegexCompiler(j.matcher)) == nil
}

// inspection is what the direct check finds.
type inspection struct {
	refused   bool // Kubernetes rejects the value, or drops a part of it
	unsure    bool // a constraint applies that nothing here can evaluate
	misjudged bool // the validator would reject it for want of understanding a pattern
}

func (i *inspection) add(other inspection) {
	i.refused, i.unsure, i.misjudged = i.refused || other.refused, i.unsure || other.unsure, i.misjudged || other.misjudged
}

func (j *judge) inspect(t *schema.Type, v value, keepsUnknown bool) inspection {
	if t == nil {
		return inspection{}
	}
	t = j.api.Resolve(t)
	found := inspection{unsure: isBeyondValidator(t)}
	if pattern := t.Keywords.Get(schema.Pattern); pattern != "" {
		if _, err := j.matcher(pattern.Text()); err != nil {
			found.unsure, found.misjudged = true, true
		}
	}
	// Of the formats, only the sample is known to be valid.
	if text, ok := v.(string); ok {
		if format := t.Keywords.Get(schema.Format).Text(); format != "" && format != "password" && format != "binary" && text != formatSamples[format] {
			found.unsure = true
		}
	}
	for _, variant := range t.Variants {
		if j.inspected++; j.inspected > maxConverted {
			return inspection{unsure: true, misjudged: true}
		}
		if variant = j.api.Resolve(variant); len(variant.Variants) == 0 && j.api.Family == schema.REST {
			inner := j.inspect(variant, v, true)
			found.unsure, found.misjudged = found.unsure || inner.unsure, found.misjudged || inner.misjudged
		}
	}
	switch v := v.(type) {
	case object:
		keepsUnknown = keepsUnknown || t.Keywords.Has(schema.PreserveUnknown) || j.api.Family == schema.REST ||
			j.api.Family.Generated() && len(t.Fields) == 0
		for key, member := range v {
			isManifest := t.Name != "" || t.Keywords.Has(schema.Embedded)
			switch f := t.Field(key); {
			case f != nil:
				found.add(j.inspect(f.Type, member, key == "metadata" && isManifest && j.api.Family == schema.CRDs))
			case t.Values != nil:
				found.add(j.inspect(t.Values, member, false))
			case !keepsUnknown && (!isManifest || key != "apiVersion" && key != "kind" && key != "metadata"):
				found.refused = true
			}
		}
	case []value:
		found.refused = hasDuplicates(t, v)
		for _, item := range v {
			found.add(j.inspect(t.Items, item, false))
		}
	}
	return found
}

// isBeyondValidator reports whether a type has a constraint that convert leaves out.
// A CEL rule that reads oldSelf does not run when an object is created.
func isBeyondValidator(t *schema.Type) bool {
	return slices.ContainsFunc(t.Rules, func(r schema.Validation) bool {
		return !strings.Contains(r.Rule, "oldSelf") || strings.Contains(r.Rule, "optionalOldSelf")
	}) || slices.ContainsFunc(t.Parts, func(p schema.Subschema) bool {
		return p.Keyword != schema.Not && p.Keyword != schema.Also && p.Keyword != schema.Mapping
	}) || t.Keywords.Has(schema.DependentRequired)
}

func hasDuplicates(list *schema.Type, items []value) bool {
	if !list.Keywords.Has(schema.ListType) {
		return false
	}
	seen := map[schema.Value]bool{}
	for _, item := range items {
		if fields, ok := item.(object); ok && list.Keywords.Has(schema.ListMapKeys) {
			var identity []value
			for _, key := range list.Keywords.Get(schema.ListMapKeys).Items() {
				identity = append(identity, fields[key.Text()])
			}
			item = identity
		}
		if seen[encode(item)] {
			return true
		}
		seen[encode(item)] = true
	}
	return false
}
