package rules

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// widths orders the formats of numbers. The widest says no more than the type does.
var widths = map[string]int{"": 2, "int32": 1, "int64": 2, "float": 1, "double": 2}

// widerNames gives, for a format of +k8s:format, those that take all of its values.
var widerNames = map[string][]string{
	"k8s-uuid":                   {"k8s-short-name"},
	"k8s-short-name":             {"k8s-long-name", "k8s-label-key", "k8s-label-value"},
	"k8s-long-name":              {"k8s-long-name-caseless", "k8s-resource-pool-name"},
	"k8s-long-name-caseless":     {"k8s-path-segment-name"},
	"k8s-extended-resource-name": {"k8s-prefixed-label-key"},
	"k8s-prefixed-label-key":     {"k8s-label-key"},
}

func isWiderName(f Facts) bool {
	return slices.ContainsFunc(widerNames[f.Old.Text()], func(wider string) bool {
		return wider == f.New.Text() || isWiderName(Facts{Old: schema.Quote(wider), New: f.New})
	})
}

// isBase64 reports whether a format of byte comes or goes. That is another way to write the value, not a limit on it.
func isBase64(f Facts) bool {
	return f.Keyword == schema.Format && (f.Old == `"byte"` || f.New == `"byte"`)
}

// meansSomething is false for a format that only restates its type, or that went with a change of type.
func meansSomething(k pair.Keyword) bool {
	if k.Was.Kinds != k.Now.Kinds && (k.NewValue == "" || k.Now.Kinds&schema.Number != 0) {
		return false
	}
	was, now := widths[k.OldValue.Text()], widths[k.NewValue.Text()]
	return was != now || was == 0
}

// findFormatRetype finds the formats that amount to another type.
func findFormatRetype(k pair.Keyword) (retype, bool) {
	if k.Name != schema.Format || !meansSomething(k) {
		return retype{}, false
	}
	r := retype{Facts: factsOf(k)}
	switch was, now := widths[r.Old.Text()], widths[r.New.Text()]; {
	case isBase64(r.Facts):
	case was == 0 || now == 0 || !r.rewritten():
		return r, false
	case now > was:
		r.relation = wider
	default:
		r.relation = narrower
	}
	return r, true
}

// reformat is a value with another format.
type reformat struct {
	Facts
	isHint bool // a format comes or goes that the document's specification does not define

	readAs string // the new type in CEL, where the format only gained or lost its say in that
}

// findRereading finds a CRD's format that is written in another way, if a rule can tell.
func findRereading(k pair.Keyword) (reformat, bool) {
	if k.Name != schema.FormatUntyped || !k.Same(schema.Format) || k.Was.Kinds != k.Now.Kinds {
		return reformat{}, false
	}
	format := k.Now.Keywords.Get(schema.Format)
	readers, _ := k.Readers()
	r := reformat{Facts: Facts{Keyword: schema.Format, Old: format, New: format}}
	r.readAs = cmp.Or(k.Now.TypeByFormat(), "string")
	return r, readers != nil
}

func findReformat(k pair.Keyword) (reformat, bool) {
	r := reformat{Facts: factsOf(k)}
	if !isAbout(k, schema.Format) {
		return r, isAbout(k, schema.ContentEncoding, schema.ContentMediaType)
	}
	name := cmp.Or(r.New, r.Old).Text()
	isDefined := slices.Contains(schema.StringFormats, name) || slices.Contains(schema.NumberFormats, name)
	r.isHint = k.Graph.Directed && !r.rewritten() && !isDefined
	_, isRetype := findFormatRetype(k)
	return r, meansSomething(k) && !isRetype
}

var formatChanged = define(Rule[reformat]{
	ID: "format-changed",
	Doc: "A value's `format`, `contentEncoding` or `contentMediaType` changed. " +
		"In a CRD, the formats `date`, `date-time` and `duration` also give the value its type in CEL, " +
		"so dropping one is breaking where a rule that sees the value may then fail.",
	Effect: breaks,
	Proof:  Decided,
	Unless: func(r reformat) bool { return r.isHint },
	Find:   each(on(findReformat), on(findRereading)),
	Quiet:  quietAbout(schema.Format, schema.FormatUntyped),
	Except: []Exception[reformat]{
		where("a CRD only writes it in another way, and no CEL rule fails for that",
			func(r reformat) bool { return r.readAs != "" }, harmless).
			because("no CEL rule fails for it"),
		where("a format that OpenAPI does not define comes or goes", func(r reformat) bool { return r.isHint }, doubtful).
			because("OpenAPI does not define that format"),
		where("there was none", reformat.added, narrows),
		where("it is dropped", reformat.removed, widens).because("it only takes more"),
		where("the new format of Kubernetes takes all that the old one did",
			func(r reformat) bool { return isWiderName(r.Facts) }, widens).
			because("the new format only takes more"),
	},
	Say: func(r reformat) Words {
		if r.readAs != "" {
			return Words{
				Detail: "format " + r.New.Readable() + " is written so that its CEL type is " + r.readAs,
				Note:   phrase("Changed the type that validation rules give ", " to "+r.readAs),
			}
		}
		w := sayKeyword(r.Facts)
		w.Advice = expectMore
		if !r.removed() {
			w.Advice = phrase("Make sure that the values of ", " are valid as "+code(r.New))
		}
		return w
	},
})

var _ = define(Rule[Facts]{
	ID:     "pattern-added",
	Doc:    "A string must now match a pattern.",
	Effect: narrows,
	Proof:  Decided,
	Find:   onKeyword(Facts.added, schema.Pattern),
	Say: func(f Facts) Words {
		return Words{Detail: keywordDetail(f), Note: phrase("Required ", " to match "+code(f.New)), Advice: makeMatch(f)}
	},
})

func makeMatch(f Facts) Phrase {
	return phrase("Fix the values of ", " that do not match "+code(f.New))
}

var _ = define(Rule[Facts]{
	ID:     "pattern-removed",
	Doc:    "A string no longer has to match a pattern.",
	Effect: widens,
	Proof:  Decided,
	Find:   onKeyword(Facts.removed, schema.Pattern),
	Say: func(f Facts) Words {
		return Words{Detail: keywordDetail(f), Note: phrase("Stopped requiring ", " to match "+code(f.Old)), Advice: expectMore}
	},
})

var _ = define(Rule[Facts]{
	ID:     "pattern-changed",
	Doc:    "A pattern was rewritten, so strings that matched may be rejected, and others accepted.",
	Effect: breaks,
	Proof:  Decided,
	Find:   onKeyword(Facts.rewritten, schema.Pattern),
	Say: func(f Facts) Words {
		w := Words{Detail: keywordDetail(f), Note: phrase("Changed the pattern for ", " to "+code(f.New)), Advice: makeMatch(f)}
		return w.asRewrite("pattern rewritten")
	},
})
