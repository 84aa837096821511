package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/suggest"
)

// choice is a flag that takes one of some words. Shell completion offers them.
type choice struct {
	value string
	words []string
	isSet bool
	once  bool // a second word is an error, and does not replace the first
}

// choiceFlag adds a choice to a command. The first word is the default.
func choiceFlag(command *cobra.Command, name, short, usage string, words ...string) *choice {
	c := &choice{value: words[0], words: words, once: name == "format"}
	command.Flags().VarP(c, name, short, usage+": "+strings.Join(words, ", "))
	offer := cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc(name, offer) // it fails only for a flag that does not exist
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "WORD" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New(suggest.Unknown("value", word, c.words))
	}
	if c.isSet && c.once {
		return errors.New("it was already given; write --output FORMAT=FILE for each further report")
	}
	c.value, c.isSet = word, true
	return nil
}

func (c *choice) severity() compare.Severity {
	var s compare.Severity
	_ = s.UnmarshalText([]byte(c.value)) // the words of such a flag are severities
	return s
}
