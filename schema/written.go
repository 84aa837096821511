package schema

// Written is a schema of a REST document as it stands there, before anything is merged or respelled.
// Two values are equal if they are the same place in the same document.
type Written interface {
	// Literal reads the schema's own keywords.
	Literal() Literal

	// SameText reports whether another schema is written just the same. If so, the two say the same
	// provided that each pair of targets does, which their references lead to.
	SameText(other Written) (targets [][2]Written, same bool)
}

// Literal is the keywords of one schema that decide which values are valid, under their names in JSON
// Schema 2020-12. It has two more from OpenAPI: nullable, which lets null pass unchecked, and discriminator.
type Literal struct {
	Keywords   Keywords        // those that hold no schema
	Subschemas []LiteralSchema // sorted by keyword and name; those of a list keep their order
}

// LiteralSchema is a schema under a keyword of another. The target of a $ref is one too.
type LiteralSchema struct {
	Keyword Keyword
	Name    string // the key or index, for keywords that hold several, or the text of a $ref
	Written
}

// Keywords that a Literal has and a Type does not, since it has fields for what they say.
const (
	TypeKeyword Keyword = "type" // always a list
	EnumKeyword Keyword = "enum"
	Const       Keyword = "const"
	RequiredSet Keyword = "required"
	Nullable    Keyword = "nullable"
	MeantNull   Keyword = "nullable, ignored" // as it is from OpenAPI 3.1 on; NullUnenforced is one beside a $ref
	Never       Keyword = "false"             // the schema that allows no value
	Unknown     Keyword = "$unknown"          // a type or a reference that is not at hand

	Reference            Keyword = "$ref"
	Properties           Keyword = "properties"
	AdditionalProperties Keyword = "additionalProperties"
	Items                Keyword = "items"
	AnyOf                Keyword = "anyOf"
	OneOf                Keyword = "oneOf"
)
