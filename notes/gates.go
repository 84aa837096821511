package notes

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// gateMove is a sort of step that a feature gate takes.
type gateMove uint8

const (
	gateStayed gateMove = iota
	gateAdded
	gatePromoted
	gateDemoted
	gateSwitched // only its default or its lock changed
	gateDeprecated
	gateRemoved
)

// gateStep is what became of one feature gate.
type gateStep struct {
	name   string
	move   gateMove
	now    schema.GateStage
	fields []string // whose marker for the gate came or went with its promotion
}

// ChangedGates returns the gates that took a step between two feature lists.
func ChangedGates(old, new map[string]schema.Gate) []string {
	return sets.Map(gateSteps(old, new, nil), func(step gateStep) string { return step.name })
}

// gateSteps compares two feature lists. Both sides need one.
func gateSteps(old, new map[string]schema.Gate, changes []*compare.Change) []gateStep {
	if old == nil || new == nil {
		return nil
	}
	oldMinor := 0
	for _, gate := range old {
		oldMinor = max(oldMinor, gate.Latest().Minor)
	}
	var steps []gateStep
	for _, name := range sets.Keys(old, new) {
		was, now := old[name], new[name]
		// A gate that is older than the old side was there, though its list left it out.
		if was == nil && now[0].Minor > 0 && now[0].Minor < oldMinor {
			was = slices.DeleteFunc(slices.Clone(now), func(s schema.GateStage) bool { return s.Minor > oldMinor })
		}
		step := gateStep{name: name, move: moveOf(was, now), now: now.Latest()}
		if step.move == gatePromoted {
			step.fields = remarkedFields(name, changes)
		}
		if step.move != gateStayed {
			steps = append(steps, step)
		}
	}
	return steps
}

func moveOf(old, new schema.Gate) gateMove {
	if old == nil {
		return gateAdded
	}
	if new == nil {
		return gateRemoved
	}
	order := []string{"PreAlpha", "Alpha", "Beta", "GA"}
	switch was, now := old.Latest(), new.Latest(); {
	case was.Stage == now.Stage && was.Default == now.Default && was.Locked == now.Locked:
		return gateStayed
	case was.Stage == now.Stage || was.Stage == "Deprecated":
		return gateSwitched
	case now.Stage == "Deprecated":
		return gateDeprecated
	case slices.Index(order, was.Stage) < slices.Index(order, now.Stage):
		return gatePromoted
	}
	return gateDemoted
}

// remarkedFields returns the fields that gained or lost the marker of a gate.
func remarkedFields(gate string, changes []*compare.Change) []string {
	remarked := sets.Filter(changes, func(c *compare.Change) bool {
		return c.Context.Topic == compare.Gating && slices.Contains(slices.Concat(c.Old.Items(), c.New.Items()), schema.Quote(gate))
	})
	return sets.Unique(sets.Map(remarked, (*compare.Change).Subject))
}

func (g gateStep) phrase() plain.Phrase {
	gate := func(verb, rest string) plain.Phrase {
		return plain.NewPhrase(verb+" the ", "").ThenEither(" feature gate", " feature gates").Then(rest + ".")
	}
	stage, state := plain.Markdown(strings.ToLower(g.now.Stage)), sayState(g.now)
	if g.now.Stage == "GA" {
		stage = g.now.Stage
	}
	switch g.move {
	case gateAdded:
		return gate("Added", " as "+stage+", "+state)
	case gateDeprecated:
		return gate("Deprecated", ", now "+state)
	case gateDemoted:
		return gate("Moved", " back to "+stage+", "+state)
	case gateSwitched:
		return gate("Changed", " to be "+state)
	case gateRemoved:
		return gate("Removed", "")
	}
	promoted := gate("Promoted", " to "+stage+", "+state)
	if len(g.fields) > 0 {
		return promoted.Then(" That covers " + sayNames(g.fields) + ".")
	}
	return promoted
}

func sayState(g schema.GateStage) string {
	state := "off"
	if g.Default {
		state = "on"
	}
	if g.Locked {
		return "locked to " + state
	}
	return state + " by default"
}

func sayGates(gates []string) string {
	return "the " + plain.CodeList(gates) + plain.Plural(len(gates), " feature gate")
}
