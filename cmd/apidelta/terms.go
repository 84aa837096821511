package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/cmd/apidelta/internal/settings"
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// termsFlags adds the flags that say what a team has promised its users.
func termsFlags(command *cobra.Command, options *compare.Options) {
	compat := choiceFlag(command, "compat", "", "the `LEVEL` that protobuf must keep", settings.Compats()...)
	compat.value, command.Flag("compat").DefValue = "", "" // the settings or a buf.yaml may say
	command.PreRun = func(*cobra.Command, []string) { options.Compat = schema.Compat(compat.value) }
	command.Flags().Func("date", "judge sunsets on this `DAY`, such as 2030-12-31, and not today", func(day string) error {
		date, err := time.Parse(time.DateOnly, day)
		if err != nil {
			return errors.New("expected a day such as 2030-12-31")
		}
		options.Date = date
		return nil
	})
	kubeVersionFlag(command, &options.KubeVersion)
}

func kubeVersionFlag(command *cobra.Command, minor *int) {
	command.Flags().Func("kube-version", "the oldest Kubernetes `1.NN` that must take the CRDs", func(release string) error {
		if *minor = schema.ParseMinor(release); *minor == 0 {
			return errors.New("expected a release such as 1.30")
		}
		return nil
	})
}

// withTerms fills in from the settings what the flags left open.
func withTerms(options compare.Options, s *settings.Settings) compare.Options {
	options.Compat = cmp.Or(options.Compat, s.Compat)
	options.KubeVersion = cmp.Or(options.KubeVersion, s.KubeVersion)
	options.NoticeDays = s.NoticeDays
	options.RequireBump = options.RequireBump || s.RequireBump
	return options
}
