package rules

import (
	"cmp"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

func isResponse(m pair.Member) bool { return cmp.Or(m.NewMember, m.OldMember).Role == schema.Response }

// member is a parameter, body, header or response that comes, goes or changes its presence.
type member struct {
	lapse
	isNew     bool
	wasNeeded bool // it was required, or was a response that meant success
}

var _ = define(Rule[Facts]{
	ID:     "parameter-added",
	Doc:    "An operation takes a new optional parameter or body, or returns a new header.",
	Effect: harmless,
	Topic:  Extending,
	Find: on(func(m pair.Member) (Facts, bool) {
		return Facts{}, m.OldMember == nil && !isResponse(m) && !m.NewMember.Required
	}),
	Say: always(Words{Detail: "new and optional", Note: phrase("Added ", "").With("to")}),
})

var _ = define(Rule[member]{
	ID:     "parameter-removed",
	Doc:    "A parameter, request body or response header is gone.",
	Effect: breaks,
	Topic:  Withdrawing,
	Find: on(func(m pair.Member) (member, bool) {
		if m.NewMember != nil || isResponse(m) {
			return member{}, false
		}
		return member{lapse: lapseAt(m.Place), wasNeeded: m.OldMember.Required}, true
	}),
	Except: []Exception[member]{
		where(sunsetHasCome, func(m member) bool { return m.isDue }, harmless),
		where("it was optional", func(m member) bool { return !m.wasNeeded }, Effect{Breaking, Breaking, Warning}),
	},
	Alike: func(m member) member { return member{lapse: m.lapse} },
	Say:   sayMemberRemoved,
})

func sayMemberRemoved(m member) Words {
	return Words{Detail: m.after("removed"), Note: phrase("Removed ", "").With("from"), Advice: stopUsing}
}

var _ = define(Rule[member]{
	ID:     "parameter-required",
	Doc:    "A parameter, request body or response header, new or not, must now be sent.",
	Effect: narrows,
	Topic:  Requiring,
	Find: on(func(m pair.Member) (member, bool) {
		return member{isNew: m.OldMember == nil}, m.NewMember != nil && m.NewMember.Required && !isResponse(m)
	}),
	Say: func(m member) Words {
		if m.isNew {
			return Words{Detail: "new and required", Note: addedAsRequired, Advice: alwaysSet}
		}
		return Words{Detail: "now required", Note: phrase("Made ", " required"), Advice: alwaysSet}
	},
})

var _ = define(Rule[Facts]{
	ID:     "parameter-optional",
	Doc:    "A parameter, request body or response header may now be left out.",
	Effect: widens,
	Topic:  Relaxing,
	Find: on(func(m pair.Member) (Facts, bool) {
		return Facts{}, m.OldMember != nil && m.NewMember != nil && !m.NewMember.Required
	}),
	Say: always(Words{Detail: "no longer required", Note: phrase("Made ", " optional"), Advice: copeWithout}),
})

var _ = define(Rule[Facts]{
	ID:     "response-added",
	Doc:    "An operation documents a new status code.",
	Effect: harmless,
	Topic:  Extending,
	Find:   on(func(m pair.Member) (Facts, bool) { return Facts{}, m.OldMember == nil && isResponse(m) }),
	Say:    always(Words{Detail: "new response", Note: phrase("Documented ", "")}),
})

var _ = define(Rule[member]{
	ID:     "response-removed",
	Doc:    "An operation no longer answers with a status code.",
	Effect: breaks,
	Topic:  Withdrawing,
	Find: on(func(m pair.Member) (member, bool) {
		if m.NewMember != nil || !isResponse(m) {
			return member{}, false
		}
		return member{wasNeeded: m.OldMember.IsSuccess()}, true
	}),
	Except: []Exception[member]{
		where("that code did not mean success", func(m member) bool { return !m.wasNeeded }, harmless),
	},
	Say: func(m member) Words {
		return sayMemberRemoved(m).withAdvice(phrase("Stop expecting ", ""))
	},
})

var _ = define(Rule[Facts]{
	ID:     "media-type-added",
	Doc:    "A request or response can have another media type.",
	Effect: harmless,
	Topic:  Extending,
	Find:   on(func(m pair.Media) (Facts, bool) { return Facts{New: quoteAll(m.Gained)}, len(m.Gained) > 0 }),
	Say: func(f Facts) Words {
		media := f.New.Items()
		return Words{Detail: "now also in " + showAll(media), Note: phrase("Added "+codeAll(media)+" as a media type for ", "")}
	},
})

var _ = define(Rule[Facts]{
	ID:     "media-type-removed",
	Doc:    "A request or response can no longer have a media type, and no wildcard covers it.",
	Effect: breaks,
	Topic:  Withdrawing,
	Find: each(
		on(func(m pair.Media) (Facts, bool) {
			lost := sets.Map(m.Lost, func(media string) string { return cmp.Or(media, "plain values") })
			return Facts{Old: quoteAll(lost)}, len(lost) > 0
		}),
		on(func(m pair.MediaRange) (Facts, bool) { return fromTo(m.OldMedia, m.NewMedia), true }),
	),
	Except: []Exception[Facts]{
		where("a response's type gave way to a range that covers it", Facts.rewritten, doubtful),
	},
	Say: func(f Facts) Words {
		if f.rewritten() {
			return Words{
				Detail: "media type " + f.Old.Text() + " → " + f.New.Text(),
				Note:   changedFromTo("media type", code(f.Old), code(f.New)),
			}
		}
		media := f.Old.Items()
		return Words{
			Detail: "no longer in " + showAll(media),
			Note:   phrase("Removed "+codeAll(media)+" as a media type for ", ""),
			Advice: phrase("Stop using "+codeAll(media)+" for ", ""),
		}
	},
})
