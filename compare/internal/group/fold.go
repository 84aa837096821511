package group

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Fold makes one cause of an edit that many places repeat: a field of a type that CRDs embed,
// a parameter of many operations, or the first markers of a release. The first of them leads.
func Fold(causes []*Cause) []*Cause {
	groups := map[schema.Keyword]int{}
	for _, c := range causes {
		groups[c.Group()]++
	}
	keyOf := func(c *Cause) (foldKey, bool) { return c.foldKey(groups[c.Group()] >= Many) }
	causes = mergeBy(causes, keyOf, (*Cause).addRepeat)
	for _, c := range causes {
		c.Also = sets.Without(c.Also, []Site{c.Site})
		if c.Rule == rules.ValidationDeclared {
			c.Keywords = sets.Unique(append(c.Keywords, c.Facts().Keyword))
		}
	}
	return causes
}

// Many is how many findings read as one edit. A Group of that size is folded even where its values differ,
// except for those that are breaking.
const Many = 5

func (c *Cause) addRepeat(other *Cause) {
	c.Also = append(append(c.Also, other.Site), other.Also...)
	if c.Rule == rules.ValidationDeclared {
		c.Keywords = append(c.Keywords, other.Facts().Keyword)
	}
	c.Varied = c.Varied || c.Group() != "" && c.Facts() != other.Facts()
	if c.Operation != nil && c.APIVersion != other.APIVersion {
		c.APIVersion = ""
	}
	c.absorb(other)
}

// foldKey is equal for the causes that are folded into one.
type foldKey struct {
	rule     *rules.About
	severity rules.Severity
	reason   string
	fixture  bool
	internal bool

	keyword    schema.Keyword
	gist       rules.Statement
	within     schema.StepKind
	unreleased bool
	repeated   repetition
	member     string // of an operation
}

func (c *Cause) foldKey(isOneOfMany bool) (key foldKey, folds bool) {
	key = foldKey{rule: c.Rule, severity: c.Severity, reason: c.Excuse, fixture: c.Fixture, internal: c.Internal}
	if c.Rule == rules.ValidationDeclared {
		return key, true
	}
	if key.keyword = c.Group(); key.keyword != "" {
		key.unreleased = c.IsUnreleased()
		if !isOneOfMany || c.Severity == rules.Breaking {
			key.gist = c.Gist()
		}
		return key, true
	}
	switch {
	case c.repeated != (repetition{}):
		key.repeated = c.repeated
	case c.Operation == nil:
		return key, false
	case c.graph().ListsServed && c.Kind != rules.Added && c.Kind != rules.Removed:
		key.member = strings.TrimRight(c.Field, "0123456789") // Kubernetes answers 200, 201 and 202 alike
	case c.graph().Directed && (c.Field != "" || c.Kind == rules.Changed):
		key.member = c.Field
	default:
		return key, false
	}
	key.gist, key.within, key.unreleased = c.Gist(), c.Within, c.IsUnreleased()
	return key, true
}

// repetition is equal for the places where CRDs repeat one Go type or one of its fields.
type repetition struct {
	field, description string
	names              string // of the fields of the changed object, or of the field's siblings
	site               Site   // without its version
}

func (c *Cause) repetitionAt(p *pair.Place) repetition {
	f := p.Field()
	switch own := f.Type.Element(); {
	case c.Facts().Keyword == schema.CELKeyword && len(own.Fields) > 1:
		return repetition{names: fieldNames(own)}
	case f.Type.Description != "":
		return repetition{field: f.Name, description: schema.Wording(f.Type.Description)}
	case schema.Depth(c.Field) > 1:
		return repetition{field: f.Name, names: fieldNames(p.Parent.New)}
	}
	// Right below spec, a name is too little to go by, except in the versions of one kind.
	return repetition{site: Site{schema.ShortName(c.Type), c.Field}}
}

// fieldNames returns a text that is equal for objects with the same fields.
func fieldNames(t *schema.Type) string {
	return strings.Join(sets.Sorted(sets.Map(t.Fields, func(f *schema.Field) string { return f.Name })), ",")
}
