package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
)

// rejection is what a validator says of a value that only one side takes.
type rejection struct {
	Facts
	complaint string
}

// Rejection returns the finding for a break that the second look found, and that no other rule explains.
func Rejection(r pair.Rejection) *Finding { return apply(r, false)[0] }

func (r rejection) pin() []string { return []string{r.complaint} }

func (r rejection) inBrackets() string {
	if r.complaint == "" {
		return ""
	}
	return " (" + plain.Code(r.complaint) + ")"
}

var _ = define(Rule[rejection]{
	ID: "value-rejected",
	Doc: "A value that was valid is now rejected or dropped, and no other rule says why. " +
		"The format's own validator confirms the example, and the reason is in its words.",
	Effect: narrows,
	Topic:  Withdrawing,
	Find: on(func(r pair.Rejection) (rejection, bool) {
		return rejection{complaint: r.Complaint}, !r.InResponse
	}),
	Pin: rejection.pin,
	Say: func(r rejection) Words {
		return Words{
			Detail:  plain.Join(": ", "no longer takes a value that was valid", r.complaint),
			OwnLine: true,
			Note:    phrase("Tightened the validation of ", r.inBrackets()),
			Advice:  phrase("Check the values that you set in ", ""),
		}
	},
})

var _ = define(Rule[rejection]{
	ID: "response-widened",
	Doc: "A response or protobuf message may hold a value that the old schema ruled out, and no other rule says why. " +
		"Clients that check or decode it can fail. The reason is in the words of the validator.",
	Effect: widens,
	Topic:  Extending,
	Find: on(func(r pair.Rejection) (rejection, bool) {
		return rejection{complaint: r.Complaint}, r.InResponse
	}),
	Pin: rejection.pin,
	Say: func(r rejection) Words {
		return Words{
			Detail:  plain.Join(": ", "may hold a value that was not valid", r.complaint),
			OwnLine: true,
			Note:    phrase("Allowed new values in ", r.inBrackets()),
			Advice:  phrase("Handle the new values of ", ""),
		}
	},
})
