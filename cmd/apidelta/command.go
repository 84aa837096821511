package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/suggest"
)

// action runs a command on the arguments that are left once its flags are parsed.
type action func(args []string) error

type command struct {
	name, summary string
	usage         []string
	about         string
	examples      []string
	setUp         func(*app, *pflag.FlagSet) action
}

func commands() []command {
	return []command{diffCommand, checkCommand, notesCommand, historyCommand, validateCommand, rulesCommand, completionCommand()}
}

func commandNames() []string {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func newFlagSet(name string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	return flags
}

func (c command) flagSet(a *app) (*pflag.FlagSet, action) {
	flags := newFlagSet(c.name)
	run := c.setUp(a, flags)
	a.commonFlags(flags)
	return flags, run
}

const aboutSources = `A source is a file, a folder, a git revision (REV or REV:PATH), a .tar.gz or
.zip archive, a pipe, or - for standard input.
`

func overview() string {
	var b strings.Builder
	b.WriteString("apidelta compares two versions of an API's schemas: OpenAPI, CRDs and protobuf.\n\nUsage:\n  apidelta COMMAND [flags]\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-11s %s\n", c.name, c.summary)
	}
	b.WriteString("\n" + aboutSources + "\nExamples:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  apidelta %s\n", c.examples[0])
	}
	b.WriteString("\nExit codes: 0 on success, 1 when check or validate finds a fault, and 2 when\n" +
		"the tool could not do its job.\n\nSee \"apidelta COMMAND --help\" for flags, and \"apidelta --version\".\n")
	return b.String()
}

func (c command) helpText(flags *pflag.FlagSet) string {
	return fmt.Sprintf("%s\n\nUsage:\n  apidelta %s\n\nFlags:\n%s\nExamples:\n  apidelta %s\n",
		strings.TrimSpace(c.about), strings.Join(c.usage, "\n  apidelta "), flags.FlagUsagesWrapped(100), strings.Join(c.examples, "\n  apidelta "))
}

// choice is a flag that takes one of some words. Shell completion offers them.
type choice struct {
	value string
	words []string
}

func choiceFlag(flags *pflag.FlagSet, name, short, usage string, words ...string) *choice {
	c := &choice{words[0], words}
	flags.VarP(c, name, short, usage+": "+strings.Join(words, ", "))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "word" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New(suggest.Unknown("value", word, c.words))
	}
	c.value = word
	return nil
}

func (c *choice) severity() compare.Severity {
	var s compare.Severity
	_ = s.UnmarshalText([]byte(c.value)) // the words of such a flag are severities
	return s
}
