package rules

import "github.com/apidelta/apidelta/schema"

// restrictionKeywords are the validation markers that OpenAPI has no keyword for. Each item of one forbids something.
var restrictionKeywords = []schema.Keyword{
	schema.Update, schema.NotEqual, schema.NeedsSibling, schema.BarsSibling, schema.UnionRequires,
}

var _ = define(Rule[Facts]{
	ID: "restriction-added",
	Doc: "A validation marker forbids more than it did: `+k8s:immutable`, `update`, `neq`, " +
		"`dependentRequired`, `dependentForbidden`, or one of a union.",
	Effect: narrows,
	Breaks: JSON,
	Find:   onKeyword(Facts.gained, restrictionKeywords...),
	Say: func(f Facts) Words {
		return sayKeyword(f).withAdvice(phrase("Check your use of ", " against its new `"+keywordName(f.Keyword)+"`"))
	},
})

var _ = define(Rule[Facts]{
	ID:     "restriction-removed",
	Doc:    "One of the markers that `restriction-added` lists forbids less than it did.",
	Effect: widens,
	Breaks: JSON,
	Find:   onKeyword(func(f Facts) bool { return !f.gained() }, restrictionKeywords...),
	Say:    sayKeyword,
})
