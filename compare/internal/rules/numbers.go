package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// onFieldOrValue makes a predicate for fields serve the values of protobuf enums too.
func onFieldOrValue[F facts](find func(pair.Field) (F, bool)) finders[F] {
	return each(on(find), on(func(v pair.EnumValue) (F, bool) { return find(v.Field) }))
}

func isRenumbered(f pair.Field) bool { return f.IsKept() && f.OldField.Number != f.NewField.Number }

// formerHolder returns the old field that had the new one's number, or nil.
func formerHolder(f pair.Field) *schema.Field {
	if f.OldParent.Wire == nil || f.NewField.Number == 0 && f.IsNew() {
		return nil
	}
	return f.OldParent.FieldNumbered(f.NewField.Number)
}

func renumbering(f pair.Field) Facts {
	value := func(f *schema.Field) schema.Value { return schema.Value(strconv.Itoa(int(f.Number))) }
	return Facts{Old: value(f.OldField), New: value(f.NewField), Kind: Changed}
}

func sayRenumbering(f Facts) Words {
	return Words{
		Detail: fmt.Sprintf("protobuf number %s → %s", f.Old, f.New), StatesNumber: true,
		Note:   changedFromTo("protobuf number", code(f.Old), code(f.New)),
		Advice: reencode,
	}
}

var _ = define(Rule[Facts]{
	ID:     "number-changed",
	Doc:    "A field or enum value has another protobuf number, so stored data and older peers no longer agree with it.",
	Effect: breaks,
	Breaks: Wire,
	Find: onFieldOrValue(func(f pair.Field) (Facts, bool) {
		if !isRenumbered(f) || takesTombstone(f) || formerHolder(f) != nil {
			return Facts{}, false
		}
		return renumbering(f), true
	}),
	Say: sayRenumbering,
})

// reuse is a number that passed from one field to another.
type reuse struct {
	Facts
	number             int32
	holder, holderType string // the field that had it
	nextFree           int64  // set where the field that took it is new
}

var _ = define(Rule[reuse]{
	ID:     "number-reused",
	Doc:    "A protobuf number passed from one field to another. Stored data decodes into the wrong field, or not at all.",
	Kind:   Added,
	Effect: breaks,
	Always: true,
	Breaks: Wire,
	Find: each(
		on(func(f pair.Field) (reuse, bool) {
			if !f.IsNew() {
				return reuse{}, false
			}
			r, ok := reuseBy(f)
			if ok {
				r.Facts = newType(f)
				r.nextFree = nextFreeNumber(f.OldParent, f.NewParent)
			}
			return r, ok
		}),
		onFieldOrValue(func(f pair.Field) (reuse, bool) {
			if !isRenumbered(f) {
				return reuse{}, false
			}
			r, ok := reuseBy(f)
			r.Facts = renumbering(f)
			return r, ok
		}),
	),
	Say: func(r reuse) Words {
		if r.Kind == Changed {
			w := sayRenumbering(r.Facts)
			w.Detail += ", which was " + r.holder + "'s"
			w.Note = changedFromTo("protobuf number", code(r.Old), code(r.New)+", which "+plain.Code(r.holder)+" had")
			return w
		}
		return Words{
			Detail: fmt.Sprintf("%s takes number %d from %s (%s)", r.New.Text(), r.number, r.holder, r.holderType),
			Note:   phrase("Added ", fmt.Sprintf(" with the protobuf number %d, which %s had", r.number, plain.Code(r.holder))),
			Advice: phrase("Clear "+plain.Code(r.holder)+" from stored data and older peers, or it is read as ", ""),
		}
	},
	Help: func(r reuse) string {
		if r.nextFree == 0 {
			return ""
		}
		return sayNextFree(r.nextFree)
	},
})

func reuseBy(f pair.Field) (reuse, bool) {
	holder := formerHolder(f)
	if holder == nil || takesTombstone(f) {
		return reuse{}, false
	}
	return reuse{number: holder.Number, holder: holder.ProtoName, holderType: holder.Type.String()}, true
}

// nextFreeNumber returns a number above all that either side uses or has used.
func nextFreeNumber(before, after *schema.Type) int64 {
	var highest int64
	for _, f := range slices.Concat(before.Fields, after.Fields) {
		if !f.Extension {
			highest = max(highest, int64(f.Number))
		}
	}
	protobufsOwn := []schema.Tombstone{{First: 19000, Last: 19999, Reserved: true}}
	stones := slices.Concat(before.Tombstones(), after.Tombstones(), protobufsOwn)
	slices.SortFunc(stones, func(a, b schema.Tombstone) int { return cmp.Compare(a.First, b.First) })
	for _, stone := range stones {
		// A reserved range far above the fields is kept for later, and the gap below it is free.
		if !stone.Reserved || stone.First == stone.Last || int64(stone.First) <= highest+1 {
			highest = max(highest, int64(stone.Last))
		}
	}
	return highest + 1
}

func sayNextFree(number int64) string { return fmt.Sprintf("The next free number is %d.", number) }
