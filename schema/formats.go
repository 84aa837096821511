package schema

import (
	"cmp"
	"strings"
)

// The formats that JSON Schema or OpenAPI define. Validators may ignore any other.
var (
	StringFormats = []string{
		"date", "date-time", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6",
		"uri", "uri-reference", "uri-template", "iri", "iri-reference", "uuid", "json-pointer",
		"relative-json-pointer", "regex", "byte", "binary",
	}
	NumberFormats = []string{"int32", "int64", "float", "double"}
)

// celTypes has the formats that make a string something else to a CRD's rules.
var celTypes = map[string]string{"byte": "bytes", "date": "timestamp", "date-time": "timestamp", "duration": "duration"}

// TypeByFormat returns the type that a CRD's rules give a string for its format, or "" if they give it none.
func (t *Type) TypeByFormat() string {
	if t.Kinds != String || t.Keywords.Has(FormatUntyped) {
		return ""
	}
	return celTypes[t.Keywords.Get(Format).Text()]
}

// IsTypingFormat reports whether a format can give a string another type in a CRD's rules.
func IsTypingFormat(format string) bool { return celTypes[format] != "" }

// dashedFormats has the formats whose usual spelling has dashes.
var dashedFormats = map[string]string{"datetime": "date-time", "k8sshortname": "k8s-short-name", "k8slongname": "k8s-long-name"}

// UsualFormat returns the usual spelling of a format in a CRD, whose server takes no notice of dashes.
func UsualFormat(format string) string {
	bare := strings.ReplaceAll(format, "-", "")
	return cmp.Or(dashedFormats[bare], bare)
}
