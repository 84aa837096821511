package notes

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// gateNotes writes one note for each sort of step that feature gates took. Both sides need a feature list.
func gateNotes(old, new map[string]schema.Gate) []Note {
	if old == nil || new == nil {
		return nil
	}
	var cs clauses
	add := func(verb, name, rest string) {
		cs.add(plain.NewPhrase(verb+" the ", "").ThenEither(" feature gate", " feature gates").Then(rest), plain.Code(name))
	}
	for _, name := range slices.Sorted(maps.Keys(new)) {
		now := new[name][len(new[name])-1]
		stage, state := strings.ToLower(now.Stage), "off by default"
		if now.Stage == "GA" {
			stage = now.Stage
		}
		if now.Locked {
			state = "locked to " + map[bool]string{true: "on", false: "off"}[now.Default]
		} else if now.Default {
			state = "on by default"
		}
		stage = plain.Markdown(stage)
		if old[name] == nil {
			add("Added", name, " as "+stage+", "+state+".")
			continue
		}
		order := []string{"Alpha", "Beta", "GA"}
		switch was := old[name][len(old[name])-1]; {
		case was.Stage != now.Stage && now.Stage == "Deprecated":
			add("Deprecated", name, ", now "+state+".")
		case slices.Index(order, was.Stage) < slices.Index(order, now.Stage):
			add("Promoted", name, " to "+stage+", "+state+".")
		case was.Stage != now.Stage:
			add("Moved", name, " back to "+stage+", "+state+".")
		case was.Default != now.Default || was.Locked != now.Locked:
			add("Changed", name, " to be "+state+".")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if new[name] == nil {
			add("Removed", name, ".")
		}
	}
	notes := make([]Note, len(cs))
	for i, c := range cs {
		notes[i].Text = clauses{c}.String()
	}
	return notes
}
