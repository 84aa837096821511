package pair

import (
	"slices"
	"unicode"

	"github.com/apidelta/apidelta/schema"
)

// This file says whose name or number a field has taken.

// IsRenumbered reports whether a field that both sides have has another protobuf number.
func (f Field) IsRenumbered() bool { return f.IsKept() && f.OldField.Number != f.NewField.Number }

// FormerHolder returns the old field that had the new one's number, or nil.
func (f Field) FormerHolder() *schema.Field {
	if f.OldParent.Wire == nil || f.NewField.Number == 0 && f.IsNew() {
		return nil
	}
	return f.Graph.WithNumber(f.OldParent, f.NewField.Number)
}

// IsRenamedInJSON reports whether a field that both sides have goes by another name in JSON.
func (f Field) IsRenamedInJSON() bool {
	old, new := f.OldField, f.NewField
	if !f.IsKept() || old.Inline && new.Inline {
		return false
	}
	if !old.NameGuessed && !new.NameGuessed {
		return old.Name != new.Name
	}
	// Kubernetes' JSON names never start with a capital, though some protobuf names do.
	onlyFirstLetter := schema.FoldName(old.Name) == schema.FoldName(new.Name) && old.Name[1:] == new.Name[1:]
	return old.ProtoName != new.ProtoName && !onlyFirstLetter
}

// TakenTombstone returns the tombstone whose number or name a new, renamed or renumbered field has taken.
func (f Field) TakenTombstone() (stone *schema.Tombstone, byNumber bool) {
	if f.OldParent.Wire == nil && f.OldParent.Go == nil || !f.IsNew() && !f.IsRenumbered() && !f.IsRenamedInJSON() {
		return nil, false
	}
	for _, stone := range slices.Concat(f.OldParent.StandingTombstones(), f.NewParent.Tombstones()) {
		switch {
		case stone.Tentative:
		case stone.Holds(f.NewField.Number) && (f.IsNew() || f.IsRenumbered()):
			return &stone, true
		case takesName(f.NewField, stone) && (f.IsNew() || !takesName(f.OldField, stone)):
			return &stone, false
		}
	}
	return nil, false
}

// takesName reports whether a field has a tombstone's name. Case matters in JSON, but a
// tombstone that has only Go's name for its field starts with a capital.
func takesName(f *schema.Field, stone schema.Tombstone) bool {
	isJSONName := stone.Name != "" && unicode.IsLower(rune(stone.Name[0]))
	if isJSONName && !stone.Reserved {
		return stone.Name == f.Name || stone.Name == f.ProtoName
	}
	return stone.Names(f)
}

// TakesTombstone reports whether there is a TakenTombstone.
func (f Field) TakesTombstone() bool {
	stone, _ := f.TakenTombstone()
	return stone != nil
}
