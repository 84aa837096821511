package campaign

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/load"
)

// A format draws, edits and judges the schemas of one kind. Every format holds its schema as a JSON tree.
type format struct {
	name, file string

	draw func(d dice) object
	// edit changes a schema in place, and returns the kind of edit. It may leave it as it was, or invalid.
	edit  func(d dice, doc object) string
	print func(doc object) []byte
	// open fails for a schema that the format's own tools refuse.
	open func(doc object, text []byte) (validator, error)
}

// A validator is the real judge of one schema. Values are JSON trees too.
type validator interface {
	// sample draws a value that is often valid.
	sample(p *pool) any
	// check says why it refuses or damages a value from a client that knows the sender's schema.
	check(value any, sender validator) error
	// isResponse says that values go from the new side to the old one.
	isResponse() bool
}

// A side is one version of a schema.
type side struct {
	doc  object
	text []byte
	validator

	valid []any // some values; only an old side has them
}

func (f *format) side(doc object) (*side, error) {
	text := f.print(doc)
	v, err := f.open(doc, text)
	return &side{doc: doc, text: text, validator: v}, err
}

// A series is the numbered pairs of a seed. Several in a row have the same old side, to share its cost.
type series struct {
	format *format
	seed   uint64

	old       *side
	oldNumber int
}

const pairsPerSchema = 8

func (s *series) pair(n int) pair {
	if number := n / pairsPerSchema; s.old == nil || s.oldNumber != number {
		s.old, s.oldNumber = s.drawOld(newDice(s.seed, forSchema, number)), number
	}
	d := newDice(s.seed, forEdits, n)
	for {
		p := pair{format: s.format, sides: []*side{s.old}}
		doc := s.old.doc
		for count := pick(d, 1, 1, 1, 2, 2, 3); len(p.edits) < count; {
			edited := clone(doc)
			kind := s.format.edit(d, edited)
			if edited = normalize(edited); compact(edited) != compact(doc) {
				doc = edited
				p.sides, p.edits = append(p.sides, &side{doc: doc}), append(p.edits, kind)
			}
		}
		if last, err := s.format.side(doc); err == nil && !bytes.Equal(last.text, s.old.text) {
			p.sides[len(p.edits)] = last
			return p
		}
	}
}

// drawOld passes over most schemas with a part that no valid value has. Chance draws many of them, and people few.
func (s *series) drawOld(d dice) *side {
	for {
		old, err := s.format.side(normalize(s.format.draw(d)))
		if err != nil {
			continue
		}
		p := newPool(d, old.doc)
		if old.valid = old.drawValid(p, *poolSize, nil, old); len(old.valid) > 0 && (d.chance(5) || !old.hasDeadPart(p)) {
			return old
		}
	}
}

// hasDeadPart reports whether values often have a field or item that no valid value has.
func (s *side) hasDeadPart(p *pool) bool {
	const draws, often = 12, 3
	counts := map[string]int{}
	for range draws {
		for _, path := range paths(s.sample(p), nil) {
			counts[strings.Join(path, "/")]++
		}
	}
	for _, value := range s.valid {
		for _, path := range paths(value, nil) {
			delete(counts, strings.Join(path, "/"))
		}
	}
	for path, count := range counts {
		if count >= often && !laterItem.MatchString(path) {
			return true
		}
	}
	return false
}

// laterItem matches the paths that a limit on size can rule out, and those of undeclared fields.
var laterItem = regexp.MustCompile(`(^|/)([1-9]|x?z)`)

// A pair is a schema, and what each of some edits made of it. The sides in between have only their doc.
type pair struct {
	format *format
	sides  []*side
	edits  []string
}

func (p pair) old() *side { return p.sides[0] }
func (p pair) new() *side { return p.sides[len(p.sides)-1] }

func (p pair) kind() string { return strings.Join(slices.Sorted(slices.Values(p.edits)), ", ") }

// An answer is what apidelta says of a pair.
type answer struct {
	passes     bool
	isSilent   bool   // it has no warning either
	undecided  string // the message of such a change
	hasRoutine bool   // a break with an example only warns, as a routine change
	err        error
}

func (p pair) ask() answer {
	source := func(s *side) load.Source {
		return load.Source{FS: fstest.MapFS{p.format.file: {Data: s.text}}}
	}
	loader := load.Loader{OnlyChanges: true} // as check sets it
	releases, err := loader.Load(source(p.old()), source(p.new()))
	if err != nil {
		return answer{err: err}
	}
	report, err := compare.Releases(releases[0], releases[1], compare.Options{})
	if err != nil {
		return answer{err: err}
	}
	said := answer{passes: report.Summary.Breaking == 0, isSilent: report.Summary.Breaking+report.Summary.Warning == 0}
	for _, change := range report.Changes {
		if change.Proof == compare.Undecided {
			said.undecided = change.Message
		}
		isRoutine := slices.ContainsFunc(change.Reasons, func(r compare.Reason) bool { return r.Step == "routine" })
		said.hasRoutine = said.hasRoutine || isRoutine && change.Proof == compare.ByExample && change.Severity == compare.Warning
	}
	return said
}

func (p pair) ends() (sender, receiver *side) {
	if p.old().isResponse() {
		return p.new(), p.old()
	}
	return p.old(), p.new()
}

// breaks says why the receiver refuses a value that is valid for the sender. It is nil for any other value.
func (p pair) breaks(value any) error {
	if sender, _ := p.ends(); !sender.accepts(value) {
		return nil
	}
	return p.refusals()(value)
}

// errNeedsWarning marks a refusal that is no break, provided that the report warns.
var errNeedsWarning = errors.New("no warning tells of it")

// errInStatus marks a refusal by the status subresource. A new field is taken for routine there, and the report must say so.
var errInStatus = errors.New("in the status")

// refusals returns the receiver's check of the sender's values.
func (p pair) refusals() func(value any) error {
	sender, receiver := p.ends()
	said := sync.OnceValue(p.ask)
	return func(value any) error {
		err := receiver.check(value, sender.validator)
		if errors.Is(err, errNeedsWarning) && !said().isSilent || errors.Is(err, errInStatus) && said().hasRoutine {
			return nil
		}
		return err
	}
}

// explain tells how the least part of a witness breaks.
func (p pair) explain(witness any) string {
	if p.breaks(witness) == nil {
		return "No value in the pool breaks."
	}
	witness = shrinkValue(witness, func(v any) bool { return p.breaks(v) != nil })
	return fmt.Sprintf("%s is valid for its sender, and then: %v", compact(witness), p.breaks(witness))
}

func (s *side) accepts(value any) bool { return s.check(value, s.validator) == nil }

// findBreak tries the sender's own values, and then some that are drawn with both schemas in view.
func (p pair) findBreak(d dice) (witness any, found bool) {
	sender, receiver := p.ends()
	count := *poolSize / 2
	if sender.valid == nil {
		count = *poolSize
	}
	refusal := p.refusals()
	isRefused := func(value any) bool { return refusal(value) != nil }
	if i := slices.IndexFunc(sender.valid, isRefused); i >= 0 {
		return sender.valid[i], true
	}
	values := sender.drawValid(newPool(d, sender.doc, receiver.doc), count, sender.valid, sender, receiver)
	if i := slices.IndexFunc(values, isRefused); i >= 0 {
		return values[i], true
	}
	return nil, false
}

// drawValid draws values in the shapes of some sides, and returns those that s accepts and that are not yet known.
// Half are a valid value with one part redrawn, since few values meet a strict schema by chance.
func (s *side) drawValid(p *pool, count int, known []any, shapes ...*side) []any {
	seen := map[string]bool{}
	for _, value := range known {
		seen[compact(value)] = true
	}
	valid := append([]any{}, known...)
	for range count {
		value := pick(p.dice, shapes...).sample(p)
		if len(valid) > 0 && p.chance(50) {
			value = p.cross(pick(p.dice, valid...), value)
		}
		if key := compact(value); !seen[key] {
			seen[key] = true
			if s.accepts(value) {
				valid = append(valid, value)
			}
		}
	}
	return valid[len(known):]
}
