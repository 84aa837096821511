package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

var _ = define(Rule[Facts]{
	ID:     "placeholders-swapped",
	Doc:    "The placeholders of a path traded places, so the same URL now names something else.",
	Effect: breaks,
	Find: on(func(p pair.Placeholders) (Facts, bool) {
		return Facts{Old: quoteAll(p.OldOrder), New: quoteAll(p.NewOrder)}, true
	}),
	Say: func(f Facts) Words {
		old, new := f.Old.Items(), f.New.Items()
		return Words{
			Detail: "takes " + showAll(new) + ", in place of " + showAll(old),
			Note:   changedFromTo("order of the placeholders", codeAll(old), codeAll(new)),
			Advice: phrase("Fill in the path of ", " in the order "+codeAll(new)),
		}
	},
})

var _ = define(Rule[Facts]{
	ID: "style-changed",
	Doc: "A parameter or form field is written with other keys or separators " +
		"(`style`, `explode` or `collectionFormat`).",
	Effect: breaks,
	Find:   onKeyword(anyDifference, schema.Style),
	Say: func(f Facts) Words {
		return sayKeyword(f).withAdvice(phrase("Write ", " in the new style"))
	},
})

// formPart is a difference in the media types or headers of one part of a form.
type formPart struct {
	Facts
	narrows, widens bool
}

var _ = define(Rule[formPart]{
	ID:     "form-part-changed",
	Doc:    "A part of a form can have other media types, or needs other headers.",
	Effect: breaks,
	Find: on(func(k pair.Keyword) (formPart, bool) {
		f := factsOf(k)
		switch k.Name {
		case schema.PartHeaders:
			return formPart{f, f.gained(), f.lost()}, true
		case schema.PartTypes:
			olds, news := partTypesOf(k.Was, k.Graph.OldAPI), partTypesOf(k.Now, k.Graph.NewAPI)
			return formPart{f, !takesAll(news, olds), !takesAll(olds, news)}, true
		}
		return formPart{}, false
	}),
	Except: []Exception[formPart]{
		where("it only takes more", func(p formPart) bool { return !p.narrows }, widens),
		where("it only takes less", func(p formPart) bool { return !p.widens }, narrows),
	},
	Say: func(p formPart) Words {
		return sayKeyword(p.Facts).withAdvice(phrase("Check the media type and headers of ", ""))
	},
})

func partTypesOf(t *schema.Type, api *schema.API) []string {
	if stated := t.Keywords.Get(schema.PartTypes); stated != "" {
		return texts(stated.Items())
	}
	return []string{api.Resolve(t.Element()).PartType()}
}

func takesAll(ranges, media []string) bool {
	return !slices.ContainsFunc(media, func(one string) bool {
		return !slices.ContainsFunc(ranges, func(mediaRange string) bool { return pair.Covers(mediaRange, one) })
	})
}

// These rules are about names that are sent, though they are not those of fields or query parameters.

var _ = define(Rule[Facts]{
	ID:     "matrix-name-changed",
	Doc:    "A path parameter in the `matrix` style has another name, which that style sends.",
	Effect: breaks,
	Find:   onKeyword(Facts.rewritten, schema.MatrixName),
	Quiet:  quietAbout(schema.MatrixName), // it comes and goes with the style
	Say: func(f Facts) Words {
		return Words{
			Detail: "sent as ;" + f.New.Text() + "=, in place of ;" + f.Old.Text() + "=",
			Note:   changedFromTo("name", code(f.Old), code(f.New)),
			Advice: phrase("Send ", " under its new name"),
		}
	},
})

// xmlNode is how a value is written in XML. A prefix is no part of that, since parsers go by its namespace.
type xmlNode struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	NodeType  string `json:"nodeType"`
	Attribute bool   `json:"attribute"`
	Wrapped   bool   `json:"wrapped"`
}

// xmlOf spells how a type is written in XML. Name is the one that it has unless it states another.
func xmlOf(t *schema.Type, name string) string {
	var n xmlNode
	_ = json.Unmarshal([]byte(t.Keywords.Get(schema.XML)), &n) // most types state nothing
	switch {
	case n.NodeType != "":
	case n.Attribute:
		n.NodeType = "attribute"
	case t.Kinds == schema.Array && !n.Wrapped:
		n.NodeType = "none"
	}
	switch n.NodeType = cmp.Or(n.NodeType, "element"); n.NodeType {
	case "none":
		return "no node of its own"
	case "text", "cdata":
		return "text"
	}
	return strings.TrimSuffix(n.NodeType+" "+cmp.Or(n.Name, name)+" in "+n.Namespace, " in ")
}

// xmlChange is a value that is written as another node.
type xmlChange struct {
	Facts
	isSent bool
}

var _ = define(Rule[xmlChange]{
	ID:     "xml-changed",
	Doc:    "A value is another element or attribute in XML, or has another namespace.",
	Effect: breaks,
	Find: each(
		on(func(k pair.Keyword) (xmlChange, bool) {
			if k.Name != schema.XML {
				return xmlChange{}, false
			}
			f := fromTo(xmlOf(k.Was, k.XMLName()), xmlOf(k.Now, k.XMLName()))
			return xmlChange{f, k.TravelsAsXML()}, f.Old != f.New
		}),
		// A body's root element is named after its type.
		on(func(s pair.Swap) (xmlChange, bool) {
			was := s.Graph.OldAPI.Resolve(s.Old)
			if s.Parent == nil || s.Parent.Step.Kind != schema.MemberStep || was.Keywords.Get(schema.XML) != s.Now.Keywords.Get(schema.XML) {
				return xmlChange{}, false
			}
			f := fromTo(xmlOf(was, schema.ShortName(s.Old.Ref)), xmlOf(s.Now, schema.ShortName(s.New.Ref)))
			return xmlChange{f, true}, f.Old != f.New && s.TravelsAsXML()
		}),
	),
	Quiet: quietAbout(schema.XML),
	Except: []Exception[xmlChange]{
		where("no operation sends it as XML", func(x xmlChange) bool { return !x.isSent }, harmless),
	},
	Say: func(x xmlChange) Words {
		return Words{
			Detail: "in XML, " + x.Old.Text() + " → " + x.New.Text(),
			Note:   changedFromTo("XML form", code(x.Old), code(x.New)),
			Advice: phrase("Write and read ", " in its new XML form"),
		}
	},
})
