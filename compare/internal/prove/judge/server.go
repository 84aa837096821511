package judge

import (
	"maps"
	"reflect"
	"slices"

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

	from, to *apiserver.Version
	kept     map[string]any // what the first version made of it
}

// Objects judges an object of a CRD by two versions of a server. If it shows a break, it returns it without
// the parts that are not needed for that.
func Objects(server *apiserver.Server, before, after *schema.Resource, example Example) (Example, Verdict) {
	w := WriteOf(example)
	from, err := server.VersionFor(before.CRD, before.Version, w.Object, w.Stored)
	if w.Object == nil || err != nil {
		return example, Refuted
	}
	read := []any{w.Object, from.Load(w.Object).Value}
	if w.Stored != nil {
		read = append(read, from.Load(w.Stored).Value)
	}
	to, err := server.VersionFor(after.CRD, after.Version, read...)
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
	if was.FailsNewerCheck() {
		u = Upgrade{u.From.WithoutNewerChecks(), u.To.WithoutNewerChecks()}
		stored, was = replay(u.From, w)
	}
	if !was.Keeps(w.Object) {
		return nil
	}
	now := u.To.Apply(w.Object, stored)
	if stored != nil && now.Accepted() {
		// An object that is created after the upgrade is stored with other defaults, or without those of its version.
		if created := u.To.Apply(w.Stored, nil); created.Accepted() && !reflect.DeepEqual(created.Value, any(stored)) {
			now = u.To.Apply(w.Object, created.Value.(map[string]any))
		}
	}
	found := &Break{Write: w, Errors: now.Errors, from: u.From, to: u.To, kept: was.Value.(map[string]any)}
	if now.Accepted() {
		if found.Lost = now.Lost(w.Object); found.Lost == nil {
			return nil
		}
	}
	return found
}

// replay returns the object that a write replaces, as a version has stored it, and what becomes of the write.
func replay(version *apiserver.Version, w Write) (stored map[string]any, result apiserver.Result) {
	if w.Stored != nil {
		created := version.Apply(w.Stored, nil)
		if !created.Keeps(w.Stored) {
			return nil, apiserver.Result{Errors: created.Errors}
		}
		stored = created.Value.(map[string]any)
	}
	return stored, version.Apply(w.Object, stored)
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

// Paths returns the places of the schemas at which the write is refused, or loses something.
func (b *Break) Paths() []schema.Path {
	texts := slices.Clone(b.Lost)
	for _, e := range b.Errors {
		texts = append(texts, e.Path)
	}
	paths := make([]schema.Path, len(texts))
	for i, text := range texts {
		paths[i] = b.from.Root.PathTo(text)
	}
	return paths
}
