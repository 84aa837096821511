package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// convention is one of Kubernetes' API conventions that a declaration alone can break.
type convention struct {
	breach, fix string
	concerns    func(declaration) bool // picks the fields that could keep or break it; nil for all
	isBroken    func(declaration) bool

	// strict says that only some projects ask for it, so it counts only where nearly all old fields keep it.
	strict bool
	// waivable says that projects depart from it on purpose, so one old field that does ends it.
	waivable bool
}

// Accepted changes keep a digest of the first pinnedConventions, so those keep their order and words.
const pinnedConventions = 8

var conventions = [...]convention{
	{
		breach: "no list type", fix: "Mark the list `+listType=atomic`, `set` or `map`.",
		concerns: declaration.isList, isBroken: func(d declaration) bool { return d.Go.ListType == "" },
	},
	{
		breach: "neither +optional nor +required", fix: "Mark it `+optional` or `+required`.",
		isBroken: func(d declaration) bool { return !d.Go.StatesOptional && !d.Go.StatesRequired },
	},
	{
		breach: "not camelCase", fix: "Give its JSON tag a name such as `maxSize`.",
		isBroken: func(d declaration) bool { return !isCamelCase(d.Name) },
	},
	{
		breach: "another name in Go", fix: "Use one name, with a capital only in Go.",
		isBroken: declaration.hasOtherGoName,
	},
	{
		breach: "a float", fix: "Floats do not round-trip; use an integer or a `resource.Quantity`.",
		concerns: declaration.isNumber, isBroken: func(d declaration) bool { return strings.HasPrefix(d.Go.Basic, "float") },
	},
	{
		breach: "unsigned", fix: "Use `int32` or `int64`, with a minimum of 0.",
		concerns: declaration.isNumber, isBroken: func(d declaration) bool { return strings.HasPrefix(d.Go.Basic, "uint") },
	},
	{
		breach: "zero reads as unset", fix: "Make it a pointer.",
		concerns: declaration.mayBeZeroOrUnset,
		isBroken: func(d declaration) bool { return !d.Go.Pointer && swallowedZero(d.Field) == "" },
	},
	{
		breach: "no description", fix: "Say in its comment what it is for.",
		isBroken: declaration.lacksDescription,
	},
	{
		breach: "an optional struct that is always written", fix: "Make it a pointer, since `omitempty` keeps a struct.",
		concerns: declaration.isOptionalStruct, isBroken: func(d declaration) bool { return !d.Go.Pointer && !d.Go.OmitZero },
	},
	{
		breach: "optional without omitempty", fix: "Add `omitempty` to its JSON tag.",
		concerns: func(d declaration) bool { return d.Go.StatesOptional && (d.Go.Pointer || !d.api.IsGoStruct(d.Field)) },
		isBroken: func(d declaration) bool { return !d.Go.OmitEmpty && !d.Go.OmitZero },
	},
	{
		breach: "required, yet its zero is left out", fix: "Make it a pointer, or drop `omitempty`.",
		concerns: func(d declaration) bool { return d.Presence == schema.Required && meaningfulZero(d.Field) != "" },
		isBroken: func(d declaration) bool { return !d.Go.SendsZero() },
	},
	{
		breach: "required, yet defaulted", fix: "Mark it `+optional`, or drop the default.",
		concerns: func(d declaration) bool { return d.Type.Keywords.Has(schema.Default) },
		isBroken: func(d declaration) bool { return d.Go.StatesRequired && !d.Go.StatesOptional },
	},
	{
		breach: "an integer of another size", fix: "Use `int32` or `int64`.",
		concerns: declaration.isNumber,
		isBroken: func(d declaration) bool { return slices.Contains([]string{"int", "int8", "int16"}, d.Go.Basic) },
	},
	{
		breach: "a pointer to a list or map", fix: "Drop the pointer.",
		concerns: func(d declaration) bool { return d.isList() || d.isMap() },
		isBroken: func(d declaration) bool { return d.Go.Pointer },
	},
	{
		breach: "a map of objects", fix: "Use a list of named items, with `+listType=map`.", waivable: true,
		concerns: declaration.isMap, isBroken: func(d declaration) bool { return len(d.api.Content(d.Type).Fields) > 1 },
	},
	{
		breach: "untyped", fix: "Give it a concrete type, or use `runtime.RawExtension`.",
		isBroken: func(d declaration) bool { return d.Go.Basic == "any" },
	},
	{
		breach: "nullable", fix: "Drop `+nullable`; patches take null for a deletion.",
		concerns: func(d declaration) bool { return d.Go.Pointer || d.isList() || d.isMap() },
		isBroken: func(d declaration) bool { return d.Type.Nullable },
	},
	{
		breach: "a duration without its unit", fix: "Use an integer with a name such as `timeoutSeconds`.",
		concerns: func(d declaration) bool { return d.isUnitlessDuration() || d.endsIn("Seconds") },
		isBroken: declaration.isUnitlessDuration,
	},
	{
		breach: "named as a timestamp", fix: "End its name in `Time`.",
		concerns: func(d declaration) bool { return d.endsIn("Time", "Timestamp") },
		isBroken: func(d declaration) bool { return d.endsIn("Timestamp") },
	},
	{
		breach: "named as a reference", fix: "End its name in `Ref` or `Refs`.",
		concerns: func(d declaration) bool { return d.endsIn("Ref", "Refs", "Reference", "References") },
		isBroken: func(d declaration) bool { return d.endsIn("Reference", "References") && d.Name != "reference" },
	},
	{
		breach: "named isSomething", fix: "Name a bool for the property, as in `ready`.",
		concerns: declaration.isBool, isBroken: func(d declaration) bool { return pair.AddsWord(d.Name, "is") },
	},
	{
		breach: "a phase", fix: "Report conditions instead.",
		concerns: func(d declaration) bool { return d.Name == "phase" || d.Name == "conditions" },
		isBroken: func(d declaration) bool { return d.Name == "phase" },
	},
	{
		breach: "conditions of another form", fix: "Use `[]metav1.Condition`, with `+listType=map` and `+listMapKey=type`.",
		concerns: func(d declaration) bool {
			return d.Name == "conditions" && d.isList() && strings.HasSuffix(d.holder.Name, "Status")
		},
		isBroken: func(d declaration) bool {
			return schema.ShortName(d.Type.Items.Ref) != "Condition" || d.Go.ListType != "" && d.Go.ListKeys != `["type"]`
		},
	},
	{
		breach: "values that are not CamelCase", fix: "Spell them as `OnFailure` is.",
		concerns: func(d declaration) bool { return d.Go.Basic == "string" && len(d.Type.Element().Enum) > 0 },
		isBroken: func(d declaration) bool { return slices.ContainsFunc(d.Type.Element().EnumValues(), isLowerCaseWord) },
	},
	{
		breach: "a status without its subresource", fix: "Mark the kind `+kubebuilder:subresource:status`.",
		concerns: func(d declaration) bool { return d.Name == "status" && d.customKind() != nil },
		isBroken: func(d declaration) bool { return !d.customKind().Keywords.Has(schema.StatusSubresource) },
	},
	{
		breach: "no upper bound", fix: "Give it a `MaxLength` or `MaxItems`.", strict: true,
		concerns: func(d declaration) bool { return d.holder.IsCustom() && (d.isList() || d.isFreeText()) },
		isBroken: func(d declaration) bool {
			return !d.Type.Keywords.Has(schema.MaxLength) && !d.Type.Keywords.Has(schema.MaxItems)
		},
	},
	{
		breach: "the comment of another field", fix: "Say what this one is for.",
		isBroken: declaration.hasCopiedComment,
	},
	{
		breach: "a bool", fix: "Use a string with two values, which can gain a third.", strict: true,
		concerns: func(d declaration) bool { return d.isBool() || d.Go.Basic == "string" && len(d.Type.Enum) > 0 },
		isBroken: declaration.isBool,
	},
}

func (d declaration) isList() bool { return d.Type.Items != nil }
func (d declaration) isMap() bool  { return d.Type.Values != nil }
func (d declaration) isBool() bool { return d.Type.Kinds == schema.Boolean }
func (d declaration) isNumber() bool {
	return d.Type.Element().Kinds&schema.Number != 0 && d.Go.Basic != "any"
}

func (d declaration) isFreeText() bool {
	return d.Type.Kinds == schema.String && len(d.Type.Enum) == 0 && !d.Type.Keywords.Has(schema.Format)
}

func (d declaration) endsIn(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(d.Go.Name, word) })
}

// lacksDescription lets a CRD's field do with that of its struct, as controller-gen does.
func (d declaration) lacksDescription() bool {
	return d.Type.Description == "" && (!d.holder.IsCustom() || d.api.Resolve(d.Type).Description == "")
}

// hasCopiedComment reports whether a comment opens as "maxSize is" does, about another field of the struct,
// and never names its own.
func (d declaration) hasCopiedComment() bool {
	subject, _, _ := strings.Cut(d.Type.Description, " is ")
	isSubject := func(f *schema.Field) bool { return strings.EqualFold(f.Name, subject) }
	return subject != "" && slices.ContainsFunc(d.holder.Fields, isSubject) &&
		!strings.Contains(strings.ToLower(d.Type.Description), strings.ToLower(d.Name))
}

// hasOtherGoName lets Go add "Value" where the JSON name is that of a type, as BoolValues does to bools.
func (d declaration) hasOtherGoName() bool {
	return isCamelCase(d.Name) && !strings.EqualFold(d.Name, d.Go.Name) &&
		!strings.EqualFold(d.Name, strings.Replace(d.Go.Name, "Value", "", 1))
}

// mayBeZeroOrUnset passes over observedGeneration, which the conventions declare plainly since generations start at 1.
func (d declaration) mayBeZeroOrUnset() bool {
	return d.Presence == schema.Optional && meaningfulZero(d.Field) != "" && d.Name != "observedGeneration"
}

// isOptionalStruct passes over the parts of a kind, and a struct such as Time whose zero is null.
func (d declaration) isOptionalStruct() bool {
	return d.Presence == schema.Optional && d.api.IsGoStruct(d.Field) && d.Name != "spec" && d.Name != "status" &&
		d.api.WrittenUnset(d.Field) != schema.Null
}

func (d declaration) isUnitlessDuration() bool {
	return schema.ShortName(d.Type.Ref) == "Duration" ||
		d.Type.Kinds == schema.Integer && d.endsIn("Timeout", "Interval", "Period", "Duration", "Delay")
}

// customKind returns the kind for controller-gen whose own struct has the field, or nil.
func (d declaration) customKind() *schema.Resource {
	for _, r := range d.api.Resources {
		if r.Type == d.holder.Name && d.holder.IsCustom() {
			return r
		}
	}
	return nil
}

// isExempt reports whether conventions pass over the field: JSON lacks it, or every kind has it in the same form.
func (d declaration) isExempt() bool {
	return d.Go == nil || d.Inline || d.Go.Hidden || d.Name == "metadata" || d.Name == "items" && d.holder.IsListKind()
}

func isCamelCase(name string) bool {
	isForeign := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return unicode.IsLower(rune(name[0])) && !strings.ContainsFunc(name, isForeign)
}

// isLowerCaseWord passes over a value with a digit, dot or slash, which is spelled as something outside the API is.
func isLowerCaseWord(v schema.Value) bool {
	word := v.Text()
	return word != "" && unicode.IsLower(rune(word[0])) && !strings.ContainsAny(word, "0123456789./")
}

func (c convention) judge(d declaration) (concerned, broken bool) {
	concerned = !d.isExempt() && (c.concerns == nil || c.concerns(d))
	return concerned, concerned && c.isBroken(d)
}

// isHeldTo reports whether the old fields around a new one show that their authors care for the convention:
// fewer than three in five break it or, for a strict one, at most one in twenty.
func (c convention) isHeldTo(m pair.Fresh) bool {
	const leastBreaches, leastForStrict = 3, 10 // fewer fields show no habit
	var all, breaches int
	for _, t := range m.Precedents {
		for _, f := range t.Fields {
			concerned, broken := c.judge(declaration{f, t, m.Graph.OldAPI})
			if concerned {
				all++
			}
			if broken {
				breaches++
			}
		}
	}
	if c.waivable {
		return breaches == 0
	}
	if c.strict {
		return all >= leastForStrict && 20*breaches <= all
	}
	return breaches < leastBreaches || 5*breaches < 3*all
}

// breaches is the conventions that a field breaks.
type breaches struct {
	Facts
	broken, reported [len(conventions)]bool
}

func eachConvention(picked []bool, part func(convention) string) []string {
	var parts []string
	for i, isPicked := range picked {
		if isPicked {
			parts = append(parts, part(conventions[i]))
		}
	}
	return parts
}

func breachOf(c convention) string { return c.breach }

var _ = define(Rule[breaches]{
	ID: "convention",
	Doc: "A new Go field goes against one of Kubernetes' API conventions that its package mostly keeps. " +
		"It is cheap to mend now, and breaking after the release.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Pin:    func(b breaches) []string { return eachConvention(b.broken[:pinnedConventions], breachOf) },
	Find: on(func(m pair.Fresh) (b breaches, found bool) {
		for i, c := range conventions {
			_, b.broken[i] = c.judge(newDeclaration(m.Place))
			b.reported[i] = b.broken[i] && c.isHeldTo(m)
		}
		return b, slices.Contains(b.reported[:], true) && !m.Exposure().Unserved
	}),
	Say: func(b breaches) Words {
		return Words{Detail: "against conventions: " + strings.Join(eachConvention(b.reported[:], breachOf), ", ")}
	},
	Help: func(b breaches) string {
		return strings.Join(eachConvention(b.reported[:], func(c convention) string { return c.fix }), " ")
	},
})
