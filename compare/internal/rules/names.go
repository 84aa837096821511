package rules

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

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
			if s.Parent.Step.Kind != schema.MemberStep || was.Keywords.Get(schema.XML) != s.Now.Keywords.Get(schema.XML) {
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
