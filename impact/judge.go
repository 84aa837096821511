package impact

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/manifest"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/plain"
)

// verdict is all that is found about one object.
type verdict struct {
	object      manifest.Object
	unknown     bool    // neither side has its kind
	unjudged    bool    // no server would serve its kind
	fault       *Fault  // set if the old side refuses it too
	untouchedBy *change // set if the upgrade leaves it alone, so that it has not been validated
	findings    []*Finding
}

var index = memo.Regexp(`\[\d+\]`)

// add copies every text, so that a finding does not keep the object's part of the file in memory.
func (v *verdict) add(outcome Outcome, path, cause string) *Finding {
	metadata := v.object.Get("metadata")
	f := &Finding{
		Outcome:    outcome,
		File:       v.object.File,
		Line:       v.object.LineOf(path),
		APIVersion: strings.Clone(v.object.APIVersion),
		Kind:       strings.Clone(v.object.Kind),
		Namespace:  strings.Clone(metadata.Get("namespace").String()),
		Name:       strings.Clone(cmp.Or(metadata.Get("name"), metadata.Get("generateName")).String()),
		Path:       strings.Clone(path),
		Field:      index().ReplaceAllString(path, "[]"),
		Message:    cause,
		Cause:      cause,
	}
	v.findings = append(v.findings, f)
	return f
}

func (u *Upgrade) judge(object manifest.Object) (*verdict, error) {
	v := &verdict{object: object}
	id := kindID{object.APIVersion, object.Kind}
	old := u.old.kinds[id]
	if old == nil {
		v.unknown = len(u.old.versionsOf(id))+len(u.new.versionsOf(id)) == 0
		if !v.unknown && u.new.kinds[id] == nil {
			v.fault = faultAt(object, "apiVersion", "neither side serves this version")
		}
		return v, nil
	}
	isStored := object.Get("metadata", "uid") != nil
	c, err := u.changeOf(old, isStored && old.CRD != nil && object.Get("status") != nil)
	if err != nil && u.isRefused(id) {
		v.unjudged = true // an obstacle says why
		return v, nil
	} else if err != nil {
		return nil, err
	}
	value := object.Value()
	if c.new == nil {
		v.unserved(c, value)
		return v, nil
	}
	if changesScope(old, c.new) {
		v.add(Unserved, "", "the kind's scope changes, which takes deleting its CRD and all its objects")
		return v, nil
	}
	if c.leavesAlone(value) {
		v.untouchedBy = c
		v.deprecated(c)
		return v, nil
	}
	before := c.before.create(value)
	v.fault = c.faultOf(object, before)
	// A stored object is in use, valid or not. And OpenAPI is too rough to be sure that a built-in kind is refused.
	if v.fault != nil && old.CRD != nil && !isStored {
		return v, nil
	}
	after := c.after.create(value)
	v.rejected(c, value, newErrors(before, after))
	// A default may now differ from what is stored, where a rule forbids a change.
	if c.after.hasTransitions && before.Accepted() && after.Accepted() {
		if again := c.after.reapply(value, before); !again.Accepted() {
			v.rejectedAgain(newErrors(c.before.reapply(value, before), again))
		}
	}
	defaults := defaultsThatDiffer("", value, before.Value, after.Value)
	// A null that gives way to a default is told of once.
	after.Pruned = slices.DeleteFunc(after.Pruned, func(path string) bool {
		return slices.ContainsFunc(defaults, func(d newDefault) bool { return strings.TrimPrefix(d.path, ".") == path })
	})
	v.pruned(c, value, before, after)
	v.defaulted(defaults)
	v.deprecated(c)
	return v, nil
}

func (v *verdict) unserved(c *change, value map[string]any) {
	if c.successor == nil {
		v.add(Unserved, "", "the kind is no longer served")
		return
	}
	f := v.add(Unserved, "", "the version is no longer served; use "+c.successor.APIVersion())
	f.Use = c.successor.APIVersion()
	moved := maps.Clone(value)
	moved["apiVersion"] = f.Use
	before, after := c.before.create(value), c.after.create(moved)
	f.Differs = newlyPruned(before, after)
	for _, err := range newErrors(before, after) {
		f.Differs = append(f.Differs, cmp.Or(err.Path, "the object as a whole"))
	}
	slices.Sort(f.Differs)
	if f.Differs = slices.Compact(f.Differs); len(f.Differs) > 0 {
		f.Message += ", which differs in " + plain.List(f.Differs)
	} else {
		f.Message += ", which takes the same fields"
	}
}

func (v *verdict) rejected(c *change, value map[string]any, errs []apiserver.Error) {
	for _, err := range errs {
		f := v.add(Rejected, err.Path, causeOf(v.object, err))
		if !v.object.IsSecret() {
			f.Message, f.Value = err.Message, v.object.ScalarAt(err.Path)
		}
		if c.new.CRD != nil {
			f.Ratcheted = new(c.ratchetingSpares(value, err, refusal{f.Field, f.Cause}))
		}
	}
}

func (v *verdict) rejectedAgain(errs []apiserver.Error) {
	for _, err := range errs {
		v.add(Rejected, err.Path, "when it is applied again: "+causeOf(v.object, err)).Ratcheted = new(false)
	}
}

// causeOf returns the server's words without what is particular to the object.
func causeOf(object manifest.Object, err apiserver.Error) string {
	if object.IsSecret() {
		return err.Summary
	}
	cause := cmp.Or(err.Detail, err.Summary)
	if err.Check != apiserver.Keywords {
		return cause
	}
	// These repeat the path and may quote the value, as in `spec.ip in body must be of type ipv4: "a"`.
	cause = strings.TrimPrefix(cause, err.Path+" in body ")
	return strings.TrimSuffix(cause, ": "+strconv.Quote(object.ScalarAt(err.Path).Text()))
}

func (v *verdict) pruned(c *change, value map[string]any, before, after apiserver.Result) {
	for _, path := range newlyPruned(before, after) {
		v.add(Pruned, path, "the field is dropped")
	}
	if status, _ := value["status"].(map[string]any); len(status) > 0 && c.after.HasStatus && !c.before.HasStatus {
		v.add(Pruned, "status", "the field is dropped, since only the status subresource can set it now")
	}
}

func (v *verdict) defaulted(defaults []newDefault) {
	for _, d := range defaults {
		v.add(Defaulted, strings.TrimPrefix(d.path, "."), d.String())
	}
}

func (v *verdict) deprecated(c *change) {
	if c.isNewlyDeprecated {
		cause := "the version is now deprecated"
		if c.isKindDeprecated {
			cause = "the kind is now deprecated"
		}
		f := v.add(Deprecated, "", withNotice(cause, c.deprecationNotice))
		if c.successor != nil && !c.isKindDeprecated {
			f.Use = c.successor.APIVersion()
		}
		if f.Use != "" && c.deprecationNotice == "" {
			f.Cause += "; use " + f.Use
			f.Message = f.Cause
		}
	}
	for _, used := range c.deprecations.usedBy(v.object.Node) {
		path := strings.TrimPrefix(used.path, ".")
		if !c.hasStatus || !strings.HasPrefix(path, "status.") {
			v.add(Deprecated, path, withNotice("the field is now deprecated", used.notice))
		}
	}
}

func withNotice(cause, notice string) string {
	if notice == "" {
		return cause
	}
	return cause + ": " + strings.TrimPrefix(notice, "Deprecated: ")
}

// sameFault matches the errors that say the same of a value, though perhaps with another bound.
func sameFault(a apiserver.Error) func(apiserver.Error) bool {
	return func(b apiserver.Error) bool {
		return a.Path == b.Path && a.Check == b.Check && (a.Check != apiserver.Rule || a.Detail == b.Detail)
	}
}

func newErrors(before, after apiserver.Result) []apiserver.Error {
	return slices.DeleteFunc(slices.Clone(after.Errors), func(err apiserver.Error) bool {
		return slices.ContainsFunc(before.Errors, sameFault(err))
	})
}

// newlyPruned leaves out what was dropped before, on its own or with a field above it.
func newlyPruned(before, after apiserver.Result) []string {
	return slices.DeleteFunc(slices.Clone(after.Pruned), func(path string) bool {
		return slices.ContainsFunc(before.Pruned, func(earlier string) bool {
			return path == earlier || strings.HasPrefix(path, earlier+".") || strings.HasPrefix(path, earlier+"[")
		})
	})
}
