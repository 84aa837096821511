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
			for _, f := range found {
				f.Match = k
			}
		}
		findings = append(findings, found...)
	}
	return findings
}

func apply(m pair.Match, descriptions bool) []*Finding {
	var findings []*Finding
	for _, p := range predicates[reflect.TypeOf(m)] {
		if p.rule == DescriptionChanged && !descriptions {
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
