package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/cmd/apidelta/internal/settings"
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/report"
)

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "rules [RULE] [flags]",
		Short:   "list what is detected, and why it matters",
		Long:    "Lists every rule, or explains one.",
		Example: examples("rules field-tombstoned", "rules --format json"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return compare.RuleIDs(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	format := formatFlag(command, "the list's form", report.RuleFormats...)
	command.RunE = func(_ *cobra.Command, args []string) error {
		rules := compare.Rules()
		if len(args) > 1 {
			return errors.New("expected at most one rule")
		}
		for _, id := range args {
			rule, ok := compare.RuleNamed(id)
			if !ok {
				return errors.New(settings.UnknownRule(id))
			}
			rules = []compare.Rule{rule}
		}
		return a.printEach(format, func(format string, _ bool) (string, error) { return report.Rules(format, rules) })
	}
	return command
}
