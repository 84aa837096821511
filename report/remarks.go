package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// withWhy joins some remarks, and then says why the change has its severity.
func withWhy(remarks []string, c *compare.Change) string {
	return plain.Join("; ", strings.Join(remarks, ", "), c.Words.Why)
}

// remarksOn qualifies a change. Versions are the other API versions that its line stands for.
func remarksOn(c *compare.Change, versions []string) []string {
	if c.Context.IsSummary {
		return nil
	}
	var remarks []string
	if c.Number != 0 && (c.Severity > compare.Info && c.Kind != compare.Changed || c.Context.PlainProto) && !c.Words.StatesNumber {
		remarks = append(remarks, sayNumber(c))
	}
	if len(c.Gates) > 0 {
		remarks = append(remarks, "behind the feature "+plain.Plural(len(c.Gates), "gate")+" "+plain.List(c.Gates))
	}
	return slices.Concat(remarks, sayEffects(c), sayDirection(c), sayReach(c, versions))
}

func sayNumber(c *compare.Change) string {
	if c.ProtoName == "" {
		return fmt.Sprint("protobuf ", c.Number)
	}
	return fmt.Sprint("protobuf ", c.ProtoName, " = ", c.Number)
}

var breakNames = map[compare.Break]string{
	compare.Wire: "the wire", compare.JSON: "JSON", compare.Code: "only generated code",
}

func sayEffects(c *compare.Change) []string {
	if !c.Context.PlainProto || len(c.Breaks) == 0 {
		return nil
	}
	return []string{"affects " + plain.List(sets.Map(c.Breaks, func(b compare.Break) string { return breakNames[b] }))}
}

// sayDirection is silent for a part of an operation, whose name shows its direction.
func sayDirection(c *compare.Change) []string {
	if c.Direction == "" || c.Context.Operation {
		return nil
	}
	return []string{"as a " + c.Direction}
}

func rootNoun(c *compare.Change) string {
	if len(c.Paths) > 0 && c.Paths[0].Kind != "" {
		return "kind"
	}
	return "operation"
}

// reach is where else users meet a change at its full severity.
type reach struct {
	further bool      // the kinds or operations are others than the one that its subject starts with
	names   [2]string // of those, where they are few enough to be named
	count   int       // of those, where they are not
	noun    string

	versions string // the other versions of its kind that have it at the same path, with spaces between
	places   int    // the other places that repeat it
}

func reachOf(c *compare.Change) reach {
	roots, noun := c.WorstRoots(), rootNoun(c)
	if len(roots) == 0 {
		return reach{}
	}
	var r reach
	isFew := len(roots) == 1 || len(roots) == 2 && noun == "kind"
	if c.Context.Operation || strings.HasPrefix(c.Subject()+".", roots[0]+".") {
		roots = roots[1:]
		r.further = len(roots) > 0
	}
	if isFew {
		copy(r.names[:], roots)
	} else {
		r.count, r.noun = len(roots), noun
	}
	versions, places := repeatsOf(c)
	slices.Sort(versions)
	r.versions, r.places = strings.Join(versions, " "), places
	return r
}

// sayReach puts a change's reach into words. Versions are the other API versions that its line stands for.
func sayReach(c *compare.Change, versions []string) []string {
	if c.Context.Widespread {
		return append([]string{"also at " + plain.Count(len(c.Also), "more place")}, alsoIn(versions)...)
	}
	if len(c.WorstPaths()) == 0 {
		return alsoIn(versions)
	}
	r := reachOf(c)
	in, also := plain.Join(" and ", r.names[:]...), ""
	switch {
	case r.further && r.count > 0:
		also = plain.Count(r.count, "more "+r.noun)
	case r.further:
		in, also = "", in
	case r.count > 0:
		in = plain.Count(r.count, r.noun)
	}
	var remarks []string
	if in != "" {
		remarks = append(remarks, "in "+in)
	}
	versions = append(strings.Fields(r.versions), versions...)
	slices.SortFunc(versions, schema.CompareNames)
	if also = plain.Join(" and in ", also, plain.List(versions)); also != "" {
		remarks = append(remarks, "also in "+also)
	}
	if r.places > 0 {
		remarks = append(remarks, "repeated at "+plain.Count(r.places, "more place"))
	}
	return remarks
}

// repeatsOf returns the other versions of a kind that have a change at the same path, and counts its other places.
func repeatsOf(c *compare.Change) (versions []string, places int) {
	for _, site := range c.Also {
		pkg, kind := schema.SplitName(site.Type)
		_, version := splitHeading(pkg)
		switch {
		case c.Context.Operation:
		case version != "" && kind == schema.ShortName(c.Type) && site.Field == c.Field:
			versions = append(versions, version)
		case rootNoun(c) == "operation" || site.Type == c.Type:
			places++
		}
	}
	return versions, places
}

func alsoIn(versions []string) []string {
	if len(versions) == 0 {
		return nil
	}
	return []string{"also in " + plain.List(versions)}
}

// advice is the help that a report has given so far.
type advice map[string]bool

// fresh returns the parts of a change's help that the report has not given yet.
func (given advice) fresh(c *compare.Change) string {
	var parts []string
	for _, part := range c.Words.Help {
		if !given[part] {
			parts, given[part] = append(parts, part), true
		}
	}
	return strings.Join(parts, "\n")
}

// rewriteOf returns a change's old and new text. Of long ones it keeps only the part that differs.
func rewriteOf(c *compare.Change) (old, new string) {
	const longest, context = 500, 60
	old, new = c.Old.Text(), c.New.Text()
	if max(len(old), len(new)) <= longest {
		return old, new
	}
	a, b := []rune(old), []rune(new)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	middle := func(text []rune) string {
		kept := string(text[max(start-context, 0):min(len(text)-end+context, len(text))])
		if start > context {
			kept = "…" + kept
		}
		if end > context {
			kept += "…"
		}
		return plain.Clip(kept, longest)
	}
	return middle(a), middle(b)
}

// sayExtent says which part of a release a change is in. Its first document is its heading.
func sayExtent(e compare.Extent) []string {
	var remarks []string
	if e.Fixture {
		remarks = append(remarks, "in a test or example")
	}
	if e.Internal {
		remarks = append(remarks, "internal")
	}
	if e.Derived {
		remarks = append(remarks, "generated from the protobuf")
	}
	if len(e.Variants) > 0 {
		remarks = append(remarks, plain.Plural(len(e.Variants), "variant")+" "+plain.Some(e.Variants, 3))
	}
	if others := otherDocuments(e.Documents); len(others) > 0 {
		remarks = append(remarks, "also in "+plain.Some(others, 1))
	}
	return remarks
}

// otherDocuments returns those after the first. A document that comes in JSON and in YAML counts once.
func otherDocuments(documents []string) []string {
	var distinct []string
	for _, document := range documents {
		if !slices.ContainsFunc(distinct, func(known string) bool { return areTwins(known, document) }) {
			distinct = append(distinct, document)
		}
	}
	return distinct[min(1, len(distinct)):]
}

func areTwins(a, b string) bool {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	return stem(a) == stem(b) && path.Ext(a) != path.Ext(b)
}
