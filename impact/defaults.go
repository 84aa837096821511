package impact

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
)

// newDefault is a field that an object leaves out, and that the server fills in differently. A nil value is none.
type newDefault struct {
	path     string
	old, new any
}

func (d newDefault) String() string {
	switch {
	case d.old == nil:
		return "it now defaults to " + spell(d.new)
	case d.new == nil:
		return "it no longer defaults to " + spell(d.old)
	}
	return "it now defaults to " + spell(d.new) + ", not " + spell(d.old)
}

func spell(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true)) // it was decoded from JSON
	return string(text)
}

// defaultsThatDiffer compares what two servers made of a value, wherever it left something out.
func defaultsThatDiffer(path string, written, before, after any) []newDefault {
	var found []newDefault
	oldFields, wasObject := before.(map[string]any)
	newFields, isObject := after.(map[string]any)
	oldItems, _ := before.([]any)
	newItems, _ := after.([]any)
	writtenItems, _ := written.([]any)
	switch {
	case wasObject && isObject:
		writtenFields, _ := written.(map[string]any)
		either := maps.Clone(oldFields)
		maps.Copy(either, newFields)
		for _, name := range slices.Sorted(maps.Keys(either)) {
			below := defaultsThatDiffer(path+"."+name, writtenFields[name], oldFields[name], newFields[name])
			found = append(found, below...)
		}
	case written == nil && !reflect.DeepEqual(before, after):
		found = []newDefault{{path, before, after}}
	case len(writtenItems) == len(oldItems) && len(writtenItems) == len(newItems):
		for i, item := range writtenItems {
			found = append(found, defaultsThatDiffer(path+"["+strconv.Itoa(i)+"]", item, oldItems[i], newItems[i])...)
		}
	}
	return found
}
