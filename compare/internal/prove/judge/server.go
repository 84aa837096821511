package judge

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// Objects judges an object of a CRD by two versions of a server.
func Objects(server *apiserver.Server, before, after *schema.Resource, example Example) Verdict {
	object, stored := decodeObject(example)
	from, err := server.VersionFor(before.CRD, before.Version, object, stored)
	if object == nil || err != nil {
		return Refuted
	}
	if stored != nil {
		created := write(from, stored, nil)
		if !isKeptWhole(created) {
			return Refuted
		}
		stored = created.Value.(map[string]any)
	}
	was := write(from, object, stored)
	if !isKeptWhole(was) {
		return Refuted
	}
	to, err := server.VersionFor(after.CRD, after.Version, was.Value, stored)
	if err != nil {
		return Refuted
	}
	switch now := write(to, object, stored); {
	case now.Accepted() && dropsSomething(object, was.Value, now.Value):
		return Pruned
	case now.Accepted():
		return Refuted
	case stored != nil:
		return Rejected
	case isSpared(to, was.Value.(map[string]any)):
		return Spared
	}
	return Stuck
}

func decodeObject(example Example) (object, stored map[string]any) {
	value, _ := apiserver.Decode(example.Value)
	previous, _ := apiserver.Decode(example.Stored) // an error leaves nil, as it should for none
	object, _ = value.(map[string]any)
	stored, _ = previous.(map[string]any)
	return object, stored
}

func isKeptWhole(r apiserver.Result) bool { return r.Accepted() && len(r.Pruned) == 0 }

// write creates or updates an object, and then writes its status if that takes a request of its own.
func write(version *apiserver.Version, object, stored map[string]any) apiserver.Result {
	var result apiserver.Result
	if stored == nil {
		result = version.Create(object)
	} else {
		result = version.Update(object, stored, apiserver.Ratcheted)
	}
	if !result.Accepted() || !version.HasStatus || object["status"] == nil && stored["status"] == nil {
		return result
	}
	status := version.UpdateStatus(object, result.Value.(map[string]any), apiserver.Ratcheted)
	status.Pruned = slices.Concat(result.Pruned, status.Pruned)
	return status
}

// isSpared reports whether an object that is already stored can still be given a label.
func isSpared(version *apiserver.Version, stored map[string]any) bool {
	metadata := maps.Clone(stored["metadata"].(map[string]any))
	metadata["labels"] = map[string]any{"edited": "true"}
	edited := maps.Clone(stored)
	edited["metadata"] = metadata
	return write(version, edited, stored).Accepted()
}

// dropsSomething reports whether a part of what was sent is in one stored value and not in the other.
// That takes in a null, which the server drops without saying so.
func dropsSomething(sent, was, now any) bool {
	switch sent := sent.(type) {
	case map[string]any:
		before, _ := was.(map[string]any)
		after, _ := now.(map[string]any)
		for key, value := range sent {
			kept, wasKept := before[key]
			still, isKept := after[key]
			if wasKept && (!isKept || dropsSomething(value, kept, still)) {
				return true
			}
		}
	case []any:
		before, _ := was.([]any)
		after, _ := now.([]any)
		for i := range min(len(sent), len(before), len(after)) {
			if dropsSomething(sent[i], before[i], after[i]) {
				return true
			}
		}
	case nil:
		return was == nil && now != nil
	}
	return false
}
