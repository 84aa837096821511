package rules

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// loss is the files of a surface or document that is gone.
type loss struct {
	Facts
	isSurface bool
	files     int
}

var _ = define(Rule[loss]{
	ID: "schema-removed",
	Doc: "A whole surface or document is gone, so nothing in it can be checked. " +
		"It may have been deleted, renamed, excluded or moved to where schemas are not looked for.",
	Kind:   Removed,
	Effect: breaks,
	Always: true,
	Find: on(func(l pair.Lost) (loss, bool) {
		gone := loss{isSurface: l.IsSurface}
		for _, api := range l.APIs {
			gone.files += len(api.Files)
		}
		return gone, true
	}),
	Say: func(l loss) Words {
		w := Words{
			Detail:  "no longer found",
			OwnLine: true,
			Note:    phrase("Removed the schemas in ", ""),
			Advice:  phrase("Stop relying on the schemas in ", ", which are gone"),
		}
		if l.isSurface {
			w.Detail = "the whole surface is no longer found; it had " + plain.Count(l.files, "file")
			w.Note = phrase("Removed all ", " schemas")
			w.Advice = phrase("Stop relying on the ", " schemas, which are gone")
		}
		return w
	},
})

// copyFacts is the copy of a CRD in one install, and another copy of it.
type copyFacts struct {
	Facts
	kind  string
	sort  schema.InstallSort
	other string // the file
}

func (c copyFacts) pin() []string { return []string{c.kind} }

func copyFactsOf(c pair.CopyChange, other *schema.API) copyFacts {
	kind, _, _ := strings.Cut(c.OldCopy.GroupKind(), ".")
	return copyFacts{kind: kind, sort: c.OldCopy.Install.Sort, other: c.Graph.NewRelease.Relative(other.Files[0])}
}

var _ = define(Rule[copyFacts]{
	ID:     "kind-left-install",
	Doc:    "A CRD has moved out of a chart, kustomization, bundle or folder that stays. Whoever installs only that no longer gets it.",
	Effect: doubtful,
	Find:   on(func(c pair.CopyChange) (copyFacts, bool) { return copyFactsOf(c, c.NewCopy), c.Original == nil }),
	Pin:    copyFacts.pin,
	Say: func(c copyFacts) Words {
		return Words{
			Detail:  "this " + string(c.sort) + " no longer installs " + c.kind + ", which is in " + c.other,
			OwnLine: true,
			Note:    phrase("Moved the CRD of "+plain.Code(c.kind)+" out of ", ""),
		}
	},
})

var _ = define(Rule[copyFacts]{
	ID:     "copy-left-behind",
	Doc:    "A CRD changed, and its copy in a chart or bundle did not. Whoever installs that gets the old schema.",
	Effect: doubtful,
	Find: on(func(c pair.CopyChange) (copyFacts, bool) {
		return copyFactsOf(c, cmp.Or(c.Original, c.NewCopy)), c.Original != nil
	}),
	Pin: copyFacts.pin,
	Say: func(c copyFacts) Words {
		return Words{
			Detail:  "this " + string(c.sort) + "'s " + c.kind + " no longer agrees with " + c.other,
			OwnLine: true,
			Note:    phrase("Left the CRD of "+plain.Code(c.kind)+" as it was in ", ""),
		}
	},
	Help: func(copyFacts) string { return "Regenerate the copy." },
})
