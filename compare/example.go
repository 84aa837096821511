package compare

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	validators "github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// illustrate gives a change the example of its cause, if that has one.
func (c *Change) illustrate(from *group.Cause) {
	found := from.Evidence.Witness
	if found.Value == "" {
		return
	}
	c.Example, c.ExampleStored = asManifest(found.Value, from.ExampleRoot), asManifest(found.Stored, from.ExampleRoot)
	c.ExampleFor = from.ExampleRoot.Path
	c.Context.Fault = faultIn(c.Example, found.Path, c.Context.Topic == Requiring || c.Context.Topic == Relaxing)
	c.ExampleFault = c.Context.Fault.String()
	if found.Verdict == validators.Spared || found.Verdict == validators.Stuck {
		c.Ratcheted = new(found.Verdict == validators.Spared)
	}
}

// asManifest adds what every object needs and few schemas demand, so that a kind's example can be applied as it is.
func asManifest(value schema.Value, root group.ExampleRoot) schema.Value {
	members := value.Members()
	if root.Kind == "" || members == nil {
		return value
	}
	whole := map[string]schema.Value{"apiVersion": schema.Quote(root.APIVersion), "kind": schema.Quote(root.Kind)}
	if root.HasMetadata {
		whole["metadata"] = `{"name":"example"}`
	}
	maps.Copy(whole, members)
	if len(whole) == len(members) {
		return value
	}
	return schema.ObjectOf(whole)
}

// sayExample introduces an example.
func sayExample(c *group.Cause) string {
	found, root := c.Evidence.Witness, sayExampleRoot(c.ExampleRoot.Path)
	switch {
	case found.Stored != "":
		return "Valid before as an update, and not now:"
	case found.InResponse:
		return "Valid now, and not before" + root + ":"
	case found.Verdict == validators.Pruned:
		return "Kept before, and now dropped:"
	}
	return "Valid before, and not now" + root + ":"
}

// sayExampleRoot names the part of an operation that an example is for. A manifest names its own kind.
func sayExampleRoot(root Path) string {
	response, isResponse := strings.CutPrefix(root.Path, "responses.")
	switch {
	case root.Operation == "":
		return ""
	case root.Path == "requestBody":
		return ", as the request body of " + root.Operation
	case !isResponse:
		return ", as " + root.Path + " in a request to " + root.Operation
	}
	if status, header, isHeader := strings.Cut(response, "."); isHeader {
		return ", as " + header + " in the " + status + " response of " + root.Operation
	}
	return ", as the " + response + " response of " + root.Operation
}

// Fault is where an example goes wrong. It has no steps where that is the whole value, or is not known.
type Fault struct {
	Steps     []FaultStep
	IsMissing bool // the example lacks the last step
}

// FaultStep leads to an object's member, or else to a list's item.
type FaultStep struct {
	Key    string
	Index  int
	IsItem bool
}

// String spells the way to the fault, as in "spec.ports[0].name".
func (f Fault) String() string {
	var b strings.Builder
	for _, step := range f.Steps {
		if step.IsItem {
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		} else {
			b.WriteString("." + step.Key)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// faultIn follows the changed field's path through an example. Where several items lead there,
// it names what holds them all. A change of presence is at fault where the field is missing.
func faultIn(example schema.Value, path schema.Path, isAboutPresence bool) Fault {
	all := placesIn(example, path, nil)
	if likely := sets.Filter(all, func(f Fault) bool { return f.IsMissing == isAboutPresence }); likely != nil {
		all = likely
	}
	if len(all) == 0 {
		return Fault{}
	}
	fault := all[0]
	for _, other := range all[1:] {
		for len(fault.Steps) > len(other.Steps) || !slices.Equal(fault.Steps, other.Steps[:len(fault.Steps)]) {
			fault = Fault{Steps: fault.Steps[:len(fault.Steps)-1]}
		}
	}
	return fault
}

// placesIn returns each place in a value that a schema's path describes. Way leads to the value.
func placesIn(value schema.Value, path schema.Path, way []FaultStep) []Fault {
	if len(path) == 0 {
		return []Fault{{Steps: way}}
	}
	further := func(step FaultStep) []FaultStep { return append(slices.Clip(way), step) }
	var places []Fault
	switch step, members := path[0], value.Members(); {
	case step.IsInPlace():
		return placesIn(value, path[1:], way)
	case step.Kind == schema.ItemStep && strings.HasPrefix(string(value), "["):
		for i, item := range value.Items() {
			places = append(places, placesIn(item, path[1:], further(FaultStep{Index: i, IsItem: true}))...)
		}
	case step.Kind == schema.ValueStep:
		for key, member := range members {
			places = append(places, placesIn(member, path[1:], further(FaultStep{Key: key}))...)
		}
	case step.Kind != schema.FieldStep || members == nil:
		return []Fault{{Steps: way}}
	case members[step.Name] != "":
		return placesIn(members[step.Name], path[1:], further(FaultStep{Key: step.Name}))
	case len(path) == 1:
		return []Fault{{Steps: further(FaultStep{Key: step.Name}), IsMissing: true}}
	}
	return places
}
