package proto

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// editions agree in the defaults of all the features that show on the wire or in JSON.
var editions = []string{"2023", "2024"}

// features are the behaviours that a syntax or edition implies and that inner scopes inherit.
// The zero value is that of the editions.
type features struct {
	implicitPresence, required, closedEnums, uncheckedUTF8, delimited, bestEffortJSON bool
}

func unsupportedEdition(pos schema.Position, edition string) error {
	return pos.Errorf("protobuf edition %s is not supported; proto2, proto3 and editions 2023 and 2024 are", edition)
}

// baseFeatures reads the file's syntax or edition, and returns what that implies.
func (p *fileParser) baseFeatures() features {
	if n := p.tree.Edition; n != nil {
		if edition := n.Edition.AsString(); !slices.Contains(editions, edition) {
			p.fail(unsupportedEdition(p.pos(n), edition))
		}
		p.syntax = "editions"
		return features{}
	}
	p.syntax = "proto2"
	if n := p.tree.Syntax; n != nil {
		p.syntax = n.Syntax.AsString()
	}
	switch p.syntax {
	case "proto3":
		return features{implicitPresence: true}
	case "proto2":
	default:
		p.fail(p.pos(p.tree.Syntax).Errorf("syntax must be proto2 or proto3, not %q", p.syntax))
	}
	return features{closedEnums: true, uncheckedUTF8: true, bestEffortJSON: true}
}

// set applies a feature, and reports whether it is one of the language's own.
func (f *features) set(name, value string) bool {
	// Text format allows a value's number for its name.
	is := func(word, number string) bool { return value == word || value == number }
	switch name {
	case "field_presence":
		f.implicitPresence, f.required = is("IMPLICIT", "2"), is("LEGACY_REQUIRED", "3")
	case "enum_type":
		f.closedEnums = is("CLOSED", "2")
	case "utf8_validation":
		f.uncheckedUTF8 = is("NONE", "3")
	case "message_encoding":
		f.delimited = is("DELIMITED", "2")
	case "json_format":
		f.bestEffortJSON = is("LEGACY_BEST_EFFORT", "2")
	case "repeated_field_encoding": // parsers accept both
	default:
		return false
	}
	return true
}
