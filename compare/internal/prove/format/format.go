// Package format knows what the formats of strings and numbers allow.
package format

import (
	"math"
	"math/big"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/apidelta/apidelta/schema"
)

// Text is what is known of a format of strings.
type Text struct {
	Sample  string            // a string that has the format
	Pattern string            // matches every such string; empty if none is known
	Exact   bool              // and no other
	Longest int               // of such strings, if that is known and Pattern does not say
	Plain   string            // matches only such strings, and some of each length; empty if none is known
	Check   func(string) bool // nil for a format that is not known
	Wider   []string          // the formats that every such string has too
}

// IsHint reports whether a format allows every string, and only tells how to treat it.
func IsHint(name string) bool { return name == "" || name == "password" || name == "binary" }

// LongestIP is the length of an IPv6 address that ends in one of IPv4, with all its zeros.
const LongestIP = 45

const (
	label    = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	nonEmpty = `(?s).`
)

var texts = map[string]Text{
	"bsonobjectid":   {Sample: "507f1f77bcf86cd799439011", Pattern: `^[0-9a-fA-F]{24}$`},
	"byte":           {Sample: "YQ=="},
	"cidr":           {Sample: "192.0.2.0/24", Pattern: `/`},
	"creditcard":     {Sample: "4111111111111111", Pattern: nonEmpty},
	"date":           {Sample: "2020-01-01", Pattern: `^\d{4}-\d\d-\d\d$`},
	"date-time":      {Sample: "2020-01-01T00:00:00Z", Pattern: `^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d`},
	"duration":       {Sample: "1s", Pattern: nonEmpty},
	"email":          {Sample: "a@example.com", Pattern: `@`},
	"hexcolor":       {Sample: "#ffffff", Pattern: `^#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})$`},
	"hostname":       {Sample: "example.com", Pattern: nonEmpty},
	"ipv4":           {Sample: "192.0.2.1", Pattern: `\..*\..*\.`},
	"ipv6":           {Sample: "2001:db8::1", Pattern: `:.*:`, Longest: LongestIP},
	"isbn":           {Sample: "0321751043", Pattern: nonEmpty},
	"isbn10":         {Sample: "0321751043", Pattern: nonEmpty},
	"isbn13":         {Sample: "9780321751041", Pattern: nonEmpty},
	"k8s-long-name":  {Sample: "a", Pattern: `^` + label + `(\.` + label + `)*$`},
	"k8s-short-name": {Sample: "a", Pattern: `^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`, Exact: true},
	"mac":            {Sample: "00:00:5e:00:53:01", Pattern: nonEmpty},
	"rgbcolor":       {Sample: "rgb(0,0,0)", Pattern: nonEmpty},
	"ssn":            {Sample: "000-00-0000", Pattern: nonEmpty},
	"uri":            {Sample: "https://example.com", Pattern: nonEmpty},
	"uuid":           {Sample: "123e4567-e89b-42d3-a456-426614174000", Pattern: strfmt.UUIDPattern, Exact: true},
	"uuid3":          {Sample: "123e4567-e89b-32d3-a456-426614174000", Pattern: strfmt.UUID3Pattern, Exact: true},
	"uuid4":          {Sample: "123e4567-e89b-42d3-a456-426614174000", Pattern: strfmt.UUID4Pattern, Exact: true},
	"uuid5":          {Sample: "123e4567-e89b-52d3-a456-426614174000", Pattern: strfmt.UUID5Pattern, Exact: true},
}

// Of returns a format as an API's server enforces it.
func Of(name string, traits schema.Traits) Text {
	if traits.Prunes {
		return inKubernetes(name)
	}
	return inOpenAPI(name)
}

func inKubernetes(name string) Text {
	text, known := texts[name]
	if known {
		text.Check = func(s string) bool { return strfmt.Default.Validates(name, s) }
	}
	return text
}

// Range returns the least and the greatest number of a format or a protobuf scalar, or nil for both.
func Range(name string) (least, greatest *big.Rat) {
	switch name {
	case "int32", "sint32", "sfixed32":
		return big.NewRat(math.MinInt32, 1), big.NewRat(math.MaxInt32, 1)
	case "int64", "sint64", "sfixed64":
		return big.NewRat(math.MinInt64, 1), big.NewRat(math.MaxInt64, 1)
	case "uint32", "fixed32":
		return new(big.Rat), big.NewRat(math.MaxUint32, 1)
	case "uint64", "fixed64":
		return new(big.Rat), new(big.Rat).SetUint64(math.MaxUint64)
	}
	return nil, nil
}
