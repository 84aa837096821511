package group

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// visibility tells which places are marked as not for customers, as one change sees them.
type visibility struct {
	changed  *pair.Place
	required bool // the changed field must now be set, which concerns all who use its object
}

func visibilityOf(f *rules.Finding) visibility {
	return visibility{changed: f.At(), required: f.Rule.Topic == rules.Requiring}
}

// hides goes by the old side, since customers must hear of a change to what they could see.
// What is new goes by the new side. That the mark itself comes or goes is news for them too.
func (v visibility) hides(p *pair.Place) bool {
	old, new := isMarkedInternal(p.Old), isMarkedInternal(p.New)
	switch {
	case p == v.changed && v.required:
		return false
	case p == v.changed && p.Old != nil && p.New != nil:
		return old && new
	case v.changed.Old != nil:
		return old
	}
	return new
}

// internalOptions are those with which Google's protobuf APIs restrict a field, an RPC or an enum's value.
var internalOptions = []schema.Keyword{
	schema.OptionPrefix + "(google.api.field_visibility).restriction",
	schema.OptionPrefix + "(google.api.method_visibility).restriction",
	schema.OptionPrefix + "(google.api.value_visibility).restriction",
}

func isMarkedInternal(t *schema.Type) bool {
	return t != nil && slices.ContainsFunc(t.Keywords, func(s schema.Setting) bool {
		return s.Keyword == schema.Internal || slices.Contains(internalOptions, s.Keyword) && s.Value.Text() == "INTERNAL"
	})
}

// exposure holds the places that a way without marks is known to reach, so that the many changes of one
// graph share their searches.
type exposure map[exposed]bool

type exposed struct {
	place     *pair.Place
	byOldSide bool
}

// isInternal reports whether every way to the changed place passes a mark. It searches the graph
// itself, since the list of ways is cut short in a large one.
func (v visibility) isInternal(known exposure) bool {
	type step struct{ place, below *pair.Place }
	byOldSide, hidden := v.changed.Old != nil, false
	below := map[*pair.Place]*pair.Place{}
	for stack := []step{{place: v.changed}}; len(stack) > 0; {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		p := s.place
		_, isSeen := below[p]
		switch {
		case p == nil || isSeen:
		case v.hides(p):
			hidden = true
		case p.Operation != nil || p.Resource != nil || known[exposed{p, byOldSide}]:
			for p = s.below; p != nil && p != v.changed; p = below[p] {
				known[exposed{p, byOldSide}] = true
			}
			return false
		default:
			below[p] = s.below
			stack = append(stack, step{p.Parent, p})
			for _, user := range p.Users {
				stack = append(stack, step{user, p})
			}
		}
	}
	return hidden
}
