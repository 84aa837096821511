package rules

import (
	"path"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// serving is a difference in where a document's operations, or one of them, are offered.
type serving struct {
	Facts
	keepsURLs   bool
	losesChoice bool // a lost host was a value of a server variable
}

var serverParts = []schema.Keyword{schema.BasePaths, schema.Hosts, schema.Schemes}

var _ = define(Rule[serving]{
	ID: "server-changed",
	Doc: "The API or an operation is no longer offered at a URL. " +
		"That is a server joined to a path, for each value of the server's variables.",
	Effect: breaks,
	Find: each(
		on(findServing),
		on(func(r pair.Relocation) (serving, bool) {
			f := Facts{Keyword: schema.Servers, Old: schema.URLsOf(r.OldServers), New: schema.URLsOf(r.NewServers)}
			return serving{Facts: f, keepsURLs: len(r.Lost) == 0}, true
		}),
	),
	Quiet: quietAbout(schema.BasePaths, schema.Servers, schema.ListedHosts, schema.OpenServers),
	Except: []Exception[serving]{
		where("every old URL still works", func(s serving) bool { return s.keepsURLs }, harmless),
		where("the schemes are no longer stated",
			func(s serving) bool { return s.Keyword == schema.Schemes && s.removed() }, harmless),
		where("a host of the whole API is gone that was no value of a variable",
			func(s serving) bool { return s.Keyword == schema.Hosts && !s.losesChoice }, doubtful).
			because("only a host is gone"),
	},
	Alike: func(s serving) serving {
		s.Facts = sameGainsAndLosses(s.Facts)
		return s
	},
	Say: func(s serving) Words {
		return sayKeyword(s.Facts).withAdvice(phrase("Stop using URLs with "+codeAll(s.losses())+", which is gone from ", ""))
	},
})

func findServing(k pair.Keyword) (serving, bool) {
	s := serving{Facts: factsOf(k)}
	s.keepsURLs = !slices.ContainsFunc(s.losses(), func(part schema.Value) bool { return !isNewlyOpen(k, part) })
	switch k.Name {
	case schema.Schemes:
		return s, true
	case schema.BasePaths:
		return s, !k.Graph.OnlyMovesPaths()
	case schema.Hosts:
		s.losesChoice = len(sets.Without(s.losses(), k.Was.Keywords.Get(schema.ListedHosts).Items())) < len(s.losses())
		return s, true
	}
	// Each part can stay while they are put together differently.
	partDiffers := slices.ContainsFunc(serverParts, func(part schema.Keyword) bool { return !k.Same(part) })
	return s, k.Name == schema.Servers && k.Operation == nil && !partDiffers
}

// isNewlyOpen reports whether a host or base path is covered by a variable that has lost its enum.
func isNewlyOpen(k pair.Keyword, part schema.Value) bool {
	opened := Facts{Old: k.Was.Keywords.Get(schema.OpenServers), New: k.Now.Keywords.Get(schema.OpenServers)}.gains()
	return slices.ContainsFunc(opened, func(pattern schema.Value) bool {
		matches, _ := path.Match(pattern.Text(), part.Text()) // a malformed pattern covers nothing
		return matches
	})
}
