package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/report"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use: usages(
			"diff OLD NEW [flags]",
			"diff --base REV [PATH] [flags]",
			"diff --from-version GROUP/VERSION --to-version GROUP/VERSION SOURCE [flags]",
		),
		Short: "list what changed; exits 0 whatever it finds",
		Long:  "Lists what changed between two versions of an API, worst first.\n\n" + aboutSources,
		Example: examples(
			"diff old/swagger.json new/swagger.json",
			"diff -C kubernetes v1.33.0 v1.34.0 --only Pod.spec",
			"diff v1.2.0:config/crd config/crd --format html --output review.html",
			"diff --from-version resource.k8s.io/v1beta2 --to-version resource.k8s.io/v1 .",
		),
	}
	r := newReview(a, command, false)
	command.RunE = func(_ *cobra.Command, args []string) error { return r.diff(args) }
	return command
}

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   usages("check OLD NEW [flags]", "check --base REV [PATH] [flags]"),
		Short: "the same as a gate; exits 1 on a breaking change",
		Long:  "Compares two versions of an API, and exits 1 on a breaking change that is not accepted.\n\n" + aboutSources,
		Example: examples(
			"check --base origin/main",
			"check --base origin/main --released v1.34.0 --format github",
			`check --base origin/main --accept "never worked, see the design proposal"`,
		),
	}
	failOn := choiceFlag(command, "fail-on", "", "the mildest severity that fails", "breaking", "warning", "info", "never")
	reason := command.Flags().String("accept", "", "add the current failures to the settings file, with this `REASON`")
	prune := command.Flags().Bool("prune", false, "remove the accepted changes that match nothing from the settings file")
	r := newReview(a, command, true)
	command.Flags().BoolVar(&r.options.RequireBump, "require-bump", false,
		"fail unless info.version rises as the changes call for")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if command.Flags().Changed("accept") && strings.TrimSpace(*reason) == "" {
			return errors.New("--accept needs a reason")
		}
		return r.check(args, failOn.severity(), *reason, *prune)
	}
	return command
}

// review is diff and check.
type review struct {
	*pair
	format, least *choice
	newAPI        *pflag.Flag
}

func newReview(a *app, command *cobra.Command, withExamples bool) review {
	flags := command.Flags()
	r := review{
		format: formatFlag(command, "the report's form", report.Formats()...),
		least:  choiceFlag(command, "severity", "", "the mildest severity to show", "info", "warning", "breaking"),
		pair:   newPair(a, flags),
	}
	flags.BoolVar(&r.options.Descriptions, "descriptions", false, "also show changes of wording")
	flags.BoolVar(&r.options.Examples, "examples", withExamples, "show a value that each narrowing rejects")
	flags.BoolVar(&r.options.NewAPI, "new", false, "list each field of new API; on by default in markdown, html and json")
	r.newAPI = flags.Lookup("new")
	termsFlags(command, &r.options)
	a.sourceFlags(flags)
	return r
}

// find compares the sides. What reaches the line is kept whatever --severity says, so that no failure is hidden.
func (r review) find(args []string, line compare.Severity) (*compare.Report, error) {
	writesPage := r.writes("html")
	// The page shows what did not change too, and --only may name it.
	r.loader.OnlyChanges = !writesPage && len(r.options.Only) == 0
	err := r.read(args)
	if why := r.whyNothingCanBreak(err); why != "" {
		return &compare.Report{Version: compare.FormatVersion, Notices: []string{why}}, nil
	}
	if err != nil {
		return nil, err
	}
	r.options.Least = min(r.least.severity(), line)
	r.options.Examples = r.options.Examples || writesPage
	if !r.newAPI.Changed {
		r.options.NewAPI = r.writes("markdown", "html", "json")
	}
	return r.compare()
}

// writes reports whether any result is in one of some formats.
func (r review) writes(formats ...string) bool {
	return slices.ContainsFunc(r.output.destinations(r.format), func(d destination) bool { return slices.Contains(formats, d.format) })
}

func (r review) write(found *compare.Report, line compare.Severity) error {
	return r.printEach(r.format, func(format string, color bool) (string, error) {
		var text strings.Builder
		options := report.Options{Color: color, NewAPI: r.newAPI.Changed, FailOn: line, Version: toolVersion()}
		err := report.Write(&text, format, found, options)
		return text.String(), err
	})
}

func (r review) diff(args []string) error {
	if err := r.configure(false); err != nil {
		return err
	}
	found, err := r.find(args, compare.Breaking)
	if err != nil {
		return err
	}
	return r.write(found, compare.Ignore)
}

func (r review) check(args []string, line compare.Severity, reason string, prune bool) error {
	if err := r.configure(reason != ""); err != nil {
		return err
	}
	found, err := r.find(args, line)
	if err != nil {
		return err
	}
	if (reason != "" || prune) && r.releases != nil {
		if err := r.editAccepted(line, reason, prune); err != nil {
			return err
		}
		if found, err = r.compare(); err != nil {
			return err
		}
	}
	if err := r.noteHidden(found, line); err != nil {
		return err
	}
	r.suggestReleased(found, line)
	if err := r.write(found, line); err != nil {
		return err
	}
	if len(found.Failures(line)) > 0 {
		return errVerdict
	}
	return nil
}

// editAccepted prunes the accepted changes if it is told to, and adds the failures if there is a reason.
func (r review) editAccepted(line compare.Severity, reason string, prune bool) error {
	unfolded := *r.pair
	unfolded.options.Unfolded = true // each place has values of its own to pin
	found, err := unfolded.compare()
	if err != nil {
		return err
	}
	if prune {
		if err := r.settings.Prune(found.Unmatched); err != nil {
			return err
		}
		r.say("Removed %s from %s.", plain.Count(len(found.Unmatched), "accepted change"), r.settings.Path())
	}
	if reason == "" {
		return nil
	}
	added, err := r.settings.Accept(found.Failures(line), reason)
	if err != nil {
		return err
	}
	r.say("Added %s to %s.", plain.Count(added, "accepted change"), r.settings.Path())
	return nil
}
