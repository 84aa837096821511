package schema

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Compat is how much of a protobuf API must stay the same. The levels are buf's categories.
type Compat string

// The levels. Each promises all that the one before it does.
const (
	CompatWire     Compat = "wire"      // the binary encoding
	CompatWireJSON Compat = "wire-json" // JSON too
	CompatPackage  Compat = "package"   // generated code too, where that goes by package
	CompatFile     Compat = "file"      // and where it goes by file
)

// Compats returns the levels, from the most lenient.
func Compats() []Compat { return []Compat{CompatWire, CompatWireJSON, CompatPackage, CompatFile} }

// Check is one thing that a level forbids. It has buf's name for it, which is what a buf.yaml says.
type Check string

// checkLevels has the first and the last level at which each check holds. Where a check ends, a
// stricter one takes over.
var checkLevels = []struct {
	first, last Compat
	checks      []Check
}{
	{CompatWire, CompatWire, []Check{"FIELD_WIRE_COMPATIBLE_CARDINALITY", "FIELD_WIRE_COMPATIBLE_TYPE"}},
	{CompatWire, CompatWireJSON, []Check{
		"ENUM_VALUE_NO_DELETE_UNLESS_NUMBER_RESERVED", "FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED",
	}},
	{CompatWire, CompatFile, []Check{
		"FIELD_SAME_DEFAULT", "FIELD_SAME_ONEOF", "FILE_SAME_PACKAGE", "MESSAGE_SAME_REQUIRED_FIELDS",
		"RESERVED_ENUM_NO_DELETE", "RESERVED_MESSAGE_NO_DELETE", "RPC_SAME_CLIENT_STREAMING",
		"RPC_SAME_IDEMPOTENCY_LEVEL", "RPC_SAME_REQUEST_TYPE", "RPC_SAME_RESPONSE_TYPE", "RPC_SAME_SERVER_STREAMING",
	}},
	{CompatWireJSON, CompatWireJSON, []Check{
		"ENUM_VALUE_NO_DELETE_UNLESS_NAME_RESERVED", "FIELD_NO_DELETE_UNLESS_NAME_RESERVED",
		"FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_TYPE",
	}},
	{CompatWireJSON, CompatFile, []Check{
		"ENUM_SAME_JSON_FORMAT", "ENUM_VALUE_SAME_NAME", "FIELD_SAME_JSON_NAME", "FIELD_SAME_NAME",
		"MESSAGE_SAME_JSON_FORMAT",
	}},
	{CompatPackage, CompatPackage, []Check{
		"PACKAGE_ENUM_NO_DELETE", "PACKAGE_EXTENSION_NO_DELETE", "PACKAGE_MESSAGE_NO_DELETE", "PACKAGE_NO_DELETE",
		"PACKAGE_SERVICE_NO_DELETE",
	}},
	{CompatPackage, CompatFile, []Check{
		"ENUM_SAME_TYPE", "ENUM_VALUE_NO_DELETE", "EXTENSION_MESSAGE_NO_DELETE", "FIELD_NO_DELETE",
		"FIELD_SAME_CARDINALITY", "FIELD_SAME_CPP_STRING_TYPE", "FIELD_SAME_JAVA_UTF8_VALIDATION", "FIELD_SAME_JSTYPE",
		"FIELD_SAME_TYPE", "FIELD_SAME_UTF8_VALIDATION", "MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR",
		"ONEOF_NO_DELETE", "RPC_NO_DELETE", "FILE_SAME_SYNTAX",
		"FILE_SAME_CC_ENABLE_ARENAS", "FILE_SAME_CC_GENERIC_SERVICES", "FILE_SAME_CSHARP_NAMESPACE",
		"FILE_SAME_GO_PACKAGE", "FILE_SAME_JAVA_GENERIC_SERVICES", "FILE_SAME_JAVA_MULTIPLE_FILES",
		"FILE_SAME_JAVA_OUTER_CLASSNAME", "FILE_SAME_JAVA_PACKAGE", "FILE_SAME_OBJC_CLASS_PREFIX",
		"FILE_SAME_OPTIMIZE_FOR", "FILE_SAME_PHP_CLASS_PREFIX", "FILE_SAME_PHP_METADATA_NAMESPACE",
		"FILE_SAME_PHP_NAMESPACE", "FILE_SAME_PY_GENERIC_SERVICES", "FILE_SAME_RUBY_PACKAGE", "FILE_SAME_SWIFT_PREFIX",
	}},
	{CompatFile, CompatFile, []Check{
		"ENUM_NO_DELETE", "EXTENSION_NO_DELETE", "FILE_NO_DELETE", "MESSAGE_NO_DELETE", "SERVICE_NO_DELETE",
	}},
}

// Checks returns what the level forbids. It is empty for a word that is no level.
func (c Compat) Checks() []Check {
	levels := Compats()
	var checks []Check
	for _, row := range checkLevels {
		if slices.Contains(levels[slices.Index(levels, row.first):slices.Index(levels, row.last)+1], c) {
			checks = append(checks, row.checks...)
		}
	}
	return checks
}

// Policy is what a team has chosen to forbid in the files of one module. Its paths are files or
// folders, spelled as imports spell them.
type Policy struct {
	Checks         []Check // none where it names no level, and the rules' own verdicts hold
	Ignore         []string
	IgnoreOnly     map[Check][]string
	IgnoreUnstable bool // packages such as v1alpha1 and v1beta1 are let off
}

// Ignores reports whether no change in a file counts.
func (p Policy) Ignores(file *ProtoFile) bool {
	return LiesIn(file.Path, p.Ignore) || p.IgnoreUnstable && unstablePackage().MatchString(file.Package)
}

// unstablePackage is buf's idea of one, which is narrower than StabilityOf's: only the last part of the name counts.
var unstablePackage = sync.OnceValue(func() *regexp.Regexp {
	const number = `0*[1-9]\d*`
	return regexp.MustCompile(`\.v` + number + `(?:test[^.]*|(?:p` + number + `)?(?:alpha|beta)(?:` + number + `)?)$`)
})

// Forbids reports whether a check holds for a file.
func (p Policy) Forbids(check Check, path string) bool {
	return slices.Contains(p.Checks, check) && !LiesIn(path, p.IgnoreOnly[check])
}

// Equal reports whether two policies say the same.
func (p Policy) Equal(other Policy) bool {
	return slices.Equal(p.Checks, other.Checks) && slices.Equal(p.Ignore, other.Ignore) &&
		maps.EqualFunc(p.IgnoreOnly, other.IgnoreOnly, slices.Equal) && p.IgnoreUnstable == other.IgnoreUnstable
}

// LiesIn reports whether a path is one of some others, or lies below one.
func LiesIn(path string, places []string) bool {
	return slices.ContainsFunc(places, func(place string) bool {
		return place == "." || path == place || strings.HasPrefix(path, place+"/")
	})
}

// Module is a folder of .proto files that a buf.yaml describes.
type Module struct {
	Dir    string // spelled from the source's folder
	Policy Policy
}

// ProtoFile is what a .proto file says of itself. Only generated code depends on it.
type ProtoFile struct {
	Path     string  // as imports spell it; empty for a file that is a whole source, whose name is no part of the API
	Module   *Module // nil without a buf.yaml
	Package  string
	Syntax   string // proto2, proto3 or editions
	Options  Keywords
	Declares []Declaration
	Pos      Position
}

// Declaration is something that stands in a .proto file under a full name.
type Declaration struct {
	Sort DeclarationSort
	Name string
	Line int

	IsEmptyService bool
}

// DeclarationSort tells declarations apart.
type DeclarationSort string

// The sorts of declarations.
const (
	MessageDeclaration   DeclarationSort = "message"
	EnumDeclaration      DeclarationSort = "enum"
	ServiceDeclaration   DeclarationSort = "service"
	ExtensionDeclaration DeclarationSort = "extension"
)
