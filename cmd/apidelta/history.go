package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/report"
)

func (a *app) historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   usages("history V1 V2 V3 ... [flags]", "history --tags GLOB [PATH] [flags]"),
		Short: "show each field's life across releases",
		Long: "Shows when each kind and field was added, deprecated, retyped, tombstoned or removed,\n" +
			"and which numbers and names came back after they were dropped.\n\n" + aboutSources,
		Example: examples(
			"history --tags 'v0.*.0' --only PersistentVolumeClaim.status.resizeStatus",
			"history v1.0.0:config/crd v1.1.0:config/crd config/crd --format html --output history.html",
		),
	}
	flags := command.Flags()
	format := formatFlag(command, "the history's form", report.HistoryFormats...)
	tags := flags.String("tags", "", "use the git tags that match `GLOB`, in version order")
	only := flags.StringArray("only", nil, "keep only a group, kind or field path such as `Pod.spec` (repeatable)")
	a.sourceFlags(flags)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := a.configure(false); err != nil {
			return err
		}
		sides, err := a.versions(args, *tags)
		if err != nil {
			return err
		}
		done := a.showProgress(len(sides))
		releases, err := a.load(sides)
		done()
		if err != nil {
			return err
		}
		traced, err := history.Trace(releases, *only)
		if err != nil {
			return err
		}
		return a.printEach(format, func(format string, color bool) (string, error) {
			return report.History(format, traced, report.Options{Color: color})
		})
	}
	return command
}

func (a *app) versions(args []string, glob string) ([]side, error) {
	var sides []side
	if glob == "" {
		for _, name := range args {
			sides = append(sides, side{name: name})
		}
		if len(sides) < 2 {
			return nil, errors.New("expected at least two versions, or --tags")
		}
		return a.open(sides)
	}
	if len(args) > 1 {
		return nil, errors.New("--tags takes the place of the versions; at most one path may follow it")
	}
	tags, err := a.repo.Tags(glob)
	if err != nil {
		return nil, fmt.Errorf("--tags: %w", err)
	}
	if len(tags) < 2 {
		return nil, fmt.Errorf("--tags %q matches %d, and a history needs at least two", glob, len(tags))
	}
	for _, tag := range tags {
		opened, err := a.opener().Revision(tag, "refs/tags/"+tag, strings.Join(args, ""))
		if err != nil {
			return nil, err
		}
		opened.Revision = tag
		sides = append(sides, side{Source: opened})
	}
	return sides, nil
}

// showProgress counts the loaded versions on a terminal, once the run has proved slow.
// The function that it returns clears the count.
func (a *app) showProgress(total int) (done func()) {
	var mu sync.Mutex
	start, loaded, shown := time.Now(), 0, false
	a.loader.Progress = func() {
		mu.Lock()
		defer mu.Unlock()
		loaded++
		if time.Since(start) > 300*time.Millisecond {
			a.status(fmt.Sprintf("Read %d of %d versions", loaded, total))
			shown = true
		}
	}
	return func() {
		if shown {
			a.status("")
		}
	}
}
