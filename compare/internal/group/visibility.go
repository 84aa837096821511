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

// isInternal reports whether every way to the changed place passes a mark. It searches the graph
// itself, since the list of ways is cut short in a large one.
func (v visibility) isInternal() bool {
	seen := map[*pair.Place]bool{}
	hidden := false
	for queue := []*pair.Place{v.changed}; len(queue) > 0; {
		p := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		switch {
		case p == nil || seen[p]:
		case v.hides(p):
			hidden = true
		case p.Operation != nil || p.Resource != nil:
			return false
		default:
			seen[p] = true
			queue = append(append(queue, p.Parent), p.Users...)
		}
	}
	return hidden
}
