package judge

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// Upgrade is one version of a CRD as a server has it before and after a change.
type Upgrade struct{ From, To *apiserver.Version }

// Write is an object, and the one that it replaces if it is an update.
type Write struct{ Object, Stored map[string]any }

// Break is what an upgrade does to a write that the first version took, and kept whole.
type Break struct {
	Write
	Errors []apiserver.Error // why it is refused now
	Lost   []string          // or else the paths of what is dropped

	to   *apiserver.Version // that refuses it
	kept map[string]any     // what the first version made of it
}

// Objects judges an object of a CRD by two versions of a server. If it shows a break, it returns it without
// the parts that are not needed for that.
func Objects(server *apiserver.Server, before, after *schema.Resource, example Example) (Example, Verdict) {
	w := WriteOf(example)
	from, err := server.VersionFor(before.CRD, before.Version, w.Object, w.Stored)
	if w.Object == nil || err != nil {
		return example, Refuted
	}
	to, err := server.VersionFor(after.CRD, after.Version, w.Object, from.Load(w.Object).Value, from.Load(w.Stored).Value)
	if err != nil {
		return example, Refuted
	}
	u := Upgrade{from, to}
	found := u.Judge(w)
	if found == nil {
		return example, Refuted
	}
	found = u.Shrink(found)
	return found.Example(), found.Verdict()
}

// WriteOf returns an example as a server decodes it.
func WriteOf(example Example) (w Write) {
	value, _ := apiserver.Decode(example.Value)
	stored, _ := apiserver.Decode(example.Stored) // an error leaves nil, as it should for none
	w.Object, _ = value.(map[string]any)
	w.Stored, _ = stored.(map[string]any)
	return w
}

// Example returns the write as JSON.
func (w Write) Example() Example {
	if w.Stored == nil {
		return Example{Value: apiserver.Encode(w.Object)}
	}
	return Example{apiserver.Encode(w.Object), apiserver.Encode(w.Stored)}
}

// Judge returns nil unless a write shows a break.
func (u Upgrade) Judge(w Write) *Break {
	stored, was := replay(u.From, w)
	if was.IsOutOfRange() {
		u = Upgrade{u.From.WithoutRanges(), u.To.WithoutRanges()}
		stored, was = replay(u.From, w)
	}
	if !IsKeptWhole(w.Object, was) {
		return nil
	}
	now := u.To.Apply(w.Object, stored)
	if stored != nil && now.Accepted() {
		// An object that is created after the upgrade is stored with other defaults, or without those of its version.
		if created := u.To.Apply(w.Stored, nil); created.Accepted() && !reflect.DeepEqual(created.Value, any(stored)) {
			now = u.To.Apply(w.Object, created.Value.(map[string]any))
		}
	}
	found := &Break{Write: w, Errors: now.Errors, to: u.To, kept: was.Value.(map[string]any)}
	if now.Accepted() {
		if found.Lost = lost("", w.Object, now.Value); found.Lost == nil {
			return nil
		}
	}
	return found
}

// replay returns the object that a write replaces, as a version has stored it, and what becomes of the write.
func replay(version *apiserver.Version, w Write) (stored map[string]any, result apiserver.Result) {
	if w.Stored != nil {
		created := version.Apply(w.Stored, nil)
		if !IsKeptWhole(w.Stored, created) {
			return nil, apiserver.Result{Errors: created.Errors}
		}
		stored = created.Value.(map[string]any)
	}
	return stored, version.Apply(w.Object, stored)
}

// IsKeptWhole reports whether a value was accepted, and stored with all that it had.
func IsKeptWhole(sent any, r apiserver.Result) bool {
	return r.Accepted() && lost("", sent, r.Value) == nil
}

// lost returns the paths of the parts of what was sent that a stored value lacks. That takes in a null,
// which the server drops or replaces without saying so.
func lost(path string, sent, stored any) (paths []string) {
	switch sent := sent.(type) {
	case map[string]any:
		kept, isObject := stored.(map[string]any)
		if !isObject {
			return []string{path}
		}
		for _, key := range slices.Sorted(maps.Keys(sent)) {
			if value, isKept := kept[key]; isKept {
				paths = append(paths, lost(schema.JoinPath(path, key), sent[key], value)...)
			} else {
				paths = append(paths, schema.JoinPath(path, key))
			}
		}
	case []any:
		kept, _ := stored.([]any)
		for i := range min(len(sent), len(kept)) {
			paths = append(paths, lost(path+"["+strconv.Itoa(i)+"]", sent[i], kept[i])...)
		}
	case nil:
		if stored != nil {
			return []string{path}
		}
	}
	return paths
}

// Verdict says what sort of break it is.
func (b *Break) Verdict() Verdict {
	switch {
	case b.Lost != nil:
		return Pruned
	case b.Stored != nil:
		return Rejected
	}
	// It is spared if an object that is already stored can still be given a label.
	metadata := maps.Clone(b.kept["metadata"].(map[string]any))
	metadata["labels"] = map[string]any{"edited": "true"}
	edited := maps.Clone(b.kept)
	edited["metadata"] = metadata
	if b.to.Apply(edited, b.kept).Accepted() {
		return Spared
	}
	return Stuck
}
