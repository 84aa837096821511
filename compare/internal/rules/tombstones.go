package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// guard is the tombstone that a removed field or enum value lacks.
type guard struct {
	isNeeded  bool
	field     *schema.Field
	generated bool // it belongs in Go
	nextFree  int64
}

func guardFor(f pair.Field) guard {
	return guard{true, f.OldField, f.NewParent.Wire.Generated, f.NextFreeNumber()}
}

// help writes the tombstone out.
func (g guard) help() string {
	if !g.isNeeded {
		return ""
	}
	f := g.field
	var paste string
	switch words := strings.Fields(f.Source); {
	case !g.generated:
		paste = fmt.Sprintf("reserved %d;\nreserved %q;", f.Number, f.ProtoName)
	case strings.Contains(f.Source, `protobuf:"`):
		paste = fmt.Sprintf("// %s is tombstoned to show why %d is a reserved protobuf tag.\n// %s",
			words[0], f.Number, strings.Join(words, " "))
	default:
		paste = fmt.Sprintf("// +k8s:deprecated=%s,protobuf=%d", f.Name, f.Number)
	}
	return "Leave this in its place:\n" + paste + "\n" + sayNextFree(g.nextFree)
}

// burial is a field that is gone, with a tombstone in its place.
type burial struct {
	Facts
	required bool // it was proto2's required
	recent   bool // its gate is of an unknown stage, and no later field was without one
	gating   schema.Gating
}

var _ = define(Rule[burial]{
	ID:     "field-tombstoned",
	Doc:    "A field is gone, and a tombstone comment or `reserved` statement guards its number.",
	Kind:   Tombstoned,
	Effect: breaks,
	Breaks: JSON,
	Find: on(func(f pair.Field) (burial, bool) {
		if !f.IsGone() {
			return burial{}, false
		}
		b := burial{Facts: Facts{Old: schema.Quote(f.Old.String()), Tombstone: f.NewParent.TombstoneOf(f.OldField)}}
		if f.OldField.WireRequired {
			b.required, b.Breaks = true, Wire|JSON
		} else if b.Tombstone != nil {
			b.gating = f.OldGating()
			b.recent = b.gating.Gate != "" && b.gating.Stage == "" && f.WasNewest()
		}
		return b, b.Tombstone != nil
	}),
	Except: []Exception[burial]{
		where("the feature list shows its gate off by default or, without that list, "+
			"it was called alpha or was gated like every field after it",
			burial.wasOff,
			doubtful).
			because("few can have turned it on"),
	},
	Alike: func(b burial) burial {
		b.Tombstone = nil
		return b
	},
	Say: func(b burial) Words {
		w := Words{Detail: "was " + b.Old.Text(), Note: phrase("Removed ", "").With("from"), Advice: stopUsing}
		switch {
		case b.required:
			w.Detail += " and required"
		case b.gating.Stage == schema.Alpha:
			w.Detail += ", alpha"
		case b.gating.Enabled:
			w.Detail += "; its gate " + b.gating.Gate + " was on by default"
		case b.recent:
			w.Detail += "; probably alpha, since it and every later field had a feature gate"
		case b.wasOff():
			w.Detail += "; its gate was off by default"
		case b.gating.Gate != "":
			w.Detail += "; nothing shows that its gate was still off"
		}
		return w
	},
})

// wasOff reports whether few can have relied on the field.
func (b burial) wasOff() bool {
	isBetaAndOff := b.gating.Listed && b.gating.Stage == schema.Beta && !b.gating.Enabled
	return b.gating.Stage == schema.Alpha || isBetaAndOff || b.recent
}

// guarded is what a tombstone holds, wherever it stands.
func guarded(stone schema.Tombstone) schema.Tombstone {
	stone.Comment, stone.Pos = "", schema.Position{}
	return stone
}

// trespass is a field or enum value that uses what a tombstone guards.
type trespass struct {
	Facts
	stone    schema.Tombstone // without its place
	byNumber bool
	number   int32
	stoneAt  schema.Position // relative to its side's source
	nextFree int64
}

func findTrespass(f pair.Field) (trespass, bool) {
	stone, byNumber := f.TakenTombstone()
	if stone == nil {
		return trespass{}, false
	}
	side := f.Graph.NewRelease
	if slices.Contains(f.OldParent.Tombstones(), *stone) {
		side = f.Graph.OldRelease
	}
	t := trespass{
		Facts: Facts{Tombstone: stone, Kind: Changed}, stone: guarded(*stone), byNumber: byNumber, number: f.NewField.Number,
		stoneAt:  schema.Position{File: side.Relative(stone.Pos.File), Line: stone.Pos.Line},
		nextFree: f.NextFreeNumber(),
	}
	return t, true
}

var _ = define(Rule[trespass]{
	ID:     "tombstone-reused",
	Doc:    "A tombstoned or reserved name or number is in use again. Data written for the old field is read as the new one.",
	Kind:   Added,
	Effect: breaks,
	Always: true,
	Breaks: Wire | JSON,
	Find: each(
		on(func(f pair.Field) (trespass, bool) {
			t, ok := findTrespass(f)
			if f.IsNew() {
				t.Kind = Added
			} else if f.IsRenamedInJSON() {
				t.Kind = Renamed
			}
			return t, ok
		}),
		on(func(v pair.EnumValue) (trespass, bool) { return findTrespass(v.Field) }),
	),
	Pin: func(t trespass) []string { return []string{t.Tombstone.Name, fmt.Sprint(t.number)} },
	Alike: func(t trespass) trespass {
		t.Tombstone, t.stoneAt, t.nextFree = nil, schema.Position{}, 0
		return t
	},
	Say: sayTrespass,
	Help: func(t trespass) string {
		if t.number == 0 && !t.Tombstone.Reserved {
			return fmt.Sprintf("The tombstone is at %s. Choose another name.", t.stoneAt)
		}
		return fmt.Sprintf("The tombstone is at %s. %s", t.stoneAt, sayNextFree(t.nextFree))
	},
})

func sayTrespass(t trespass) Words {
	stone := t.stone
	taken, inNote := "the name "+stone.Name, "the name "+plain.Code(stone.Name)
	if t.byNumber {
		taken, inNote = fmt.Sprint("number ", t.number), fmt.Sprint("the protobuf number ", t.number)
	}
	state := "tombstoned"
	if stone.Reserved {
		state = "reserved"
	}
	w := Words{
		Detail: "uses " + taken + ", which is " + state,
		Note:   phrase("Gave ", " "+inNote+", which was "+state),
		Advice: phrase("Check stored data and older peers for values of the earlier field, which are now read as ", ""),
	}
	if t.Kind == Added {
		w.Note = phrase("Added ", " with "+inNote+", which was "+state)
	}
	if t.byNumber && !stone.Reserved {
		w.Detail += " for " + stone.Name
	}
	return w
}

// lostGuard is a tombstone that is gone.
type lostGuard struct {
	Facts
	stone schema.Tombstone // without its place
}

var _ = define(Rule[lostGuard]{
	ID:     "tombstone-deleted",
	Doc:    "A tombstone is gone, so nothing stops the next author from reusing its number.",
	Effect: doubtful,
	Breaks: Wire,
	Topic:  Housekeeping,
	Find: on(func(t pair.Tombstone) (lostGuard, bool) {
		f := Facts{Tombstone: &t.Stone, Breaks: JSON}
		if t.Stone.HasNumber() {
			f.Old, f.Breaks = schema.Quote(t.Stone.Numbers()), Wire
		}
		wouldBeSeen := t.Stone.Reserved || t.NewParent.Go != nil
		return lostGuard{f, guarded(t.Stone)}, wouldBeSeen && !survives(t.Stone, t.NewParent)
	}),
	Except: []Exception[lostGuard]{
		where("it was a `reserved` statement, which compilers enforce", func(l lostGuard) bool { return l.stone.Reserved }, breaks),
	},
	Alike: func(l lostGuard) lostGuard { return lostGuard{stone: l.stone} },
	Say: func(l lostGuard) Words {
		switch stone := l.stone; {
		case stone.Reserved:
			return Words{Detail: cmp.Or(stone.Name, "number "+stone.Numbers()) + " is no longer reserved"}
		case stone.HasNumber():
			return Words{Detail: "tombstone of number " + stone.Numbers() + " deleted"}
		}
		return Words{Detail: "tombstone deleted"}
	},
})

// survives reports whether all that a tombstone guarded is still guarded, or is in use, which is reported as such.
func survives(stone schema.Tombstone, t *schema.Type) bool {
	if slices.ContainsFunc(t.Fields, stone.Names) {
		return true
	}
	stones := t.Tombstones()
	if !stone.HasNumber() {
		return slices.ContainsFunc(stones, func(other schema.Tombstone) bool { return strings.EqualFold(other.Name, stone.Name) })
	}
	for number := int64(stone.First); number <= int64(stone.Last); number++ {
		i := slices.IndexFunc(stones, func(other schema.Tombstone) bool { return other.Holds(int32(number)) })
		if i >= 0 {
			number = int64(stones[i].Last)
		} else if t.FieldNumbered(int32(number)) == nil {
			return false
		}
	}
	return true
}
