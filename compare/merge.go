package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// cause is equal for the changes that tell of one edit.
type cause struct {
	Site
	topic string
}

// topic is what a change is about, in terms that both surfaces share.
func (c *Change) topic() string {
	switch c.Kind {
	case Added, Retyped, Renamed:
		return string(c.Kind)
	case Removed, Tombstoned:
		return string(Removed)
	}
	if c.Keyword == schema.DefaultName {
		return c.Rule + " " + string(schema.Default)
	}
	return c.Rule + " " + string(c.Keyword)
}

// mergeCopies makes one change of those that several files, media types or heirs of a type show alike.
func mergeCopies(changes []*Change) []*Change {
	return mergeBy(changes, func(c *Change) string {
		return strings.Join([]string{string(c.Surfaces[0]), c.Rule, c.Type, c.Field, c.Detail, string(c.Old), string(c.New)}, "\x00")
	}, func(first, other *Change) {
		if first.unused && !other.unused || first.unused == other.unused && other.Severity > first.Severity {
			*first, *other = *other, *first
		}
		first.absorb(other)
	})
}

// mergeBy merges each change into the first with the same key. An empty key merges with nothing.
func mergeBy(changes []*Change, key func(*Change) string, merge func(first, other *Change)) []*Change {
	firsts := make(map[string]*Change, len(changes))
	return slices.DeleteFunc(changes, func(c *Change) bool {
		k := key(c)
		first := firsts[k]
		if first != nil {
			merge(first, c)
		} else if k != "" {
			firsts[k] = c
		}
		return first != nil
	})
}

// absorb adds where another change was seen. Repeats go when the report is put in order.
func (c *Change) absorb(other *Change) {
	c.Surfaces = append(c.Surfaces, other.Surfaces...)
	c.Paths = append(c.Paths, other.Paths...)
	c.Locations = append(c.Locations, other.Locations...)
	if c.Example == "" && len(c.Also) == 0 {
		c.Example, c.ExamplePath = other.Example, other.ExamplePath
	}
}

// mergeSurfaces makes one change of what protobuf and OpenAPI each say of one edit.
func mergeSurfaces(changes []*Change) []*Change {
	fromOpenAPI := map[cause][]*Change{}
	for _, change := range changes {
		if change.family != schema.Protobuf {
			key := cause{Site{change.Type, change.Field}, change.topic()}
			fromOpenAPI[key] = append(fromOpenAPI[key], change)
		}
	}
	merged := map[*Change]bool{}
	for _, change := range changes {
		if change.family != schema.Protobuf {
			continue
		}
		var twins []*Change
		for _, key := range change.causes() {
			twins = append(twins, fromOpenAPI[key]...)
		}
		if twins = slices.DeleteFunc(twins, func(twin *Change) bool { return merged[twin] }); len(twins) > 0 {
			change.join(twins)
		}
		for _, twin := range twins {
			merged[twin] = true
		}
	}
	return slices.DeleteFunc(changes, func(change *Change) bool { return merged[change] })
}

// causes returns the ways in which OpenAPI would tell of a protobuf change.
func (c *Change) causes() []cause {
	var causes []cause
	for i, name := range append([]string{c.Type}, c.embedded...) {
		if i > 0 && c.Field == "" {
			break
		}
		site := Site{name, c.Field}
		switch {
		case c.Kind == Renamed:
			causes = append(causes, cause{site, string(Renamed)}, cause{site, string(Removed)}, cause{Site{name, c.renamed}, string(Added)})
		case c.rule == validationDeclared && c.Keyword == "required":
			causes = append(causes, cause{site, fieldRequired.ID + " "})
		case c.rule == validationDeclared && c.Keyword == "optional":
			causes = append(causes, cause{site, fieldOptional.ID + " "})
		case c.rule == validationDeclared && c.Keyword == "enum":
			causes = append(causes, cause{site, enumImposed.ID + " enum"})
		case c.rule == validationDeclared && slices.Contains(bounds, c.Keyword):
			causes = append(causes, cause{site, boundTightened.ID + " " + string(c.Keyword)})
		default:
			causes = append(causes, cause{site, c.topic()})
		}
	}
	return causes
}

// Edits returns names for the edit behind a change. Two comparisons that saw the same edit
// share at least one, whichever surfaces each of them read.
func (c *Change) Edits() []string {
	var edits []string
	for _, cause := range c.causes() {
		edits = append(edits, cause.Type+" "+cause.Field+" "+cause.topic)
	}
	for _, site := range c.Also {
		edits = append(edits, site.Type+" "+site.Field+" "+c.topic())
	}
	return edits
}

// join merges into a protobuf change what OpenAPI says of the same edit.
func (c *Change) join(twins []*Change) {
	proto, twin := *c, twins[0]
	// Protobuf knows of tombstones and numbers. On all else, the surface that sees more harm is right.
	knowsBetter := proto.Kind == Tombstoned || proto.Kind == Renamed || proto.rule == resourceDeleted ||
		proto.rule == typeSwapped && proto.Detail == twin.Detail
	if !knowsBetter && twin.Severity > proto.Severity {
		*c = *twin
		c.Number, c.ProtoName, c.Breaks, c.Help = proto.Number, proto.ProtoName, jsonOnly, cmp.Or(proto.Help, twin.Help)
		c.Paths, c.Locations, c.Surfaces = proto.Paths, proto.Locations, proto.Surfaces
		if len(proto.Gates) > 0 {
			c.Gates = proto.Gates
		}
	}
	if proto.rule == resourceDeleted {
		c.Detail = strings.Replace(twin.Detail, "no longer served", "no longer served, and deleted", 1)
		c.Severity, c.Help = twin.Severity, twin.Help
	}
	if proto.rule == resourceAdded {
		c.Detail = twin.Detail
	}
	// A struct that only one type inlines goes by that type's name, as its users know it.
	if c.Type = proto.Type; !slices.ContainsFunc(twins, func(other *Change) bool { return other.Type != twin.Type }) {
		c.Type = twin.Type
	}
	c.embedded = append(proto.embedded, proto.Type)
	c.Resource = cmp.Or(twin.Resource, c.Resource)
	// OpenAPI's paths are those that are served.
	if len(twin.Paths) > 0 && proto.Kind != Renamed {
		c.Paths = nil
	}
	for _, twin := range twins {
		if proto.Kind == Renamed {
			twin.Paths = nil // they would hold the new name too
		}
		c.absorb(twin)
	}
}

// fold makes one change of an edit that many places repeat: a field of a type that CRDs embed,
// a parameter of many operations, or the first markers of a kind.
func fold(changes []*Change) []*Change {
	changes = mergeBy(changes, func(c *Change) string {
		same := []string{c.Rule, c.Severity.String(), c.Reason}
		switch {
		case c.rule == validationDeclared:
		case c.rule.summarised:
			same = append(same, string(c.Keyword))
		case c.context != "":
			same = append(same, c.context, c.Detail)
		case c.Operation && c.Kind != Added && c.Kind != Removed && c.family.Generated():
			same = append(same, strings.TrimRight(c.Field, "0123456789"), c.Detail)
		case c.Operation && c.family == schema.REST && (c.Field != "" || c.Kind == Changed):
			same = append(same, c.Field, c.Detail)
		default:
			return ""
		}
		return strings.Join(same, "\x00")
	}, func(first, other *Change) {
		first.Also = append(first.Also, Site{other.Type, other.Field})
		if first.rule.summarised {
			first.declared = append(first.declared, other.Keyword)
		}
		if first.APIVersion != other.APIVersion && first.Operation {
			first.APIVersion = ""
		}
		first.absorb(other)
	})
	for _, c := range changes {
		if c.Also = without(c.Also, []Site{{c.Type, c.Field}}); c.rule == validationDeclared {
			c.summarizeMarkers()
		}
	}
	return changes
}

func (c *Change) summarizeMarkers() {
	var names []schema.Value
	for _, keyword := range append(c.declared, c.Keyword) {
		name := string(keyword)
		name, _, _ = strings.Cut(name[strings.LastIndex(name, "+")+1:], "(")
		names = append(names, schema.Quote(strings.TrimPrefix(name, "k8s:")))
	}
	slices.Sort(names)
	c.Detail = "first declares " + spell(slices.Compact(names))
	if len(c.Also) > 0 {
		c.Detail = fmt.Sprintf("%d fields first declare %s", len(c.Also)+1, spell(without(names, []schema.Value{""})))
		c.Keyword, c.Old, c.New, c.Paths, c.Breaks = "", "", "", []Path{}, nil
	}
}
