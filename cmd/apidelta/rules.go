package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/report"
)

var rulesCommand = command{
	name:     "rules",
	summary:  "list what is detected, and why it matters",
	usage:    []string{"rules [RULE] [flags]"},
	about:    "Lists every rule, or explains one.",
	examples: []string{"rules field-tombstoned", "rules --format json"},
	setUp: func(a *app, flags *pflag.FlagSet) action {
		format := choiceFlag(flags, "format", "f", "the list's form", report.RuleFormats...)
		return func(args []string) error {
			rules := compare.Rules()
			if len(args) > 1 {
				return errors.New("expected at most one rule")
			}
			for _, id := range args {
				rule, ok := compare.RuleNamed(id)
				if !ok {
					return errors.New(suggest.Unknown("rule", id, compare.RuleIDs()))
				}
				rules = []compare.Rule{rule}
			}
			return a.printResult(report.Rules(format.value, rules))
		}
	},
}
