package schema

// The formats that JSON Schema or OpenAPI define. Validators may ignore any other.
var (
	StringFormats = []string{
		"date", "date-time", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6",
		"uri", "uri-reference", "uri-template", "iri", "iri-reference", "uuid", "json-pointer",
		"relative-json-pointer", "regex", "byte", "binary",
	}
	NumberFormats = []string{"int32", "int64", "float", "double"}
)
