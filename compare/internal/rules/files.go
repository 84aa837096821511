package rules

import (
	"cmp"
	"path"
	"slices"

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

// unread is a changed file that is not read into the API.
type unread struct {
	Facts
	aside   schema.AsideKind
	subject string
	folder  string // that renders it, from the top of the repository
	content string // of the newest side that has it
}

func (u unread) pin() []string { return []string{string(u.Kind), u.content} }

func onAside(kinds ...schema.AsideKind) finders[unread] {
	return on(func(a pair.Aside) (unread, bool) {
		aside := cmp.Or(a.NewAside, a.OldAside)
		release := a.Graph.NewRelease
		found := unread{aside: aside.Kind, subject: aside.Subject, content: aside.Content}
		switch {
		case a.OldAside == nil:
			found.Kind = Added
		case a.NewAside == nil:
			found.Kind, release = Removed, a.Graph.OldRelease
		}
		found.folder = path.Join(release.Root, aside.Folder)
		return found, slices.Contains(kinds, aside.Kind)
	})
}

var _ = define(Rule[unread]{
	ID: "patch-changed",
	Doc: "A kustomize patch of a CRD is new, gone or edited. " +
		"Patches are not applied, so what it does to the installed CRD is not judged.",
	Effect: doubtful,
	Find:   onAside(schema.KustomizePatch),
	Pin:    unread.pin,
	Say: func(u unread) Words {
		return Words{
			Detail: "patches " + cmp.Or(u.subject, "CRDs") +
				"; to judge it, compare what each side gives for: kubectl kustomize " + u.folder,
			OwnLine: true,
			Note:    phrase("Changed how ", " patches "+plain.Code(cmp.Or(u.subject, "CRDs"))),
		}
	},
})

var _ = define(Rule[unread]{
	ID: "template-changed",
	Doc: "A template of a CRD changed, and was not rendered. " +
		"Its chart's defaults leave it out, or it is a copy of plain files that stayed the same.",
	Effect: doubtful,
	Find:   onAside(schema.TemplateCopy, schema.TemplateOff),
	Pin:    unread.pin,
	Say: func(u unread) Words {
		why := "its chart's defaults leave it out"
		if u.aside == schema.TemplateCopy {
			why = "the plain files that it copies did not"
		}
		return Words{
			Detail:  "the template changed, but " + why + "; to judge it, render it on each side",
			OwnLine: true,
			Note:    phrase("Changed the CRD in the template ", ""),
		}
	},
})
