package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/cmd/apidelta/internal/settings"
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// pair is the two sides of diff, check and notes, and how they are compared.
type pair struct {
	*app
	base, release string
	released      lastRelease
	from, to      string
	options       compare.Options

	sides        []side
	releases     []*schema.Release
	baseSettings *settings.Settings // with --base, those of the old side
}

func newPair(a *app, flags *pflag.FlagSet) *pair {
	p := &pair{app: a}
	flags.StringVar(&p.base, "base", "", "compare the work tree with its merge base with `REV`")
	flags.StringVar(&p.released.flag, "released", "",
		"excuse changes to what `SOURCE`, the last release, never had; auto goes by the tags")
	flags.StringVar(&p.release, "release", "", "the new side's Kubernetes release `1.NN`, where its tag does not say")
	flags.StringVar(&p.from, "from-version", "", "compare `GROUP/VERSION` with --to-version, inside one source")
	flags.StringVar(&p.to, "to-version", "", "the `GROUP/VERSION` that clients of --from-version move to")
	flags.StringArrayVar(&p.options.Only, "only", nil, aboutOnly)
	return p
}

func (p *pair) isPromotion() bool { return p.from != "" || p.to != "" }

// nameSides works out the sides from the arguments.
func (p *pair) nameSides(args []string) ([]side, error) {
	switch {
	case p.isPromotion() && (p.from == "" || p.to == "" || len(args) != 1 || p.base+p.released.flag != ""):
		return nil, errors.New("--from-version and --to-version go together, with one source and without --base or --released")
	case p.isPromotion():
		return []side{{name: args[0], bothSides: true}}, nil
	case p.base != "" && len(args) > 1:
		return nil, errors.New("--base takes the place of both sources; at most one path may follow it")
	case p.base != "":
		old, new, err := p.opener().Base(p.base, strings.Join(args, ""))
		return []side{{role: "old", Source: old}, {role: "new", Source: new}}, err
	case len(args) != 2:
		return nil, fmt.Errorf("expected the sources OLD and NEW, and got %s", plain.Count(len(args), "argument"))
	}
	return []side{{role: "old", name: args[0]}, {role: "new", name: args[1]}}, nil
}

// read opens and loads the sides.
func (p *pair) read(args []string) error {
	if p.release != "" && schema.ParseMinor(p.release) == 0 {
		return fmt.Errorf("--release %q is not a release such as 1.34", p.release)
	}
	sides, err := p.nameSides(args)
	if err != nil {
		return err
	}
	if p.sides, err = p.open(sides); err != nil {
		return err
	}
	if err := p.openReleased(); err != nil {
		return err
	}
	return p.loadSides()
}

func (p *pair) loadSides() (err error) {
	if p.base != "" {
		p.useOwnSettings()
	}
	if p.releases, err = p.loadRepairing(); err != nil {
		return err
	}
	if p.release != "" && !p.isPromotion() {
		p.releases[1].Minor = schema.ParseMinor(p.release)
	}
	return nil
}

func (p *pair) compare() (*compare.Report, error) {
	found, err := p.compareWithReleases()
	if err != nil {
		return nil, err
	}
	if notice := p.settings.OasdiffNotice(); notice != "" {
		found.Notices = append(found.Notices, notice)
	}
	found.KeepKeys(p.settings.Stability, p.mayMatchElsewhere)
	return found, p.keepUntilRelease(found)
}

// mayMatchElsewhere reports whether a stability key may be about a part of the repository that is not compared.
// Searching for its words spares reading that part.
func (p *pair) mayMatchElsewhere(key string) bool {
	if p.isPromotion() {
		return false
	}
	skipped := []string{"*" + filepath.Base(p.settings.Path())}
	for _, s := range p.sides[:2] {
		if s.Path == "." || s.Revision == "" && !s.WorkTree {
			return false
		}
		skipped = append(skipped, s.Path)
	}
	words := strings.FieldsFunc(key, func(r rune) bool { return r == '/' || r == '*' })
	return p.repo.Tracks([]string{key, key + "/*", "*/" + key, "*/" + key + "/*"}, skipped) ||
		p.repo.Mentions(words, []string{"*.yaml", "*.yml", "*.json", "*.proto", "*.go"}, skipped)
}

func (p *pair) compareUnder(s *settings.Settings) (*compare.Report, error) {
	if p.isPromotion() {
		return compare.Versions(p.releases[0], p.from, p.to, p.optionsUnder(s))
	}
	return compare.Releases(p.releases[0], p.releases[1], p.optionsUnder(s))
}

func (p *pair) optionsUnder(s *settings.Settings) compare.Options {
	options := withTerms(p.options, s)
	options.Severities, options.Stability, options.Accepted = s.Severities, s.Stability, s.Accepted
	options.KubeVersion = cmp.Or(options.KubeVersion, schema.ParseMinor(p.sides[0].Server.Version))
	options.DirectedSeverities, options.IgnoredExtensions = s.DirectedSeverities, s.IgnoreExtensions
	// The base's own settings may not have asked for the release.
	if len(p.releases) > 2 && (p.released.flag != "" || s.Released == p.settings.Released) {
		options.Released, options.AlsoReleased = p.releases[2], p.releases[3:]
	}
	return options
}
