package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// option is a difference in a protobuf option.
type option struct {
	Facts
	ofFile bool
	routes routeChanges

	oldName, newName string // in JSON, where a gogoproto.jsontag changes it
	requotes         bool   // that tag gains or loses the option "string"
}

// whole returns the custom or file option that differs, without the field of it. A route, and a built-in
// option such as idempotency_level, is a promise of its own RPC or field, so it gets a line there.
func (o option) whole() schema.Keyword {
	switch name, _, isCustom := strings.Cut(string(o.Keyword), ")"); {
	case o.Keyword == schema.Routes, o.changesJSON():
	case isCustom:
		return schema.Keyword(name + ")")
	case o.ofFile:
		return o.Keyword
	}
	return ""
}

// routeChanges is what became of an RPC's HTTP routes. Each is a list of them, or empty.
type routeChanges struct {
	lost    schema.Value // no route serves their requests as before
	swapped schema.Value // the same fields are filled from other segments
	rebound schema.Value // other fields are filled
	recut   schema.Value // the same fields get more or less of the path
	gained  schema.Value
}

var _ = define(Rule[option]{
	ID: "option-changed",
	Doc: "A protobuf option such as `go_package` or `jstype`, or a custom one, differs. " +
		"`google.api.http` is compared as the set of routes that it serves.",
	Effect: doubtful,
	Topic:  Tooling,
	Find: on(func(u unclaimed) (option, bool) {
		o := option{Facts: factsOf(u.Keyword), ofFile: u.Now.Role == schema.Settings}
		if u.Name == schema.Routes {
			o.routes, o.Breaks = compareRoutes(o.Old.Routes(), o.New.Routes()), JSON
			if o.routes.recut == "" {
				o.Old, o.New = withoutSpans(o.Old), withoutSpans(o.New)
			}
		} else if !isAboutValidation(u.Name) {
			o.Breaks = Code
		}
		if old, new := taggedNames(u.Keyword); old != new {
			o.oldName, o.newName, o.Breaks = old, new, JSON
		}
		if o.requotes = requotes(u.Keyword); o.requotes {
			o.Breaks = JSON
		}
		return o, u.Name.IsOption()
	}),
	Except: []Exception[option]{
		where("a file option only comes or goes", func(o option) bool { return o.ofFile && !o.rewritten() }, harmless).
			because("the option only comes or goes"),
		where("a route is lost, or has its variables swapped",
			func(o option) bool { return o.routes.lost != "" || o.routes.swapped != "" }, breaks).
			because("a route no longer serves as it did"),
		where("every route still serves as it did",
			func(o option) bool { return o.Keyword == schema.Routes && o.routes.rebound+o.routes.recut == "" }, harmless),
		where("`gogoproto.jsontag` gives a field another name or form", option.changesJSON, breaks).
			because("Go's JSON goes by that tag").unknownToBuf(),
	},
	Say: func(o option) Words {
		if o.Keyword == schema.Routes {
			return o.routes.say()
		}
		w := sayKeyword(o.Facts)
		if o.renames() {
			w.Advice = phrase("Change ", " from "+plain.Code(o.oldName)+" to "+plain.Code(o.newName)+" in JSON")
		}
		return w
	},
})

// isAboutValidation reports whether an option says when a protobuf validation rule applies, or what it means.
func isAboutValidation(option schema.Keyword) bool {
	name := strings.TrimPrefix(string(option), string(schema.OptionPrefix))
	return slices.Contains([]string{"ignore", "skip", "strict"}, name) || strings.HasPrefix(name, "(buf.validate.predefined)")
}

func (o option) renames() bool { return o.oldName != o.newName }

func (o option) changesJSON() bool { return o.renames() || o.requotes }

const jsonTagOption = schema.OptionPrefix + "(gogoproto.jsontag)"

// requotes reports whether a gogoproto.jsontag starts or stops putting a scalar inside a string.
func requotes(k pair.Keyword) bool {
	quotes := func(tag schema.Value) bool { return slices.Contains(strings.Split(tag.Text(), ",")[1:], "string") }
	return k.Name == jsonTagOption && quotes(k.OldValue) != quotes(k.NewValue)
}

// taggedNames returns the names that a gogoproto.jsontag gives a field. Without one, Go's tag has the protobuf name.
func taggedNames(k pair.Keyword) (old, new string) {
	if k.Name != jsonTagOption || k.OldField == nil || k.NewField == nil {
		return "", ""
	}
	old, _, _ = strings.Cut(k.OldValue.Text(), ",")
	new, _, _ = strings.Cut(k.NewValue.Text(), ",")
	return cmp.Or(old, k.OldField.ProtoName), cmp.Or(new, k.NewField.ProtoName)
}

// withoutSpans leaves out of some routes what only matters where it changes.
func withoutSpans(routes schema.Value) schema.Value {
	if routes == "" {
		return ""
	}
	values := sets.Map(routes.Routes(), func(route schema.Route) schema.Value {
		route.Spans = nil
		return route.Value()
	})
	return schema.ListOf(sets.Sorted(values))
}

func compareRoutes(olds, news []schema.Route) routeChanges {
	var lost, swapped, rebound, recut, gained []string
	for _, old := range olds {
		heirs := sets.Filter(news, func(new schema.Route) bool { return new.Serves(old) })
		fillsAlike := func(new schema.Route) bool { return slices.Equal(new.Variables, old.Variables) }
		cutsAlike := func(new schema.Route) bool { return fillsAlike(new) && slices.Equal(new.Spans, old.Spans) }
		switch {
		case len(heirs) == 0:
			lost = append(lost, spellRoute(old))
		case slices.ContainsFunc(heirs, cutsAlike):
		case slices.ContainsFunc(heirs, fillsAlike):
			recut = append(recut, spellRoute(old))
		case len(old.Variables) == len(heirs[0].Variables) && len(sets.Without(old.Variables, heirs[0].Variables)) == 0:
			swapped = append(swapped, spellRoute(old))
		default:
			rebound = append(rebound, spellRoute(old))
		}
	}
	for _, new := range news {
		if !slices.ContainsFunc(olds, func(old schema.Route) bool { return old.Serves(new) }) {
			gained = append(gained, spellRoute(new))
		}
	}
	return routeChanges{
		schema.SetOf(lost), schema.SetOf(swapped), schema.SetOf(rebound), schema.SetOf(recut), schema.SetOf(gained),
	}
}

func spellRoute(r schema.Route) string {
	spelled := r.String()
	if r.Body != "" {
		spelled += " with the body " + r.Body
	}
	if r.ResponseBody != "" {
		spelled += " answering " + r.ResponseBody
	}
	return spelled
}

func (c routeChanges) say() Words {
	var details, notes []string
	for _, part := range []struct {
		verb   string
		routes schema.Value
	}{
		{"no longer serves", c.lost}, {"swaps the variables of", c.swapped},
		{"fills other fields from", c.rebound}, {"fills its fields from other segments of", c.recut}, {"now serves", c.gained},
	} {
		if routes := part.routes.Items(); routes != nil {
			details = append(details, part.verb+" "+showAll(routes))
			notes = append(notes, part.verb+" "+codeAll(routes))
		}
	}
	if details == nil {
		return Words{Detail: "serves the same routes, with other bindings"}
	}
	w := Words{
		Detail: strings.Join(details, "; "),
		Note:   phrase("Changed the HTTP routes of ", " ("+strings.Join(notes, "; ")+")"),
	}
	if broken := slices.Concat(c.lost.Items(), c.swapped.Items()); broken != nil {
		w.Advice = phrase("Update the clients that reach ", " through "+plain.CodeList(texts(broken)))
	}
	return w
}
