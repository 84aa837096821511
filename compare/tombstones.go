package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

func namesField(stone schema.Tombstone, f *schema.Field) bool {
	if stone.Reserved {
		return stone.Name == f.ProtoName
	}
	return stone.Name != "" && (strings.EqualFold(stone.Name, f.Name) || strings.EqualFold(stone.Name, f.ProtoName))
}

// tombstoneOf returns the tombstone in t that stands for a field which is gone, or nil.
func tombstoneOf(f *schema.Field, t *schema.Type) *schema.Tombstone {
	stones := t.Tombstones()
	for i, stone := range stones {
		if stone.Holds(f.Number) || !stone.Reserved && stone.Last < stone.First && namesField(stone, f) {
			return &stones[i]
		}
	}
	return nil
}

// standing returns the tombstones of t that guard something. A commented-out field that is
// yet to come guards nothing, nor does one whose number the message itself uses.
func standing(t *schema.Type) []schema.Tombstone {
	return slices.DeleteFunc(slices.Clone(t.Tombstones()), func(stone schema.Tombstone) bool {
		return stone.Tentative || !stone.Reserved && stone.Holds(stone.First) && fieldNumbered(t, stone.First) != nil
	})
}

// reusesTombstone reports a field that has taken a tombstoned number or name.
func (p *pairing) reusesTombstone(n *node, before, after *schema.Type, kind Kind) bool {
	old, new := n.oldField, n.newField
	for _, stone := range slices.Concat(standing(before), after.Tombstones()) {
		var taken string
		switch {
		case stone.Tentative:
			continue
		case stone.Holds(new.Number) && (old == nil || old.Number != new.Number):
			taken = fmt.Sprintf("number %d", new.Number)
		case namesField(stone, new) && (old == nil || !namesField(stone, old)):
			taken = "the name " + stone.Name
		default:
			continue
		}
		state := "reserved"
		if !stone.Reserved {
			state = "tombstoned"
			if !strings.HasSuffix(taken, " "+stone.Name) {
				state += " for " + stone.Name
			}
		}
		f := p.report(tombstoneReused, n, "uses "+taken+", which is "+state)
		f.kind, f.tombstone = kind, &stone
		side := p.newRelease
		if slices.Contains(before.Tombstones(), stone) {
			side = p.oldRelease
		}
		f.help = fmt.Sprintf("The tombstone is at %s:%d. The next free number is %d.",
			side.Relative(stone.Pos.File), stone.Pos.Line, nextFreeNumber(before, after))
		return true
	}
	return false
}

func (p *pairing) deletedTombstones(n *node) {
	before, after := n.old, n.new
	if len(before.Tombstones()) == 0 || before.Name != after.Name {
		return
	}
	if len(after.Enum) > 0 {
		after = valuesAsFields(after)
	}
	for _, stone := range standing(before) {
		if !stone.Reserved && !after.Wire.GoSources || survives(stone, after) {
			continue
		}
		at := p.below(n, step{kind: fieldStep, name: stone.Name}, &schema.Type{Pos: stone.Pos}, nil)
		f := p.report(tombstoneDeleted, at, "tombstone deleted")
		if f.tombstone = &stone; stone.Holds(stone.First) {
			f.detail, f.old = "tombstone of number "+stone.Numbers()+" deleted", schema.Quote(stone.Numbers())
		} else {
			f.breaks = jsonOnly
		}
		if stone.Reserved {
			f.effect, f.detail = breaks, cmp.Or(stone.Name, "number "+stone.Numbers())+" is no longer reserved"
		}
	}
}

// survives reports whether all that a tombstone guarded is still guarded, or is in use, which is reported as such.
func survives(stone schema.Tombstone, t *schema.Type) bool {
	if slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return namesField(stone, f) }) {
		return true
	}
	if !stone.Holds(stone.First) {
		return slices.ContainsFunc(t.Tombstones(), func(other schema.Tombstone) bool { return strings.EqualFold(other.Name, stone.Name) })
	}
	for number := int64(stone.First); number <= int64(stone.Last); number++ {
		if i := slices.IndexFunc(t.Tombstones(), func(other schema.Tombstone) bool { return other.Holds(int32(number)) }); i >= 0 {
			number = int64(t.Tombstones()[i].Last)
		} else if fieldNumbered(t, int32(number)) == nil {
			return false
		}
	}
	return true
}

// nextFreeNumber returns a number above all that either side uses or has used.
func nextFreeNumber(before, after *schema.Type) int64 {
	var highest int64
	for _, f := range slices.Concat(before.Fields, after.Fields) {
		if !strings.HasPrefix(f.Name, "[") {
			highest = max(highest, int64(f.Number))
		}
	}
	// The second range is protobuf's own.
	stones := slices.Concat(before.Tombstones(), after.Tombstones(), []schema.Tombstone{{First: 19000, Last: 19999, Reserved: true}})
	slices.SortFunc(stones, func(a, b schema.Tombstone) int { return cmp.Compare(a.First, b.First) })
	for _, stone := range stones {
		// A reserved range far above the fields is kept for later, and the gap below it is free.
		if !stone.Reserved || stone.First == stone.Last || int64(stone.First) <= highest+1 {
			highest = max(highest, int64(stone.Last))
		}
	}
	return highest + 1
}

// tombstoneHelp writes out the tombstone that a removed field or enum value needs.
func tombstoneHelp(f *schema.Field, before, after *schema.Type) string {
	paste := fmt.Sprintf("reserved %d;\nreserved %q;", f.Number, f.ProtoName)
	if after.Wire.Generated {
		words := strings.Fields(f.Source)
		paste = fmt.Sprintf("// +k8s:deprecated=%s,protobuf=%d", f.Name, f.Number)
		if len(words) > 0 && strings.Contains(f.Source, `protobuf:"`) {
			paste = fmt.Sprintf("// %s is tombstoned to show why %d is a reserved protobuf tag.\n// %s", words[0], f.Number, strings.Join(words, " "))
		}
	}
	return fmt.Sprintf("Leave this in its place:\n%s\nThe next free number is %d.", paste, nextFreeNumber(before, after))
}

// wasAlpha reports whether a field was alpha in the old release, so that few can have relied
// on it. Where its gate says otherwise, it gives that reason.
func (p *pairing) wasAlpha(f *schema.Field) (alpha bool, whyNot string) {
	gates, known := f.Type.Gates(), false
	for _, name := range gates {
		for _, stage := range p.oldRelease.Gates[name] {
			if known = true; stage.Default {
				return false, "its gate " + name + " was on by default"
			}
		}
	}
	stage := f.Type.Stage()
	// A gate that the feature list lacks has graduated and been removed.
	marked := f.Type.Keywords.Has(schema.FeatureGate) && p.oldRelease.Gates == nil
	return known || stage == schema.Alpha || marked && stage != schema.Beta, ""
}
