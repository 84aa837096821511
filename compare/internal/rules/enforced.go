package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Kubernetes validates its own types in hand-written Go, and their schemas catch up years later.
// This file tells a rule that is only written down from one that is new. Only the old side's files
// are evidence, and a CRD has none, since there the schema is the validation.

// evidence is what the old side shows of a rule that the new side declares.
type evidence uint8

const (
	noEvidence evidence = iota
	saidRequired
	requiredChild
	wasListKey
	hadConstants
	onlyResponses
)

// restatement is a rule that was in force before it was declared.
type restatement struct {
	Facts
	evidence evidence
	child    string // the field below that was required
}

var _ = define(Rule[restatement]{
	ID: "already-enforced",
	Doc: "A built-in Kubernetes type declares a rule that the old side's files show to have been in force. " +
		"The finding names that evidence.",
	Effect: harmless,
	Topic:  Declaring,
	Find: each(
		on(func(f pair.Field) (restatement, bool) {
			if was, now, ok := changedPresence(f); !ok || was != schema.Optional || now != schema.Required {
				return restatement{}, false
			}
			r := whyRequired(f.Place)
			return r, r.evidence != noEvidence
		}),
		on(func(e pair.Enum) (restatement, bool) {
			f, _ := enumFacts(e)
			return restatement{Facts: f, evidence: hadConstants}, f.added() && !isMarked(e) && listsOldConstants(e)
		}),
		on(func(k pair.Keyword) (restatement, bool) {
			return restatement{Facts: factsOf(k), evidence: onlyResponses}, k.Name == schema.ListType && isListItems(k.Place)
		}),
	),
	Say: func(r restatement) Words {
		declared := "declared required"
		switch r.Keyword {
		case schema.EnumKeyword:
			declared = "declared one of " + showAll(r.New.Items())
		case schema.ListType:
			declared = "declares another list type"
		}
		return Words{Detail: declared + "; " + r.sayEvidence()}
	},
})

func (r restatement) sayEvidence() string {
	switch r.evidence {
	case saidRequired:
		return "its description already said so"
	case requiredChild:
		return "it is no pointer, and " + r.child + " was already required"
	case wasListKey:
		return "it was already its list's key"
	case hadConstants:
		return "its Go type already had the constants"
	default:
		return "a list of objects is only ever a response"
	}
}

// mayLag reports whether a place's schema can lag behind its validation. Kubebuilder's markers are the validation.
func mayLag(p *pair.Place) bool { return p.IsFromGo() && !p.Enclosing().IsCustom() }

// whyRequired returns the evidence that leaving out a field already failed.
func whyRequired(p *pair.Place) restatement {
	if p.OldField == nil || !mayLag(p) {
		return restatement{}
	}
	api, old := p.OldDeclaration()
	switch {
	case isListItems(p):
		return restatement{evidence: onlyResponses}
	case hasDefault(old):
		return restatement{}
	case old.Type.SaysRequired():
		return restatement{evidence: saidRequired}
	case isListKey(p):
		return restatement{evidence: wasListKey}
	}
	if child := requiredBelow(api, old, 0); child != "" {
		return restatement{evidence: requiredChild, child: child}
	}
	return restatement{}
}

func hasDefault(f *schema.Field) bool {
	_, said := f.Type.SaidDefault()
	return said || f.Type.Keywords.Has(schema.Default) || f.Type.Keywords.Has(schema.DefaultName)
}

// isListItems reports whether a place is the items of a kind such as PodList.
func isListItems(p *pair.Place) bool {
	return p.OldField != nil && p.OldField.Name == "items" && p.Parent.Old.IsListKind() && p.IsFromGo()
}

// isListKey reports whether a field's type is used only in lists that the field is a key of.
func isListKey(p *pair.Place) bool {
	name := schema.Quote(p.OldField.Name)
	label := p.Label()
	if len(label.Top.Users) == 0 || !slices.Equal(label.Path, schema.Path{schema.ToField(p.OldField.Name)}) {
		return false
	}
	return !slices.ContainsFunc(label.Top.Users, func(user *pair.Place) bool {
		if user.Step.Kind != schema.ItemStep {
			return true
		}
		list := user.Parent.Old.Keywords
		return list.Get(schema.PatchMergeKey) != name && !slices.Contains(list.Get(schema.ListMapKeys).Items(), name)
	})
}

// maxStructDepth bounds how far below a struct a required field is looked for.
const maxStructDepth = 4

// requiredBelow returns a required field that a struct lacks when it is left out, and so decodes as empty.
func requiredBelow(api *schema.API, f *schema.Field, depth int) string {
	if f.Go == nil || f.Go.Pointer || f.Type.Ref == "" || depth == maxStructDepth {
		return ""
	}
	for _, child := range api.Members(f.Type) {
		if child.Go == nil || hasDefault(child) {
			continue
		}
		// A zero, a false and an empty struct may be valid, and the server cannot tell them from no value.
		isMissed := child.Go.Pointer || child.Type.Kinds == schema.String || child.Type.Kinds == schema.Array
		if isMissed && (child.Presence == schema.Required || child.Type.SaysRequired()) {
			return child.Name
		}
		if deeper := requiredBelow(api, child, depth+1); deeper != "" {
			return child.Name + "." + deeper
		}
	}
	return ""
}

// oldConstants returns the values that the old side's Go declares for a field.
func oldConstants(e pair.Enum) []schema.Value {
	field := e.NearestField()
	if field == nil || !mayLag(field) {
		return nil
	}
	_, old := field.OldDeclaration()
	if old == nil || old.Go == nil {
		return nil
	}
	if marked := old.Type.Element(); len(marked.Enum) > 0 {
		return marked.EnumValues()
	}
	// A constant for the empty string stands for a field that is not set.
	return sets.Without(old.Go.Constants(), []schema.Value{`""`})
}

// listsOldConstants reports whether a new enum has every value that the old Go type named.
func listsOldConstants(e pair.Enum) bool {
	return len(oldConstants(e)) > 0 && !dropsOldConstant(e)
}

// dropsOldConstant reports whether a new enum lacks a value that the old Go type named.
func dropsOldConstant(e pair.Enum) bool {
	return len(sets.Without(oldConstants(e), e.Now.EnumValues())) > 0
}
