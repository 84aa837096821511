package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// These rules are about requests that stay valid, and get another answer.

var _ = define(Rule[Facts]{
	ID:     "path-shadowed",
	Doc:    "A new path is matched before an old one with a placeholder, and takes some of its requests.",
	Effect: doubtful,
	Find: on(func(o pair.Operation) (Facts, bool) {
		if o.Old != nil || o.Operation.Endpoint == nil {
			return Facts{}, false
		}
		var shadowed []string
		for key, old := range o.Graph.OldAPI.Operations {
			if o.Graph.NewAPI.Operations[key] != nil && shadows(o.Operation.Endpoint, old, o.Graph.OldAPI) {
				shadowed = append(shadowed, old.Name)
			}
		}
		return Facts{Old: schema.SetOf(shadowed)}, shadowed != nil
	}),
	Say: func(f Facts) Words {
		return Words{
			Detail: "takes requests that " + showAll(f.Old.Items()) + " served",
			Note:   phrase("Let ", " take some requests that "+codeAll(f.Old.Items())+" served"),
		}
	},
})

// shadows reports whether an endpoint is an old operation's, with values in place of some placeholders.
func shadows(fresh *schema.Endpoint, old *schema.Operation, api *schema.API) bool {
	was := old.Endpoint
	if was == nil || was.Method != fresh.Method || strings.Count(was.Path, "/") != strings.Count(fresh.Path, "/") {
		return false
	}
	segments, placeholders := strings.Split(fresh.Path, "/"), old.Placeholders
	for i, template := range strings.Split(was.Path, "/") {
		if segment := segments[i]; segment != template {
			if template != "{}" || strings.Contains(segment, "{}") || !mayHold(old, placeholders[0], segment, api) {
				return false
			}
		}
		placeholders = placeholders[strings.Count(template, "{}"):]
	}
	return true
}

// mayHold reports whether a path parameter could have been some text. In doubt it could.
func mayHold(op *schema.Operation, name, text string, api *schema.API) bool {
	parameter := sets.Find(op.Members, func(m *schema.Member) bool { return m.Name == "path."+name })
	if parameter == nil {
		return true
	}
	t := api.Resolve(parameter.Content[0].Type)
	if len(t.Enum) > 0 {
		return slices.Contains(texts(t.EnumValues()), text)
	}
	if t.Kinds == schema.Integer || t.Kinds == schema.Number {
		_, isNumber := schema.NumberOf(text)
		return isNumber
	}
	matches, err := regexp.MatchString(t.Keywords.Get(schema.Pattern).Text(), text)
	return (matches || err != nil) && t.Keywords.Get(schema.Format) != `"uuid"`
}

// tokenNames and positionNames are those, folded, of the parameters that ask for a later page.
var (
	tokenNames = []string{
		"pagetoken", "nextpagetoken", "nexttoken", "continuationtoken", "skiptoken", "cursor", "pagecursor", "page[cursor]",
	}
	positionNames = []string{"page", "pagenumber", "page[number]", "offset", "page[offset]", "startingafter"}
)

// sizeNames are those that say how long a page is. With a default, they cut the answer short too.
var sizeNames = []string{"pagesize", "page[size]", "perpage", "limit", "maxresults"}

// pagingIn returns the name of a request's first parameter or field that pages its answer, if there is one.
func pagingIn(fields []*schema.Field, api *schema.API) string {
	for _, f := range fields {
		name := schema.FoldName(f.Name)
		hasDefault := api.Resolve(f.Type).Keywords.Has(schema.Default)
		if slices.Contains(tokenNames, name) || slices.Contains(positionNames, name) || hasDefault && slices.Contains(sizeNames, name) {
			return f.Name
		}
	}
	return ""
}

// queryOf returns the query among some parameters as fields.
func queryOf(parameters []*schema.Member) []*schema.Field {
	var fields []*schema.Field
	for _, m := range parameters {
		if name, ok := strings.CutPrefix(m.Name, "query."); ok {
			fields = append(fields, &schema.Field{Name: name, Type: m.Content[0].Type})
		}
	}
	return fields
}

var _ = define(Rule[Facts]{
	ID:     "pagination-added",
	Doc:    "A request can newly ask for a page, so clients that do not may get only the first.",
	Effect: doubtful,
	Find: each(
		on(func(s pair.Signature) (Facts, bool) {
			name := pagingIn(queryOf(s.NewParameters), s.Graph.NewAPI)
			return Facts{New: schema.Quote(name)}, name != "" && pagingIn(queryOf(s.OldParameters), s.Graph.OldAPI) == ""
		}),
		// In a body or message, only a token's name is sure to be about pages.
		on(func(f pair.Field) (Facts, bool) {
			return Facts{}, f.IsNew() && f.Use.Has(pair.Called|pair.InRequest) && !f.Use.Has(pair.Answered|pair.InResponse) &&
				slices.Contains(tokenNames, schema.FoldName(f.NewField.Name)) &&
				pagingIn(f.OldParent.Fields, f.Graph.OldAPI) == ""
		}),
	),
	Say: func(f Facts) Words {
		const detail, note = "old clients may get only the first page", ", so that clients must ask for the further pages"
		if f.New == "" {
			return Words{Detail: "pages the answer; " + detail, Note: phrase("Paged the answer by ", note)}
		}
		return Words{Detail: "now paged by " + f.New.Text() + "; " + detail, Note: phrase("Paged ", " by "+code(f.New)+note)}
	},
})

var _ = define(Rule[Facts]{
	ID:     "link-changed",
	Doc:    "A response's link to another operation is gone or differs, so clients that follow it fail.",
	Effect: doubtful,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		return factsOf(k), strings.HasPrefix(string(k.Name), string(schema.LinkPrefix))
	}),
	Except: []Exception[Facts]{where("the link is new", Facts.added, harmless)},
	Say:    sayKeyword,
})

var _ = define(Rule[Facts]{
	ID:     "operation-tags-changed",
	Doc:    "An operation's first tag changed or is gone. Generated clients name their classes after it.",
	Effect: doubtful,
	Topic:  Tooling,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		f := factsOf(k)
		return f, isTags(k) && (f.gained() || f.lost() || changesFirstTag(f))
	}),
	Quiet: isTags,
	Except: []Exception[Facts]{
		where("there was none, or only later tags change", func(f Facts) bool { return !changesFirstTag(f) }, harmless).
			because("no first tag is lost"),
	},
	Say: func(f Facts) Words {
		w := sayKeyword(f)
		w.Detail += ", which affects generated code"
		return w
	},
})

func isTags(k pair.Keyword) bool { return k.Name == schema.Tags && k.Operation != nil }

func changesFirstTag(f Facts) bool {
	old, new := f.Old.Items(), f.New.Items()
	return len(old) > 0 && (len(new) == 0 || old[0] != new[0])
}

var _ = define(Rule[Facts]{
	ID:     "parameters-reordered",
	Doc:    "An operation's required parameters are in another order. Generated methods take them by position.",
	Effect: doubtful,
	Topic:  Tooling,
	Find: on(func(s pair.Signature) (Facts, bool) {
		oldKeys, oldNames := requiredByBoth(s.OldParameters, s.NewParameters)
		newKeys, newNames := requiredByBoth(s.NewParameters, s.OldParameters)
		// Where only the keys differ, placeholders have traded places, which has a rule of its own.
		isReordered := !slices.Equal(oldKeys, newKeys) && !slices.Equal(oldNames, newNames)
		return Facts{Old: quoteAll(oldNames), New: quoteAll(newNames)}, isReordered
	}),
	Say: func(f Facts) Words {
		new := f.New.Items()
		return Words{
			Detail: "requires " + showAll(new) + " in that order, which affects generated code",
			Note:   phrase("Reordered the required parameters of ", " to "+codeAll(new)),
		}
	},
})

func requiredByBoth(own, others []*schema.Member) (keys, names []string) {
	for _, m := range own {
		if m.Required && slices.ContainsFunc(others, func(other *schema.Member) bool { return other.Key == m.Key && other.Required }) {
			keys, names = append(keys, m.Key), append(names, m.Name)
		}
	}
	return keys, names
}
