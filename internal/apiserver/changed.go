package apiserver

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/schema"
)

// Validating a whole CRD takes several times as long as reading it. This file cuts a CRD down to a part that is
// refused whenever the whole has a new reason to be. Cutting may add reasons, so the whole has the last word.

// gainsNoRefusal reports whether a CRD surely has no refusal that its earlier form lacked.
func gainsNoRefusal(old, new *schema.CRD) bool {
	earlier := map[string]jsontext.Value{}
	for _, version := range split(old).versions {
		earlier[version.name()] = version.root
	}
	var costlier []*edit
	parts := map[[3]string]jsontext.Value{}
	changedPart := split(new).join(func(version splitVersion) jsontext.Value {
		before, after, selectable := earlier[version.name()], version.root, version.members["selectableFields"]
		if before == nil || after == nil {
			return after
		}
		// Versions often share a schema. They must go on doing so, or the server validates it twice.
		key := [3]string{string(before), string(after), string(selectable)}
		if parts[key] == nil {
			whole := &edit{old: before, new: after}
			if parts[key] = whole.cut(mentions(selectable), false); hasRules(parts[key]) {
				costlier = append(costlier, whole)
			}
		}
		return parts[key]
	})
	if len(Refusals(changedPart)) > 0 {
		return false
	}
	// The rules that were cut out still count against the budget that all of a schema's rules share.
	for _, whole := range costlier {
		if !fitsBudget(whole.cut(nil, true)) {
			return false
		}
	}
	return true
}

func hasRules(text jsontext.Value) bool { return bytes.Contains(text, []byte(rulesKey)) }
