package notes

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// story is what one note tells of.
type story struct {
	pull    PullRequest // empty where no pull request is known
	changes []*compare.Change
	gates   []gateStep
}

func (s *story) onlyDeprecates() bool {
	return !slices.ContainsFunc(s.changes, func(c *compare.Change) bool { return c.Context.Topic != compare.Deprecation }) &&
		!slices.ContainsFunc(s.gates, func(g gateStep) bool { return g.move != gateDeprecated })
}

// worthANote leaves out what only follows from other changes, or only restates old behaviour.
func worthANote(changes []*compare.Change) []*compare.Change {
	explained := map[compare.Site]bool{} // the swapped fields whose differences are told
	for _, c := range changes {
		for path := c.Context.Path; c.Context.Swapped && len(path) > 0; path = path.Holder() {
			explained[compare.Site{Type: c.Type, Field: path.Holder().String()}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c *compare.Change) bool {
		if c.Fixture || c.Derived {
			return true // it is no part of the API, or its protobuf tells of it
		}
		switch c.Context.Topic {
		case compare.Declaring, compare.Housekeeping, compare.Gating:
			return true
		case compare.Tooling:
			return c.Severity == compare.Info || slices.Contains(c.Breaks, compare.Code) && c.Severity < compare.Breaking
		case compare.Supporting:
			return c.Severity < compare.Breaking
		case compare.Swapping:
			return c.Severity == compare.Info && (explained[c.Sites()[0]] || !c.Context.PlainProto)
		}
		return onlyRestates(c)
	})
}

// onlyRestates reports whether a new limit is proved to reject nothing that was valid.
func onlyRestates(c *compare.Change) bool {
	rule, _ := compare.RuleNamed(c.Rule)
	limits := rule.Effect.Request > compare.Info && c.Kind == compare.Changed
	return limits && c.Proof == compare.Harmless && c.Severity == compare.Info
}

// storyKey is equal for what one note tells of. One pull request, gate, move or theme is set.
type storyKey struct {
	pull     *PullRequest
	gate     string
	gateMove gateMove
	stage    schema.GateStage // that the gates have moved to
	theme    theme
}

// theme is what changes have in common where neither a pull request nor a gate joins them.
type theme struct {
	group       string // of kinds that come or go, and of what is deprecated
	kind        compare.Kind
	owner       string // the kind, type or operation that changed
	deprecation bool
}

func themeOf(c *compare.Change) theme {
	group := groupOf(c)
	switch {
	case c.Context.Topic == compare.Deprecation:
		return theme{group: group, deprecation: true}
	case c.Field == "" && c.Kind != compare.Changed:
		return theme{group: group, kind: c.Kind}
	}
	return theme{group: group, owner: ownerOf(c)}
}

// ownerOf returns the kind that a change's subject starts with, or else its type or operation.
func ownerOf(c *compare.Change) string {
	if c.Subject() != c.Name() {
		return c.Paths[0].Kind
	}
	return schema.ShortName(c.Type)
}

// stories makes one of each pull request. The rest go together by feature gate, or else by theme.
func stories(changes []*compare.Change, steps []gateStep, credit creditor) []*story {
	var all []*story
	index := map[storyKey]*story{}
	storyOf := func(pull *PullRequest, otherwise storyKey) *story {
		key := otherwise
		if pull != nil {
			key = storyKey{pull: pull}
		}
		if index[key] == nil {
			index[key] = &story{pull: *cmp.Or(pull, &PullRequest{})}
			all = append(all, index[key])
		}
		return index[key]
	}
	// Versions of one field may differ in what they say of its gate.
	gates := map[string]string{}
	for _, c := range changes {
		if len(c.Gates) > 0 && c.Context.Topic != compare.Swapping {
			gates[c.Name()] = c.Gates[0]
		}
	}
	for _, c := range changes {
		key := storyKey{gate: gates[c.Name()]}
		if key.gate == "" {
			key.theme = themeOf(c)
		}
		s := storyOf(credit.ofChange(c), key)
		s.changes = append(s.changes, c)
	}
	for _, step := range steps {
		key := storyKey{gate: step.name}
		if index[key] == nil && len(step.fields) == 0 {
			key = storyKey{gateMove: step.move, stage: step.now}
			key.stage.Minor = 0
		}
		s := storyOf(credit.gates[step.name], key)
		s.gates = append(s.gates, step)
	}
	return all
}
