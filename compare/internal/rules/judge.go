package rules

import (
	"reflect"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
)

// Find holds each match against the rules. Descriptions turns on the rules about wording.
func Find(matches []pair.Match, descriptions bool) []*Finding {
	var findings []*Finding
	for _, m := range matches {
		found := apply(m, descriptions)
		if k, isKeyword := m.(pair.Keyword); isKeyword && len(found) == 0 && !isQuiet(k) {
			found = apply(unclaimed{k}, descriptions)
		}
		findings = append(findings, found...)
	}
	return findings
}

func apply(m pair.Match, descriptions bool) []*Finding {
	var findings []*Finding
	for _, p := range predicates[reflect.TypeOf(m)] {
		if p.rule.onRequest && !descriptions {
			continue
		}
		if f := p.find(m); f != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

func isQuiet(k pair.Keyword) bool {
	return slices.ContainsFunc(quiets, func(quiet func(pair.Keyword) bool) bool { return quiet(k) })
}

// Judge gives each finding its severity, and returns those that are not ignored.
// Settings holds the severities that the user has chosen, by rule ID.
func Judge(findings []*Finding, settings map[string]Severity) []*Finding {
	worst := map[*pair.Place]*Finding{}
	hasSums := slices.ContainsFunc(findings, func(f *Finding) bool { return f.Rule.IsSum })
	for _, f := range findings {
		f.Severity = f.severity(settings)
		if hasSums && !f.Rule.IsSum && !f.Rule.onRequest {
			noteWorst(worst, f.At(), f)
		}
	}
	for _, f := range findings {
		if below := worst[f.At()]; f.Rule.IsSum && below != nil {
			f.takeOn(below, settings)
		}
	}
	for _, f := range findings {
		if g := f.At().Graph; g.Fixture || g.Derived {
			f.Severity = asSecondary(f.Severity)
		}
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool { return f.Severity == Ignore })
}

// asSecondary lowers the severity of a change to what is not the API itself: a test, an example,
// or a document whose source is compared too. Only what would be breaking is worth a word.
func asSecondary(severity Severity) Severity {
	if severity == Breaking {
		return Warning
	}
	return Ignore
}

func (f *Finding) severity(settings map[string]Severity) Severity {
	at := f.At()
	if at.OuterUse == 0 {
		return Ignore // it lies in a fragment that nothing on both sides uses
	}
	if chosen, ok := settings[f.Rule.ID]; ok {
		return chosen
	}
	use := at.Use
	if f.Rule.ignoresAccess {
		use = at.OuterUse
	}
	severity := f.Effect.For(use)
	if f.isSheltered() && !f.always {
		severity = min(severity, Warning)
	}
	if at.Graph.Numbered {
		return f.underPolicy(severity)
	}
	return severity
}

// noteWorst tells the places above a finding about it. It stops at named types, whose changes
// would be there whoever used them.
func noteWorst(worst map[*pair.Place]*Finding, at *pair.Place, f *Finding) {
	for ; at != nil && at.Owner == ""; at = at.Parent {
		if known := worst[at]; known != nil && known.Severity >= f.Severity {
			return
		}
		worst[at] = f
		for _, user := range at.Users {
			noteWorst(worst, user, f)
		}
	}
}

// takeOn makes a finding as severe as the worst one below it.
func (f *Finding) takeOn(worst *Finding, settings map[string]Severity) {
	f.Statement = f.sum(f.At(), worst)
	if _, chosen := settings[f.Rule.ID]; !chosen {
		f.Severity = max(f.Severity, worst.Severity)
	}
	if worst.Severity > Info {
		f.Breaks = worst.Breaks
	}
}
