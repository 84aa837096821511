package rules

import (
	"fmt"
	"strconv"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// onFieldOrValue makes a predicate for fields serve the values of protobuf enums too.
func onFieldOrValue[F facts](find func(pair.Field) (F, bool)) finders[F] {
	return each(on(find), on(func(v pair.EnumValue) (F, bool) { return find(v.Field) }))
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
		if !f.IsRenumbered() || f.TakesTombstone() || f.FormerHolder() != nil {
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
				r.nextFree = f.NextFreeNumber()
			}
			return r, ok
		}),
		onFieldOrValue(func(f pair.Field) (reuse, bool) {
			if !f.IsRenumbered() {
				return reuse{}, false
			}
			r, ok := reuseBy(f)
			r.Facts = renumbering(f)
			return r, ok
		}),
	),
	Alike: func(r reuse) reuse {
		r.nextFree = 0
		return r
	},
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
	holder := f.FormerHolder()
	if holder == nil || f.TakesTombstone() {
		return reuse{}, false
	}
	return reuse{number: holder.Number, holder: holder.ProtoName, holderType: holder.Type.String()}, true
}

func sayNextFree(number int64) string { return fmt.Sprintf("The next free number is %d.", number) }
