package campaign

import (
	"slices"
	"strconv"
)

// between makes a pair of two schemas, and reports whether both are valid and something holds of it.
// Shrinking can leave a tree that a format cannot even print, which is one more invalid schema.
func (p pair) between(old, new object, edits []string, holds func(pair) bool) (made pair, ok bool) {
	defer func() { ok = recover() == nil && ok }()
	made = pair{format: p.format, edits: edits}
	for _, doc := range []object{old, new} {
		s, err := p.format.side(doc)
		if err != nil {
			return made, false
		}
		made.sides = append(made.sides, s)
	}
	return made, holds(made)
}

// fewestEdits returns the shortest run of a pair's edits of which something still holds.
func (p pair) fewestEdits(holds func(pair) bool) pair {
	for length := 1; length < len(p.edits); length++ {
		for i := 0; i+length <= len(p.edits); i++ {
			if shorter, ok := p.between(p.sides[i].doc, p.sides[i+length].doc, p.edits[i:i+length], holds); ok {
				return shorter
			}
		}
	}
	return p
}

// shrink takes out of both sides each part without which something still holds.
func (p pair) shrink(holds func(pair) bool) pair {
	for _, path := range slices.Concat(paths(p.old().doc, nil), paths(p.new().doc, nil)) {
		old, new := without(p.old().doc, path).(object), without(p.new().doc, path).(object)
		if compact(old) == compact(p.old().doc) && compact(new) == compact(p.new().doc) {
			continue
		}
		if smaller, ok := p.between(old, new, p.edits, holds); ok {
			p = smaller
		}
	}
	return p
}

func shrinkValue(value any, holds func(any) bool) any {
	for _, path := range paths(value, nil) {
		if smaller := without(value, path); holds(smaller) {
			value = smaller
		}
	}
	return value
}

// paths lists the parts of a tree, with parents first and a list's items from the last, so that no removal moves a later path.
func paths(tree any, above []string) [][]string {
	var all [][]string
	add := func(step string, part any) {
		path := append(slices.Clone(above), step)
		all = append(append(all, path), paths(part, path)...)
	}
	for _, key := range keys(asObject(tree)) {
		add(key, asObject(tree)[key])
	}
	for i, item := range slices.Backward(asList(tree)) {
		add(strconv.Itoa(i), item)
	}
	return all
}

// without returns a copy of a tree that lacks the part at a path.
func without(tree any, path []string) any {
	switch tree := clone(tree).(type) {
	case object:
		if part, ok := tree[path[0]]; ok && len(path) > 1 {
			tree[path[0]] = without(part, path[1:])
		} else {
			delete(tree, path[0])
		}
		return tree
	case list:
		i, err := strconv.Atoi(path[0])
		if err != nil || i >= len(tree) {
			return tree
		}
		if len(path) == 1 {
			return slices.Delete(tree, i, i+1)
		}
		tree[i] = without(tree[i], path[1:])
		return tree
	default:
		return tree
	}
}
