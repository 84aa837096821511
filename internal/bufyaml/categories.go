package bufyaml

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file says which checks a name stands for. That depends on the version of the buf.yaml.

type checks = []schema.Check

// version is that of a buf.yaml.
type version string

const (
	v1beta1 version = "v1beta1"
	v2      version = "v2"
)

// checksNamed returns the checks of a category, or the one with that name. It reports whether buf has the name.
func (v version) checksNamed(name string) (checks, bool) {
	for _, level := range schema.Compats() {
		switch {
		case name == strings.ToUpper(strings.ReplaceAll(string(level), "-", "_")):
			return v.category(level), true
		case slices.Contains(level.Checks(), schema.Check(name)):
			return checks{schema.Check(name)}, true
		}
	}
	if name == "CSR" && v == v2 {
		return slices.Concat(schema.CompatWireJSON.Checks(), onlyInCSR), true
	}
	heirs, isKnown := replaced[name]
	return heirs, isKnown
}

// category returns the checks of a level. Those of package schema are version v2's.
func (v version) category(level schema.Compat) checks {
	all := level.Checks()
	if v == v2 {
		return all
	}
	all = sets.Without(all, checks{"EXTENSION_NO_DELETE", "PACKAGE_EXTENSION_NO_DELETE", "FIELD_SAME_DEFAULT"})
	if v != v1beta1 || level == schema.CompatFile {
		return all
	}
	all = append(all, "FIELD_SAME_CARDINALITY", "FIELD_SAME_TYPE")
	return sets.Without(all, checks{"FILE_SAME_PACKAGE", "FIELD_WIRE_COMPATIBLE_TYPE", "FIELD_WIRE_JSON_COMPATIBLE_TYPE"})
}

// onlyInCSR is what the category for Confluent's schema registry has beyond WIRE_JSON.
var onlyInCSR = checks{
	"ENUM_NO_DELETE", "ENUM_VALUE_NO_DELETE", "EXTENSION_MESSAGE_NO_DELETE", "FIELD_NO_DELETE", "FIELD_SAME_TYPE",
	"FILE_NO_DELETE", "FILE_SAME_SYNTAX", "MESSAGE_NO_DELETE", "MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR",
	"ONEOF_NO_DELETE",
}

// replaced has the former names that buf still takes, and the checks that they now stand for.
var replaced = map[string]checks{
	"FIELD_SAME_CTYPE":                 {"FIELD_SAME_CPP_STRING_TYPE"},
	"FILE_SAME_JAVA_STRING_CHECK_UTF8": {"FIELD_SAME_JAVA_UTF8_VALIDATION"},
	"FIELD_SAME_LABEL": {
		"FIELD_SAME_CARDINALITY", "FIELD_WIRE_COMPATIBLE_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY",
	},
	"FILE_SAME_PHP_GENERIC_SERVICES":       nil,
	"MESSAGE_SAME_MESSAGE_SET_WIRE_FORMAT": nil,
}
