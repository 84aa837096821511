package proto

import (
	"slices"
	"strings"
)

// While a project moves from protoc-gen-validate to protovalidate, a field has the rules of both.
// A server may run either, so a value must meet them all.

// bothRules returns the rules of protovalidate, with what those of protoc-gen-validate add.
// Where both have rules, only protovalidate's say when to ignore a value.
func bothRules(current, legacy options) options {
	switch {
	case len(legacy) == 0:
		return current
	case len(current) == 0 || isIgnoredAlways(current):
		return legacy
	}
	return addLegacy(current, legacy)
}

func addLegacy(current, legacy options) options {
	// The end of a range changes the meaning of the other end, so it cannot simply be added.
	hasRange := slices.ContainsFunc(current, func(o option) bool { return operators[o.name] != "" })
	for len(legacy) > 0 {
		name := legacy[0].name
		theirs, ours := legacy.takeAll(name), current.takeAll(name)
		switch {
		case name == "ignore_empty" || name == "skip":
			current = append(current, ours...)
		case isGroup(name):
			current = append(current, option{name: name, fields: addLegacy(ours.take(name), theirs.take(name))})
		case name == "items" || name == "keys" || name == "values":
			current = append(current, option{name: name, fields: bothRules(ours.take(name), theirs.take(name))})
		case len(ours) > 0:
			current = append(current, stricter(ours, theirs)...)
		case hasRange && operators[name] != "":
			current = append(current, asUnknown(theirs))
		default:
			current = append(current, theirs...)
		}
	}
	return current
}

// stricter returns rules that hold where both statements of one rule do.
func stricter(ours, theirs options) options {
	isShared := func(o option) bool {
		return slices.ContainsFunc(theirs, func(other option) bool { return other.json() == o.json() })
	}
	name, a, b := ours[0].name, ours[0].number(), theirs[0].number()
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch {
	case name == "not_in":
		return append(slices.DeleteFunc(ours, isShared), theirs...)
	case slices.ContainsFunc(ours, isShared):
		return slices.DeleteFunc(ours, func(o option) bool { return !isShared(o) })
	case name == "well_known_regex" && strings.HasSuffix(ours[0].value.Text(), theirs[0].value.Text()):
		return ours
	case a != nil && b != nil && hasPrefix("min_", "gt", "max_", "lt"):
		if isUpper := hasPrefix("max_", "lt"); isUpper == (a.Cmp(b) < 0) {
			return ours
		}
		return theirs
	}
	return append(ours, asUnknown(theirs))
}

// asUnknown keeps a rule under a name that protovalidate does not have. It is then taken to break unless it stays the same.
func asUnknown(values options) option {
	return option{name: "pgv_" + values[0].name, value: values.json(), literal: values.text()}
}
