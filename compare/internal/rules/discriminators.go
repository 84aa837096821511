package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// mapping is a difference in a discriminator, or in the type that one of its values selects.
type mapping struct {
	Facts
	tag              string
	oldType, newType string // empty on the side that lacks the tag
	restated         bool   // what is sent stays the same, and only the mapping says it differently
}

func (m mapping) losesTag() bool { return m.oldType != "" && m.newType == "" && !m.restated }
func (m mapping) gainsTag() bool {
	return m.oldType == "" && m.newType != "" && !m.restated && m.tag != schema.OtherTags
}

var _ = define(Rule[mapping]{
	ID: "discriminator-changed",
	Doc: "A discriminator or its mapping changed. " +
		"The same values stay valid, but generated clients may decode them as another type.",
	Effect: doubtful,
	Find: each(
		on(func(k pair.Keyword) (mapping, bool) {
			return mapping{Facts: factsOf(k)}, k.Name == schema.Discriminator
		}),
		on(findMapping),
	),
	Except: []Exception[mapping]{
		where("the tag has another property, or selects another type",
			func(m mapping) bool { return m.rewritten() || m.oldType != "" && m.newType != "" }, breaks).
			because("the tag is read differently"),
		where("a tag that was sent is lost", mapping.losesTag, Effect{Breaking, Breaking, Warning}),
		where("a tag is new", mapping.gainsTag, widens),
	},
	Pin: func(m mapping) []string { return []string{m.tag, m.oldType, m.newType} },
	Say: func(m mapping) Words {
		detail, tag := "discriminator value "+m.tag, "the discriminator value "+plain.Code(m.tag)
		switch {
		case m.Keyword != "":
			return sayKeyword(m.Facts).withAdvice(phrase("Write and read the tag of ", " as "+code(m.New)))
		case m.oldType == "":
			return Words{Detail: detail + " added", Note: phrase("Added "+tag+" to ", ""), Advice: expectMore}
		case m.newType == "":
			return Words{
				Detail: detail + " removed",
				Note:   phrase("Removed "+tag+" from ", ""),
				Advice: phrase("Stop sending "+tag+" in ", ""),
			}
		}
		return Words{
			Detail: detail + " selects " + m.newType + ", not " + m.oldType,
			Note:   phrase("Made "+tag+" of ", " select "+plain.Code(m.newType)+", not "+plain.Code(m.oldType)),
			Advice: phrase("Write and read ", " as "+plain.Code(m.newType)+" where it has "+tag),
		}
	},
})

func findMapping(p pair.Part) (mapping, bool) {
	part := p.Subschema()
	if part.Keyword != schema.Mapping {
		return mapping{}, false
	}
	m := mapping{tag: part.Name}
	if p.OldPart != nil && p.NewPart != nil {
		m.oldType, m.newType = p.OldPart.Type.String(), p.NewPart.Type.String()
		return m, true
	}
	// Tags that come or go with the discriminator itself, or with their alternative, go without saying.
	property, other := p.Old.Keywords.Get(schema.Discriminator), p.New
	if p.OldPart == nil {
		other = p.Old
	}
	stays := selects(other, part.Type.Ref)
	if property != p.New.Keywords.Get(schema.Discriminator) || p.UnionChanged && !stays {
		return m, false
	}
	allowed := tagsOf(p.Graph.OldAPI, part.Type, property.Text())
	isAllowed := slices.Contains(allowed, schema.Quote(part.Name))
	if p.OldPart != nil {
		// A type's own name selects it with or without a mapping.
		m.oldType = part.Type.String()
		m.restated = stays && part.Name == part.Type.Ref || len(allowed) > 0 && !isAllowed && part.Name != schema.OtherTags
		return m, true
	}
	m.newType = part.Type.String()
	m.restated = stays && (isAllowed || slices.ContainsFunc(p.Old.Parts, func(old schema.Subschema) bool {
		return old.Keyword == schema.Mapping && old.Name == part.Type.Ref
	}))
	return m, true
}

// selects reports whether some tag of a discriminator selects the named type.
func selects(t *schema.Type, name string) bool {
	return slices.ContainsFunc(t.Parts, func(p schema.Subschema) bool {
		return p.Keyword == schema.Mapping && p.Type.Ref == name
	})
}

// tagsOf returns the values that a type's own enum allows for the property, or none.
func tagsOf(api *schema.API, t *schema.Type, property string) []schema.Value {
	if f := api.Resolve(t).Field(property); f != nil {
		return api.Resolve(f.Type).EnumValues()
	}
	return nil
}
