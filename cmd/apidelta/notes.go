package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/cmd/apidelta/internal/credit"
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/notes"
	"github.com/apidelta/apidelta/schema"
)

func (a *app) notesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: usages(
			"notes OLD NEW [flags]",
			"notes --base REV [PATH] --format release-note",
			"notes --from-version GROUP/VERSION --to-version GROUP/VERSION SOURCE",
		),
		Short: `draft "API Change" notes, or audit written ones`,
		Long: "Drafts notes in the layout of Kubernetes' changelog, or for other projects by operation\n" +
			"or service. Between two git revisions, each note credits its pull request.\n\n" + aboutSources,
		Example: examples(
			"notes v0.27.0 v0.28.0",
			"notes v0.27.0 v0.28.0 --audit CHANGELOG-1.28.md",
			"notes --base origin/main --format release-note",
		),
	}
	flags := command.Flags()
	d := &drafter{format: choiceFlag(command, "format", "f", "the draft's form", "markdown", "release-note", "json")}
	d.layout = choiceFlag(command, "layout", "", "the headings of a draft in Markdown",
		"auto", string(notes.Kubernetes), string(notes.General))
	flags.StringVar(&d.audit, "audit", "", "audit the notes in `FILE`: Markdown, or the release team's JSON")
	flags.StringVar(&d.template, "template", "", "write the draft through the Go template in `FILE`")
	flags.StringVar(&d.repoURL, "repo-url", "", "link pull requests to `URL`, not to the origin remote")
	flags.BoolVar(&d.dependencies, "dependencies", false, "add the changes between the two go.mod files")
	flags.BoolVar(&d.internal, "internal", false, "also tell of internal API, such as what has x-internal")
	flags.BoolVar(&d.noCredit, "no-credit", false, "leave out pull requests, authors and SIGs")
	d.pair = newPair(a, flags)
	a.sourceFlags(flags)
	command.RunE = func(_ *cobra.Command, args []string) error { return d.run(args) }
	return command
}

type drafter struct {
	*pair
	format, layout           *choice
	audit, template, repoURL string
	dependencies             bool
	internal, noCredit       bool
}

func (d *drafter) run(args []string) error {
	switch {
	case d.audit != "" && (d.template != "" || d.format.value == "release-note" || d.isPromotion()):
		return errors.New("--audit goes with two sides, and with --format markdown or json")
	case d.dependencies && d.isPromotion():
		return errors.New("--dependencies needs two sides")
	case d.repoURL != "" && credit.WebURL(d.repoURL) == "":
		return fmt.Errorf("--repo-url %q is not an address such as https://github.com/OWNER/NAME", d.repoURL)
	}
	d.inputs = append(d.inputs, d.audit, d.template)
	if err := d.configure(false); err != nil {
		return err
	}
	d.loader.OnlyChanges = d.audit == "" && len(d.options.Only) == 0 // both may name what did not change
	if err := d.read(args); err != nil {
		return err
	}
	report, err := d.compare()
	if err != nil {
		return err
	}
	report.Keep(report.Unmatched) // accepted changes only lend their reasons here
	for _, notice := range report.Notices {
		d.say("%s", notice)
	}
	if !d.internal && slices.ContainsFunc(report.Changes, func(c *compare.Change) bool { return c.Internal }) {
		d.say("Changes to internal API are left out; --internal adds them.")
	}
	if d.isPromotion() && d.format.value == "markdown" && d.template == "" {
		return d.print(notes.Migration(report))
	}
	sources, err := d.sources()
	if err != nil {
		return err
	}
	if d.audit != "" {
		return d.runAudit(report, sources)
	}
	draft := notes.Write(report, sources)
	if d.dependencies {
		if draft.Dependencies, err = d.compareDependencies(); err != nil {
			return err
		}
	}
	return d.write(draft)
}

func (d *drafter) sources() (sources notes.Sources, err error) {
	sources.Internal = d.internal
	if d.layout.value != "auto" {
		sources.Layout = notes.Layout(d.layout.value)
	}
	if d.isPromotion() {
		return sources, nil
	}
	old, new := d.sides[0], d.sides[1]
	if !d.noCredit {
		sources.Old, sources.New = old.FS, new.FS
	}
	if d.audit == "" { // an audit is of the schemas alone
		if sources.OldMetrics, err = notes.ReadMetrics(old.FS, d.releases[0].Dir); err != nil {
			return sources, fmt.Errorf("old side: %w", err)
		}
		if sources.NewMetrics, err = notes.ReadMetrics(new.FS, d.releases[1].Dir); err != nil {
			return sources, fmt.Errorf("new side: %w", err)
		}
	}
	if new.WorkTree {
		new.Revision = "HEAD"
	}
	needsHistory := d.audit != "" || !d.noCredit && d.format.value != "release-note"
	if old.Revision != "" && new.Revision != "" && needsHistory {
		sources.History, err = credit.Trace(d.repo, [2]string{old.Revision, new.Revision}, [2]*schema.Release(d.releases), d.repoURL)
		if d.repo.IsShallow() {
			d.say("This clone is shallow, so notes may lack credit; git fetch --unshallow completes it.")
		}
	}
	return sources, err
}

func (d *drafter) runAudit(report *compare.Report, sources notes.Sources) error {
	data, err := os.ReadFile(d.audit)
	if err != nil {
		return files.Fault(d.audit, err)
	}
	written, err := notes.ReadWritten(d.audit, data)
	if err != nil {
		return err
	}
	audit := notes.Check(report, sources, written)
	if d.format.value == "json" {
		return d.printResult(audit.JSON())
	}
	return d.print(audit.Markdown())
}

func (d *drafter) compareDependencies() (*notes.Dependencies, error) {
	var required [2]map[string]string
	for i, s := range d.sides[:2] {
		// The schemas may lie below the module's top.
		dir := d.releases[i].Dir
		for dir != "." && !files.In(s.FS).Exists(path.Join(dir, "go.mod")) {
			dir = path.Dir(dir)
		}
		var err error
		if required[i], err = notes.Requirements(s.FS, path.Join(dir, "go.mod")); err != nil {
			return nil, fmt.Errorf("%s side: %s: %w", s.role, s.Label, err)
		}
	}
	return notes.CompareDependencies(required[0], required[1]), nil
}

func (d *drafter) write(draft *notes.Draft) error {
	switch {
	case d.template != "":
		custom, err := template.ParseFiles(d.template)
		if err != nil {
			return err
		}
		return d.emit(func(w io.Writer) error { return custom.Execute(w, draft) })
	case d.format.value == "release-note":
		return d.print(draft.ReleaseNote())
	case d.format.value == "json":
		return d.printResult(draft.JSON())
	}
	return d.print(draft.Markdown())
}
