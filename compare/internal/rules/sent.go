package rules

import (
	"slices"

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
