package group

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Path is a place where users meet a change: a field of a kind, or a part of an operation.
type Path struct {
	APIVersion string `json:"apiVersion,omitzero"`
	Kind       string `json:"kind,omitzero"`
	Operation  string `json:"operation,omitzero"`
	Path       string `json:"path"`

	// Severity is set where the change is milder here than elsewhere, as a new limit is in a response.
	Severity rules.Severity `json:"severity,omitzero"`
	Internal bool           `json:"internal,omitzero"` // it leads through API that is marked as not for customers
}

// Place returns the path without what is known of a change there, so that two comparisons give equal ones.
func (p Path) Place() Path {
	return Path{APIVersion: p.APIVersion, Kind: p.Kind, Operation: p.Operation, Path: p.Path}
}

func (p Path) String() string {
	if p.Operation != "" {
		return strings.TrimSpace(p.Operation + " " + p.Path)
	}
	return schema.JoinPath(p.Kind, p.Path)
}

// pathsTo gives each path its severity, which Tidy keeps only where it is milder.
func pathsTo(v verdict.Verdict, ways []pair.Way) []Path {
	// A field that has become readOnly or writeOnly matters on the very ways where it is no longer sent.
	if v.Rule != rules.AccessChanged {
		if sent := slices.DeleteFunc(slices.Clone(ways), isNeverSent); len(sent) > 0 {
			ways = sent
		}
	}
	return sets.Map(ways, func(way pair.Way) Path {
		p := pathOf(way)
		p.Severity, p.Internal = v.Along(way), slices.ContainsFunc(way, visibilityOf(v.Finding).hides)
		return p
	})
}

func pathOf(way pair.Way) Path {
	if r := way[0].Resource; r != nil {
		return Path{APIVersion: r.APIVersion(), Kind: r.Kind, Path: way.Path().String()}
	}
	return Path{Operation: way[0].Owner, Path: way.Path().String()}
}

// isNeverSent reports whether a request's way passes a readOnly field, or a response's a writeOnly one.
func isNeverSent(way pair.Way) bool {
	direction := way.Direction()
	return !way.IsNegated() &&
		slices.ContainsFunc(way, func(p *pair.Place) bool { return p.OuterUse.Has(direction) && !p.Use.Has(direction) })
}

// keepMilder leaves a severity only on the paths where the change is not at its worst.
func (c *Cause) keepMilder() {
	worst := rules.Ignore
	for _, p := range c.Paths {
		worst = max(worst, min(p.Severity, c.Severity))
	}
	for i, p := range c.Paths {
		if p.Severity >= worst {
			c.Paths[i].Severity = rules.Ignore
		}
	}
}

// ExampleRoot is what a cause's example is a whole value of. It is empty where that is neither a kind nor a part of an operation.
type ExampleRoot struct {
	Path             // a kind, or an operation with its parameter, body or response
	HasMetadata bool // of a kind
}

func exampleRootOf(v verdict.Verdict, ways []pair.Way) ExampleRoot {
	found := v.Evidence.Witness
	if found.Value == "" {
		return ExampleRoot{}
	}
	for _, way := range ways {
		// A value starts at a kind, or right below an operation's member.
		start := 0
		if direction := way.Direction(); direction != 0 && len(way) > 2 && (direction == pair.InResponse) == found.InResponse {
			start = 2
		} else if way[0].Resource == nil {
			continue
		}
		path := way[start:].Path()
		liesOnTheWay := found.Root == nil && (path.StartsWith(found.Path) || found.Path.StartsWith(path))
		if found.Root != way[start] && !liesOnTheWay {
			continue
		}
		if kind := way[0].Resource; kind != nil {
			root := way[0].Graph.OldAPI.Types[kind.Type]
			return ExampleRoot{pathOf(way[:1]), kind.CRD != nil || root != nil && root.Field("metadata") != nil}
		}
		return ExampleRoot{Path: pathOf(way[:start])}
	}
	return ExampleRoot{}
}
