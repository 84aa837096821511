package rules

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// Bump is a step from one semantic version to the next.
type Bump string

// The bumps.
const (
	NoBump Bump = "none"
	Patch  Bump = "patch"
	Minor  Bump = "minor"
	Major  Bump = "major"
)

var bumpRanks = map[Bump]int{Patch: 1, Minor: 2, Major: 3}

// Exceeds reports whether the step is larger than another.
func (b Bump) Exceeds(other Bump) bool { return bumpRanks[b] > bumpRanks[other] }

// demand is a document's version, and the step that its changes call for.
type demand struct {
	pair.Version
	needed Bump
}

// FindShortfall returns a finding if a document's version did not rise as far as it needs to.
func FindShortfall(g *pair.Graph, needed Bump) []*Finding {
	version, stated := g.Version()
	if !stated {
		return nil
	}
	return apply(demand{version, needed}, false)
}

type shortfall struct {
	Facts
	needed Bump
}

// VersionNotBumped is found last, since it depends on the verdicts of all others.
var VersionNotBumped = define(Rule[shortfall]{
	ID: "version-not-bumped",
	Doc: "`info.version` did not rise as far as the changes call for. It is reported only with `--require-bump`. " +
		"Below 1.0.0 the next smaller step will do, and a version that is a date only has to rise.",
	Effect: breaks,
	Topic:  Housekeeping,
	Find: on(func(d demand) (shortfall, bool) {
		s := shortfall{fromTo(d.OldVersion, d.NewVersion), d.needed}
		s.Keyword = schema.InfoVersion
		return s, d.needed.Exceeds(stepBetween(d.OldVersion, d.NewVersion))
	}),
	Quiet: quietAbout(schema.InfoVersion),
	Say: func(s shortfall) Words {
		detail := "version " + s.Old.Text() + " → " + s.New.Text()
		if s.Old == s.New {
			detail = "version stays " + s.Old.Text()
		}
		return Words{Detail: detail + ", and the changes call for a " + string(s.needed) + " version"}
	},
})

// stepBetween returns the largest step that a rise from one version to another counts as.
func stepBetween(old, new string) Bump {
	olds, news := numbersIn(old), numbersIn(new)
	steps := []Bump{Major, Minor, Patch}
	switch {
	case olds == nil || news == nil:
		if new > old {
			return Major
		}
		return NoBump
	case olds[0] == 0:
		steps = []Bump{Major, Major, Minor}
	}
	for i, step := range steps {
		switch cmp.Compare(news[i], olds[i]) {
		case 1:
			return step
		case -1:
			return NoBump
		}
	}
	// Before a release, anything may change from one candidate to the next.
	if strings.Contains(old, "-") && old != new {
		return Major
	}
	return NoBump
}

// numbersIn returns the three numbers of a version such as 1, v1.2 or 1.2.3-rc.1. It is nil for a date or a word.
func numbersIn(version string) []int {
	core, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), "+")
	core, _, hasSuffix := strings.Cut(core, "-")
	parts := strings.Split(core, ".")
	if len(parts) > 3 || hasSuffix && len(parts) == 1 {
		return nil
	}
	numbers := make([]int, 3)
	for i, part := range parts {
		var err error
		if numbers[i], err = strconv.Atoi(part); err != nil {
			return nil
		}
	}
	return numbers
}

// IsSemantic reports whether a version has a major and a minor step, as a date does not.
func IsSemantic(version string) bool { return numbersIn(version) != nil }
