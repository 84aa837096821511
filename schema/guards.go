package schema

import (
	"slices"
	"strings"
)

// Names reports whether the tombstone holds a field's name. Comments get its case wrong.
func (t Tombstone) Names(f *Field) bool {
	if t.Reserved {
		return t.Name == f.ProtoName
	}
	return t.Name != "" && (strings.EqualFold(t.Name, f.Name) || strings.EqualFold(t.Name, f.ProtoName))
}

// HasNumber reports whether the tombstone holds any number, and not only a name.
func (t Tombstone) HasNumber() bool { return t.First <= t.Last }

// TombstoneOf returns the type's tombstone that stands for a field which is gone, or nil.
func (t *Type) TombstoneOf(f *Field) *Tombstone {
	stones := t.Tombstones()
	for i, stone := range stones {
		goesByName := !stone.Reserved && !stone.Tentative && (!stone.HasNumber() || f.Number == 0)
		if stone.Holds(f.Number) || goesByName && stone.Names(f) {
			return &stones[i]
		}
	}
	return nil
}

// StandingTombstones returns the type's tombstones that guard something. A commented-out field
// that is yet to come guards nothing, nor does one whose number the message itself uses.
func (t *Type) StandingTombstones() []Tombstone {
	return slices.DeleteFunc(slices.Clone(t.Tombstones()), func(stone Tombstone) bool {
		return stone.Tentative || !stone.Reserved && stone.HasNumber() && t.FieldNumbered(stone.First) != nil
	})
}
