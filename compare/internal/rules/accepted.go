package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// Entry is how an accepted change states a finding.
type Entry struct {
	Rule string
	Facts
	Pin []string
}

// Entries returns each way to state the finding that accepts it. The first is the one that is written today.
func (f *Finding) Entries() []Entry {
	entries := []Entry{{f.Rule.ID, f.Facts(), f.Pin()}}
	if k, ok := f.Match.(pair.Keyword); ok && k.Name == schema.XML {
		entries = append(entries, Entry{Rule: "keyword-changed", Facts: factsOf(k)}) // as stored settings have it
	}
	if s, ok := f.Statement.(statement[breaches]); ok {
		for _, pin := range s.facts.widerPins() {
			entries = append(entries, Entry{Rule: f.Rule.ID, Pin: pin})
		}
	}
	return entries
}

// widerPins returns the pins of a field with these breaches and others, since one fault fewer needs no new acceptance.
func (b breaches) widerPins() [][]string {
	var pins [][]string
	for others := range 1 << pinnedConventions {
		broken := b.broken
		for i := range pinnedConventions {
			broken[i] = broken[i] || others>>i&1 == 1
		}
		pins = append(pins, eachConvention(broken[:pinnedConventions], breachOf))
	}
	return pins
}
