package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// describe writes a story's note: a paragraph if that fits in the room, and else one sentence and a list.
func (w writer) describe(s *story, room int) string {
	facts := factsOf(s.changes)
	texts := w.tell(facts, s)
	if fits(texts, room) {
		return strings.Join(texts, " ")
	}
	fields := sets.Filter(facts, func(f *fact) bool { return f.isNewField() && f.Severity == compare.Info })
	others := sets.Without(facts, fields)
	isGone := func(f *fact) bool { return f.Kind.IsGone() }
	switch {
	case len(facts) > 0 && facts[0].isWholeKind() && len(texts[0]) <= room:
		return nest(texts[0], s.listed(texts[1:]), room)
	case len(fields) >= max(len(others), 2) && !slices.ContainsFunc(others, isGone):
		lead, items := w.listNewFields(fields)
		rest := w.tell(others, s)
		return nest(lead, s.listed(slices.Concat(items, rest)), room)
	case len(facts) == 0:
		return nest("Changed "+plain.Count(len(s.gates), "feature gate")+":", texts, room)
	}
	return nest("Changed "+sayNames(ownersOf(facts))+":", s.listed(texts), room)
}

// listed cuts the list short where a pull request has the rest. Without one, the list is all that readers get.
func (s *story) listed(items []string) []string {
	if s.pull.Number == 0 || len(items) <= mostItems+1 {
		return items
	}
	return append(items[:mostItems:mostItems], "And "+plain.Count(len(items)-mostItems, "more change")+".")
}

func ownersOf(facts []*fact) []string {
	return sets.Sorted(sets.Map(facts, func(f *fact) string { return ownerOf(f.Change) }))
}

// tell returns the sentences for some facts of a story, and for its gates.
func (w writer) tell(facts []*fact, s *story) []string {
	var all sentences
	swaps := swapsIn(s)
	for _, f := range facts {
		all.add(withReason(w.sayChange(f, swaps), f), w.subject(f))
	}
	for _, step := range s.gates {
		guardsNewField := func(c *compare.Change) bool { return c.Kind == compare.Added && slices.Contains(c.Gates, step.name) }
		if step.move != gateAdded || !slices.ContainsFunc(s.changes, guardsNewField) {
			all.add(step.phrase(), named(step.name))
		}
	}
	return all.texts()
}

// withReason adds why a change was accepted.
func withReason(p plain.Phrase, f *fact) plain.Phrase {
	if f.Accepted && f.Reason != "" {
		return p.Then(" Reason: " + markdown(strings.TrimRight(schema.Wording(f.Reason), ".")) + ".")
	}
	return p
}

func (w writer) sayChange(f *fact, swaps swaps) plain.Phrase {
	switch {
	case f.batch != nil && isRenaming(f.Change):
		return sayRenaming(f.Context.Batch.Prefix).Then(".")
	case isPublished(f.Change):
		return plain.NewPhrase("Made ", " public.")
	case f.Context.OnlyMarker && f.Context.Topic == compare.Requiring:
		return plain.NewPhrase("Marked ", " as required.")
	case f.Context.OnlyMarker:
		return plain.NewPhrase("Marked ", " as optional.")
	case f.Context.Resource != nil:
		return w.sayOfKind(f)
	case f.isNewField():
		return w.sayNewField(f)
	case f.Kind.IsGone() && f.Field != "":
		return withReplacement(w.sayGoneField(f), replacementOf(f, swaps)).Then(".")
	case f.Context.Topic == compare.Deprecation:
		return sayDeprecation(f.Words.Note, f)
	case f.Kind == compare.Added && f.Context.Operation:
		return withPurpose(f.Words.Note, schema.ParsePath(f.Type).Last(), f.Context.After).Then(".")
	}
	return f.Words.Note.Then(".")
}

func (w writer) sayGoneField(f *fact) plain.Phrase {
	if stage := w.old.GatingOf(f.Context.Before).Stage; f.isEarlierThanItsVersion(stage) && !f.Context.Operation {
		return f.Words.Note.Noun(string(stage) + " field")
	}
	return f.Words.Note
}

func withReplacement(p plain.Phrase, name string) plain.Phrase {
	if name == "" {
		return p
	}
	return p.ThenEither(", which was", ", which were").Then(" replaced with " + plain.Code(name))
}

func sayDeprecation(p plain.Phrase, f *fact) plain.Phrase {
	if name := replacementOf(f, nil); name != "" {
		return p.Then("; use " + plain.Code(name) + " instead.")
	}
	if reason := deprecationReason(f); reason != "" {
		return p.Then(". " + reason + ".")
	}
	return p.Then(".")
}

// advise says what users must do about a story's changes, if anything.
func (w writer) advise(s *story, room int) string {
	var all sentences
	swaps, broken := swapsIn(s), sets.Filter(factsOf(s.changes), w.needsAction)
	for _, f := range broken {
		all.add(w.advice(f, swaps), w.subject(f))
	}
	texts := all.texts()
	if fits(texts, room) {
		return strings.Join(texts, " ")
	}
	return nest("Before you upgrade, update your use of "+sayNames(ownersOf(broken))+":", texts, room)
}

// breaks is false for a swap of types, since the differences that follow it say what to do.
// A break that is accepted is still one.
func (f *fact) breaks() bool {
	return f.Severity == compare.Breaking && f.Context.Topic != compare.Swapping
}

// needsAction reports whether users must act before they upgrade. They must leave a version that goes,
// however mild its promise was. A marker only describes a built-in server, and controllers write the status.
func (w writer) needsAction(f *fact) bool {
	if f.Context.Resource != nil && f.Kind == compare.Removed {
		mayBeStored := f.Context.Resource.CRD != nil && f.breaks()
		return mayBeStored || f.Severity > compare.Info && w.servingOfAll(f) == served
	}
	isOutsideStatus := func(p compare.Path) bool {
		return p.Kind == "" || p.Path != "status" && !strings.HasPrefix(p.Path, "status.")
	}
	return f.breaks() && !f.Context.OnlyMarker && (len(f.Paths) == 0 || slices.ContainsFunc(f.Paths, isOutsideStatus))
}

func (w writer) advice(f *fact, swaps swaps) plain.Phrase {
	p := cmp.Or(f.Words.Advice, plain.NewPhrase("Check your use of ", " against the new schema"))
	if f.batch != nil && isRenaming(f.Change) {
		p = plain.NewPhrase("Use the new names of ", "")
	}
	if f.Context.Resource != nil {
		return w.adviseOnKind(p, f)
	}
	if f.Kind.IsGone() && f.Field != "" {
		if name := replacementOf(f, swaps); name != "" {
			p = p.Then("; use " + plain.Code(name) + " instead")
		}
	}
	return p.Then(".")
}
