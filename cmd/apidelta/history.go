package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/source"
	"github.com/apidelta/apidelta/report"
	"github.com/apidelta/apidelta/schema"
)

func (a *app) historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   usages("history V1 V2 V3 ... [flags]", "history --tags GLOB [PATH] [flags]"),
		Short: "show each field's life across releases",
		Long: "Shows when each kind and field was added, changed, deprecated, retyped or removed,\n" +
			"and which numbers and names came back after they were dropped.\n\n" + aboutSources,
		Example: examples(
			"history --tags 'v0.*.0' --only PersistentVolumeClaim.status.resizeStatus",
			"history v1.0.0:config/crd v1.1.0:config/crd config/crd --format html --output history.html",
		),
	}
	flags := command.Flags()
	format := formatFlag(command, "the history's form", report.HistoryFormats...)
	tags := flags.String("tags", "", "use the git tags that match `GLOB`, in version order")
	only := flags.StringArray("only", nil, aboutOnly)
	a.sourceFlags(flags)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := a.configure(false); err != nil {
			return err
		}
		versions, err := a.readSeries(args, *tags)
		if err != nil {
			return err
		}
		traced, err := history.Trace(versions.releases, *only)
		if err != nil {
			return err
		}
		traced.Notices = append(traced.Notices, versions.notices()...)
		return a.printEach(format, func(format string, color bool) (string, error) {
			return report.History(format, traced, report.Options{Color: color})
		})
	}
	return command
}

// series is the versions that a history runs over.
type series struct {
	releases []*schema.Release
	skipped  []string // the tags that have no API at the path
}

func (s series) notices() []string {
	if len(s.skipped) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Left out %s with no schema: %s.",
		plain.Count(len(s.skipped), "tag"), plain.Some(s.skipped, 10))}
}

func (a *app) readSeries(args []string, glob string) (series, error) {
	if glob != "" {
		return a.readTags(glob, args)
	}
	if len(args) < 2 {
		return series{}, errors.New("expected at least two versions, or --tags")
	}
	var sides []side
	for _, name := range args {
		sides = append(sides, side{name: name})
	}
	sides, err := a.open(sides)
	if err != nil {
		return series{}, err
	}
	releases, err := a.loadWithProgress(sides)
	return series{releases: releases}, err
}

// readTags passes over the tags that lack the API, since it is often younger than its repository.
func (a *app) readTags(glob string, args []string) (series, error) {
	if len(args) > 1 {
		return series{}, errors.New("--tags takes the place of the versions; at most one path may follow it")
	}
	tags, err := a.repo.Tags(glob)
	if err != nil {
		return series{}, fmt.Errorf("--tags: %w", err)
	}
	if len(tags) < 2 {
		return series{}, fmt.Errorf("--tags %q matches %d, and a history needs at least two", glob, len(tags))
	}
	path := strings.Join(args, "")
	sides, err := a.openTags(tags, path)
	if err != nil {
		return series{}, err
	}
	releases, err := a.loadWithProgress(sides)
	if err != nil {
		return series{}, err
	}
	found := series{releases: slices.DeleteFunc(releases, func(r *schema.Release) bool { return len(r.APIs) == 0 })}
	if len(found.releases) < 2 {
		return series{}, fmt.Errorf("%d of the %d tags have a schema in %s, and a history needs at least two",
			len(found.releases), len(tags), cmp.Or(path, "them"))
	}
	var read []string
	for _, release := range found.releases {
		read = append(read, release.Label)
	}
	found.skipped = sets.Without(tags, read)
	return found, nil
}

// openTags opens a path in each tag that has it.
func (a *app) openTags(tags []string, path string) ([]side, error) {
	var sides []side
	for _, tag := range tags {
		opened, err := a.opener().Revision(tag, "refs/tags/"+tag, path)
		if _, missing := errors.AsType[*source.MissingError](err); missing {
			continue
		}
		if err != nil {
			return nil, err
		}
		opened.Revision = tag
		sides = append(sides, side{Source: opened, mayBeEmpty: true})
	}
	return sides, nil
}

func (a *app) loadWithProgress(sides []side) ([]*schema.Release, error) {
	done := a.showProgress(len(sides))
	defer done()
	return a.load(sides)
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
