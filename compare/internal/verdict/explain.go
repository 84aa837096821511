package verdict

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
)

// This file has what a verdict says about its severity. Nothing here moves one.

// sayUse says why a direction has moved a severity from that of an object.
func sayUse(at *pair.Place, use pair.Use, to rules.Effect, from rules.Severity) string {
	switch {
	case !use.Has(pair.Reached):
		return "no operation uses it"
	case at.IsNegated():
		return "it lies under a not or an if"
	case to.Response > from:
		return "it is in a response"
	case to.Request > from:
		return "it is in a request"
	case use.Has(pair.InRequest) && use.Has(pair.InResponse):
		return "it is only in requests and responses"
	case use.Has(pair.InRequest):
		return "it is only in requests"
	case use.Has(pair.InResponse):
		return "it is only in responses"
	}
	return "it is never sent"
}

func sayProof(proof prove.Proof) string {
	switch proof {
	case prove.ByExample:
		return "an example breaks"
	case prove.Undecided:
		return "it could not be proved harmless"
	}
	return "it is proved harmless"
}

// worseDirection names the one use that makes an effect as severe as it is, if there is one.
func worseDirection(effect rules.Effect, use pair.Use) string {
	request, response := met(effect, use&^pair.InResponse).Worst(), met(effect, use&^pair.InRequest).Worst()
	switch {
	case use.Has(pair.AsObject) || request == response:
		return ""
	case request > response:
		return "request"
	}
	return "response"
}

// explainedBy lets a swap of types tell of the worst difference between them, if there is one.
func (v Verdict) explainedBy(below *Verdict) Verdict {
	if below == nil {
		return v
	}
	v.Finding = v.ExplainedBy(below.Finding, below.Severity)
	if below.Severity > rules.Info {
		v.Breakage = below.Breakage
	}
	return v
}
