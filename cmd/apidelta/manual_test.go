package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/internal/fixture"
)

var flagSpelling = regexp.MustCompile("`(--?[A-Za-z-]+)")

// documentedFlags returns the flags in the tables whose heading names a command.
func documentedFlags(manual, command string) []string {
	var flags []string
	applies := false
	for line := range strings.Lines(manual) {
		if strings.HasPrefix(line, "#") {
			words := strings.Fields(strings.ReplaceAll(line, ",", ""))
			applies = words[0] == "###" && (words[1] == "Every" || slices.Contains(words, command))
		}
		if !applies || !strings.HasPrefix(line, "| `-") {
			continue
		}
		firstCell, _, _ := strings.Cut(line, " | ")
		for _, match := range flagSpelling.FindAllStringSubmatch(firstCell, -1) {
			flags = append(flags, match[1])
		}
	}
	return slices.Sorted(slices.Values(flags))
}

func TestManualListsEachCommandsFlags(t *testing.T) {
	manual := read(t, fixture.Path("docs", "commands.md"))
	for _, command := range new(app).rootCommand().Commands() {
		if !strings.Contains(manual, "| `apidelta "+command.Name()) {
			t.Errorf("docs/commands.md lacks the command %s", command.Name())
		}
		var taken []string
		add := func(f *pflag.Flag) {
			taken = append(taken, "--"+f.Name)
			if f.Shorthand != "" {
				taken = append(taken, "-"+f.Shorthand)
			}
		}
		command.LocalFlags().VisitAll(add)
		command.InheritedFlags().VisitAll(add)
		slices.Sort(taken)
		if documented := documentedFlags(manual, command.Name()); !slices.Equal(documented, taken) {
			t.Errorf("%s takes\n%v\nand docs/commands.md lists\n%v", command.Name(), taken, documented)
		}
	}
}
