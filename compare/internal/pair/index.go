package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// An object can have thousands of fields that all change, so nothing may search them once for each.

// index is the fields of one object. Of several with one name or number, it has the first.
type index struct {
	byName   map[string]*schema.Field
	byNumber map[int32]*schema.Field
}

// lookups is what a graph remembers of its objects.
type lookups struct {
	indexes  memo.Cache[*schema.Type, index]
	nextFree memo.Cache[[2]*schema.Type, int64]
}

// fewFields can be searched faster than they can be indexed.
const fewFields = 32

func (g *Graph) indexOf(t *schema.Type) index {
	return g.lookups.indexes.Get(t, func() index {
		made := index{map[string]*schema.Field{}, map[int32]*schema.Field{}}
		for _, f := range slices.Backward(t.Fields) {
			made.byName[f.Name], made.byNumber[f.Number] = f, f
		}
		return made
	})
}

// Named is t.Field(name).
func (g *Graph) Named(t *schema.Type, name string) *schema.Field {
	if len(t.Fields) <= fewFields {
		return t.Field(name)
	}
	return g.indexOf(t).byName[name]
}

// WithNumber is t.FieldNumbered(number).
func (g *Graph) WithNumber(t *schema.Type, number int32) *schema.Field {
	if len(t.Fields) <= fewFields {
		return t.FieldNumbered(number)
	}
	return g.indexOf(t).byNumber[number]
}

// NextFreeNumber returns a number above all that either side of the field's message uses or has used.
func (f Field) NextFreeNumber() int64 {
	sides := [2]*schema.Type{f.OldParent, f.NewParent}
	return f.Graph.lookups.nextFree.Get(sides, func() int64 { return nextFreeNumber(f.OldParent, f.NewParent) })
}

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
