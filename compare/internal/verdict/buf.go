package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file gives each change of structure the names that buf has for it, since a level and a buf.yaml
// are lists of those names. What follows from them is in policy.go.

type checks = []schema.Check

// checksOf returns the checks that a finding fails, and whether it is about protobuf's structure at all.
func checksOf(f *rules.Finding) (failed checks, isStructural bool) {
	switch m := f.Match.(type) {
	case pair.Field:
		return fieldChecks(m, f)
	case pair.EnumValue:
		return enumValueChecks(m.Field), true
	case pair.Tombstone:
		return checks{reservationCheck(m.Parent.Old)}, true
	case pair.WireRetype, pair.Swap:
		return retypeChecks(m.At()), true
	case pair.Keyword:
		return keywordChecks(m)
	case pair.Definition:
		return definitionChecks(m), !m.StillNeeded
	case pair.Operation:
		return rpcChecks(m), true
	case pair.Alias:
		return nil, true
	case pair.LostProtoFile:
		return lostFileChecks(m), true
	case pair.FileSetting:
		return fileSettingChecks(m), true
	case pair.Departure:
		return departureChecks(m), true
	}
	return nil, false
}

// isUnknownToBuf reports whether a finding changes what is sent, though none of buf's checks sees it.
func isUnknownToBuf(f *rules.Finding) bool {
	return f.Facts().Keyword == schema.Routes || f.Exception != nil && f.Exception.UnknownToBuf
}

// firstForbidden returns the first of some checks that a policy has for a file, if any.
func firstForbidden(policy schema.Policy, file *schema.ProtoFile, failed checks) schema.Check {
	return cmp.Or(sets.Filter(failed, func(check schema.Check) bool { return policy.Forbids(check, file.Path) })...)
}

// deletionChecks returns the check of the level file, and then that of package.
func deletionChecks(sort schema.DeclarationSort) checks {
	check := schema.Check(strings.ToUpper(string(sort)) + "_NO_DELETE")
	return checks{check, "PACKAGE_" + check}
}

func definitionChecks(d pair.Definition) checks {
	switch {
	case d.Old == nil:
		return nil
	case len(d.Old.Enum) > 0:
		return deletionChecks(schema.EnumDeclaration)
	}
	return deletionChecks(schema.MessageDeclaration)
}

func rpcChecks(o pair.Operation) checks {
	if o.Old == nil {
		return nil
	}
	return checks{"RPC_NO_DELETE"}
}

func reservationCheck(t *schema.Type) schema.Check {
	if len(t.Enum) > 0 {
		return "RESERVED_ENUM_NO_DELETE"
	}
	return "RESERVED_MESSAGE_NO_DELETE"
}

// fieldChecks goes by numbers, as buf does. A field's name, oneof and presence each have findings of their own.
func fieldChecks(m pair.Field, f *rules.Finding) (checks, bool) {
	old, new := m.OldField, m.NewField
	if m.IsKept() && !m.IsRenumbered() {
		switch {
		case f.Rule.Topic != rules.Requiring && f.Rule.Topic != rules.Relaxing:
			return heirChecks(m, old, new), true
		case old.WireRequired != new.WireRequired:
			return append(checks{"MESSAGE_SAME_REQUIRED_FIELDS"}, anyCardinality...), true
		}
		return nil, false
	}
	var failed checks
	if old != nil {
		failed = numberChecks(m, old)
	}
	if new == nil {
		return failed, true
	}
	if holder := m.FormerHolder(); holder != nil {
		failed = append(failed, numberChecks(m, holder)...)
	}
	if m.TakesTombstone() {
		failed = append(failed, reservationCheck(m.Parent.Old))
	}
	if new.WireRequired {
		failed = append(failed, "MESSAGE_SAME_REQUIRED_FIELDS")
	}
	return failed, f.Rule.Topic != rules.Requiring || new.WireRequired
}

// numberChecks compares an old field with whichever now has its number.
func numberChecks(m pair.Field, old *schema.Field) checks {
	if heir := m.NewParent.FieldNumbered(old.Number); heir != nil {
		return append(heirChecks(m, old, heir), typeChecks(m.Graph, old.Type, heir.Type)...)
	}
	if old.Extension {
		return deletionChecks(schema.ExtensionDeclaration)
	}
	failed := append(vacancyChecks("FIELD", old, m.NewParent), oneofChecks(old, m.NewParent)...)
	if old.WireRequired {
		failed = append(failed, "MESSAGE_SAME_REQUIRED_FIELDS")
	}
	return failed
}

// vacancyChecks is for a field or enum value whose number nothing has now.
func vacancyChecks(sort schema.Check, old *schema.Field, now *schema.Type) checks {
	failed := checks{sort + "_NO_DELETE"}
	if !slices.ContainsFunc(now.Tombstones(), func(t schema.Tombstone) bool { return t.Holds(old.Number) }) {
		failed = append(failed, sort+"_NO_DELETE_UNLESS_NUMBER_RESERVED")
	}
	if !slices.ContainsFunc(now.Tombstones(), func(t schema.Tombstone) bool { return t.Names(old) }) {
		failed = append(failed, sort+"_NO_DELETE_UNLESS_NAME_RESERVED")
	}
	return failed
}

func heirChecks(m pair.Field, old, new *schema.Field) checks {
	var failed checks
	if old.ProtoName != new.ProtoName {
		failed = append(failed, "FIELD_SAME_NAME")
	}
	if old.Name != new.Name && !old.Extension {
		failed = append(failed, "FIELD_SAME_JSON_NAME")
	}
	if old.Oneof != new.Oneof {
		failed = slices.Concat(failed, checks{"FIELD_SAME_ONEOF"}, oneofChecks(old, m.NewParent))
	}
	if old.ProtoName != new.ProtoName && m.TakesTombstone() {
		failed = append(failed, reservationCheck(m.Parent.Old))
	}
	return failed
}

func oneofChecks(old *schema.Field, now *schema.Type) checks {
	if old.Oneof == "" || slices.ContainsFunc(now.Fields, func(f *schema.Field) bool { return f.Oneof == old.Oneof }) {
		return nil
	}
	return checks{"ONEOF_NO_DELETE"}
}

func enumValueChecks(m pair.Field) checks {
	var failed checks
	if m.NewField != nil && m.TakesTombstone() {
		failed = checks{"RESERVED_ENUM_NO_DELETE"}
	}
	switch {
	case m.OldField == nil:
		return failed
	case m.NewParent.FieldNumbered(m.OldField.Number) != nil:
		return append(failed, "ENUM_VALUE_SAME_NAME")
	}
	return append(failed, vacancyChecks("ENUM_VALUE", m.OldField, m.NewParent)...)
}

func retypeChecks(at *pair.Place) checks {
	if at.Parent.Step.Kind != schema.MemberStep {
		return typeChecks(at.Graph, at.Old, at.New)
	}
	if at.Parent.Use.Has(pair.Called) {
		return checks{"RPC_SAME_REQUEST_TYPE"}
	}
	return checks{"RPC_SAME_RESPONSE_TYPE"}
}

var anyType = checks{"FIELD_SAME_TYPE", "FIELD_WIRE_JSON_COMPATIBLE_TYPE", "FIELD_WIRE_COMPATIBLE_TYPE"}

var anyCardinality = checks{
	"FIELD_SAME_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY", "FIELD_WIRE_COMPATIBLE_CARDINALITY",
}

// typeChecks is stricter than the language guide where buf is: an enum is no integer, a message is no
// bytes and no other message, and one value is no list.
func typeChecks(g *pair.Graph, old, new *schema.Type) checks {
	isMany := func(t *schema.Type) bool { return t.Items != nil || t.Values != nil }
	switch {
	case isMany(old) != isMany(new):
		return anyCardinality
	case (old.Values == nil) != (new.Values == nil):
		return append(checks{"FIELD_SAME_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY"}, anyType...)
	case isMany(old):
		return append(scalarChecks(old.Scalar, new.Scalar), typeChecks(g, old.Element(), new.Element())...)
	case old.Ref == new.Ref:
		return scalarChecks(old.Scalar, new.Scalar)
	case isSameEnumElsewhere(g.OldAPI.Resolve(old), g.NewAPI.Resolve(new)):
		return anyType[:1]
	}
	return anyType
}

func scalarChecks(old, new string) checks {
	onWire, inJSON := pair.ScalarsAgree(old, new)
	switch {
	case old == new:
		return nil
	case onWire && inJSON:
		return anyType[:1:1]
	case onWire:
		return anyType[:2:2]
	}
	return anyType
}

// isSameEnumElsewhere reports whether a new enum has the own name of an old one, and all its values.
func isSameEnumElsewhere(was, now *schema.Type) bool {
	ownName := func(t *schema.Type) string { return t.Name[strings.LastIndexByte(t.Name, '.')+1:] }
	isLost := func(old schema.EnumValue) bool {
		return !slices.ContainsFunc(now.Enum, func(new schema.EnumValue) bool {
			return new.Value == old.Value && new.Number == old.Number
		})
	}
	return len(was.Enum) > 0 && ownName(was) == ownName(now) && !slices.ContainsFunc(was.Enum, isLost)
}

// checksByKeyword has the keywords and options of which any change fails the same checks.
var checksByKeyword = map[schema.Keyword]checks{
	schema.Default:          {"FIELD_SAME_DEFAULT"},
	schema.ExplicitPresence: {"FIELD_SAME_CARDINALITY"},
	schema.Delimited:        anyType,
	schema.UncheckedUTF8:    {"FIELD_SAME_UTF8_VALIDATION"},
	schema.ClosedEnum:       {"ENUM_SAME_TYPE"},

	schema.OptionPrefix + "jstype":                             {"FIELD_SAME_JSTYPE"},
	schema.OptionPrefix + "ctype":                              {"FIELD_SAME_CPP_STRING_TYPE"},
	schema.OptionPrefix + "features.(pb.cpp).string_type":      {"FIELD_SAME_CPP_STRING_TYPE"},
	schema.OptionPrefix + "java_string_check_utf8":             {"FIELD_SAME_JAVA_UTF8_VALIDATION"},
	schema.OptionPrefix + "features.(pb.java).utf8_validation": {"FIELD_SAME_JAVA_UTF8_VALIDATION"},
	schema.OptionPrefix + "idempotency_level":                  {"RPC_SAME_IDEMPOTENCY_LEVEL"},
}

// keywordChecks first tries the keywords whose checks depend on where they stand, or on the way in which they change.
func keywordChecks(k pair.Keyword) (checks, bool) {
	const accessor = schema.OptionPrefix + "no_standard_descriptor_accessor"
	switch isNew := k.OldValue == ""; {
	case k.Name == schema.Routes:
		return nil, false
	case k.Name == schema.Streaming && k.Use.Has(pair.Called):
		return checks{"RPC_SAME_CLIENT_STREAMING"}, true
	case k.Name == schema.Streaming:
		return checks{"RPC_SAME_SERVER_STREAMING"}, true
	case k.Name == schema.BestEffortJSON && isNew && len(k.Was.Enum) > 0:
		return checks{"ENUM_SAME_JSON_FORMAT"}, true
	case k.Name == schema.BestEffortJSON && isNew:
		return checks{"MESSAGE_SAME_JSON_FORMAT"}, true
	case k.Name == schema.ExtensionRanges && rules.LosesExtensions(k.Was, k.Now):
		return checks{"EXTENSION_MESSAGE_NO_DELETE"}, true
	case k.Name == accessor && isNew:
		return checks{"MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR"}, true
	case k.Now.Role == schema.Settings:
		return nil, true // each file has a finding of its own
	}
	failed, isListed := checksByKeyword[k.Name]
	return failed, isListed || k.Name.IsOption() || k.Name == schema.BestEffortJSON || k.Name == schema.ExtensionRanges
}

func lostFileChecks(f pair.LostProtoFile) checks {
	if f.EndsPackage {
		return checks{"FILE_NO_DELETE", "PACKAGE_NO_DELETE"}
	}
	return checks{"FILE_NO_DELETE"}
}

// fileSettingChecks goes by buf's way of naming them: go_package has FILE_SAME_GO_PACKAGE.
func fileSettingChecks(s pair.FileSetting) checks {
	name := strings.TrimPrefix(string(s.Name), string(schema.OptionPrefix))
	return slices.Concat(checksByKeyword[s.Name], checks{schema.Check("FILE_SAME_" + strings.ToUpper(name))})
}

func departureChecks(d pair.Departure) checks {
	failed := deletionChecks(d.Declaration.Sort)
	if d.To != nil {
		return failed[:1] // it is still in its package
	}
	return failed
}
