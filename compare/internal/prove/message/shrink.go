package message

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// mostRemovals are tried for one example.
const mostRemovals = 24

// shrink leaves out each field without which protovalidate makes the same complaint.
func (p *Prover) shrink(q Question, found Answer, candidate, now schema.Value) Answer {
	tried := 0
	removeMembers(candidate, func(smaller schema.Value) bool {
		if tried++; tried > mostRemovals {
			return false
		}
		again, ok := p.confirm(q, smaller, now)
		if ok = ok && again.Violation.Message == found.Violation.Message && p.setsAsAsked(q, smaller); ok {
			found = again
		}
		return ok
	})
	return found
}

// removeMembers takes out each member of an object, and of those in it, for as long as the rest will do.
func removeMembers(object schema.Value, willDo func(schema.Value) bool) schema.Value {
	members := object.Members()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		member := members[key]
		if delete(members, key); willDo(schema.ObjectOf(members)) {
			continue
		}
		if member.Kinds() == schema.Object {
			member = removeMembers(member, func(smaller schema.Value) bool {
				members[key] = smaller
				return willDo(schema.ObjectOf(members))
			})
		}
		members[key] = member
	}
	return schema.ObjectOf(members)
}
