package judge

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/apidelta/apidelta/schema"
)

// Complaint is why a validator rejects a value.
type Complaint struct {
	Path    schema.Path    // to the part of the value that is at fault
	Keyword schema.Keyword // where a rule about that keyword would explain it
	Message string
}

// NoAlternative is the message for a union. It does not say what the nearest alternative has against the value.
const NoAlternative = "matches no alternative"

var limits = []schema.Keyword{
	schema.MinLength, schema.MaxLength, schema.Pattern, schema.Format, schema.MultipleOf,
	schema.MinItems, schema.MaxItems, schema.UniqueItems, schema.MinProperties, schema.MaxProperties,
}

// complaintOf picks one of the validator's complaints, whose order is not the same in each run.
func complaintOf(err *jsonschema.ValidationError, value any) *Complaint {
	switch err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf:
		var complaints []*Complaint
		for _, cause := range err.Causes {
			complaints = append(complaints, complaintOf(cause, value))
		}
		return slices.MinFunc(complaints, func(a, b *Complaint) int {
			return cmp.Or(cmp.Compare(a.Path.String(), b.Path.String()), cmp.Compare(a.Message, b.Message))
		})
	}
	c := &Complaint{Path: pathTo(err.InstanceLocation, value)}
	if keywords := err.ErrorKind.KeywordPath(); len(keywords) == 1 && slices.Contains(limits, schema.Keyword(keywords[0])) {
		c.Keyword = schema.Keyword(keywords[0])
	}
	switch reason := err.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		c.Path, c.Message = append(c.Path, schema.ToField(slices.Min(reason.Properties))), "not allowed by additionalProperties"
		c.Keyword = schema.Closed
	case *kind.FalseSchema:
		if c.Message = "no value is allowed"; strings.HasPrefix(path.Base(err.SchemaURL), "unevaluated") {
			c.Message = "not allowed by " + path.Base(err.SchemaURL)
		}
	case *kind.AnyOf:
		c.Message = NoAlternative
	case *kind.OneOf:
		c.Message = NoAlternative
		if len(reason.Subschemas) > 0 {
			c.Message = "matches two alternatives of a oneOf"
		}
	case *kind.Not:
		c.Message = "matches the schema under not"
	case *kind.Format:
		c.Message = "does not have the format " + reason.Want
	case *kind.Pattern:
		c.Message = "does not match the pattern " + schema.Quote(reason.Want).Readable()
	default:
		c.Message = reason.LocalizedString(message.NewPrinter(language.English))
	}
	return c
}

// pathTo tells the keys of a location from its indexes, by the value that it lies in.
func pathTo(location []string, value any) schema.Path {
	var steps schema.Path
	for _, token := range location {
		if list, isList := value.([]any); isList {
			index, _ := strconv.Atoi(token)
			steps, value = append(steps, schema.ToItems), list[index]
		} else {
			object, _ := value.(map[string]any)
			steps, value = append(steps, schema.ToField(token)), object[token]
		}
	}
	return steps
}
