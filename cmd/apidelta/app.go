package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/cmd/apidelta/internal/settings"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/source"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/schema"
)

// app is what the commands share: streams, the repository, and the flags for reading sources.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	repo           *git.Repo
	interrupted    sync.Mutex

	dir     string
	output  outputs
	inputs  []string // the files that were read, which no output may replace
	folders []string // that were searched for them

	configPath, root string
	importPaths      []string
	loader           load.Loader
	settings         *settings.Settings
}

func (a *app) commonFlags(flags *pflag.FlagSet) {
	flags.VarP(&a.output, "output", "o",
		"write to `FILE`, not to standard output; FORMAT=FILE adds a report, except in notes (repeatable)")
	flags.StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`, which may be a bare repository")
	flags.BoolP("help", "h", false, "print this help")
}

func (a *app) sourceFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&a.loader.Include, "include", nil, "in a folder, read only the schemas that match `GLOB` (repeatable)")
	flags.StringArrayVar(&a.loader.Exclude, "exclude", nil, "in a folder, leave out the files that match `GLOB` (repeatable)")
	flags.StringArrayVarP(&a.importPaths, "proto-path", "I", nil, "also look for protobuf imports in `DIR` (repeatable)")
	flags.StringVar(&a.root, "root", "", "let references and symbolic links reach anything below `DIR`")
	flags.StringVar(&a.configPath, "config", "", "read settings from `FILE`, not from the nearest "+settings.Name)
}

// configure reads the settings. MayCreate allows a --config file that does not exist yet.
func (a *app) configure(mayCreate bool) (err error) {
	if _, statErr := os.Stat(a.configPath); a.configPath == "" {
		a.settings, err = settings.Find()
	} else if mayCreate && os.IsNotExist(statErr) {
		a.settings = settings.Empty(a.configPath)
	} else {
		a.settings, err = settings.Read(a.configPath)
	}
	if err != nil {
		return err
	}
	a.inputs = append(a.inputs, a.settings.Path())
	for _, dir := range a.importPaths {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("-I %s: not a folder", dir)
		}
		a.loader.Proto.Includes = append(a.loader.Proto.Includes, os.DirFS(dir))
	}
	return nil
}

// globsWith returns the globs of some settings, once the flags have had their say.
func (a *app) globsWith(s *settings.Settings) *load.Globs {
	globs := &load.Globs{Include: a.loader.Include, Exclude: slices.Concat(a.loader.Exclude, s.Exclude)}
	if len(globs.Include) == 0 {
		globs.Include = s.Include
	}
	return globs
}

func (a *app) opener() *source.Opener {
	return &source.Opener{Repo: a.repo, Stdin: a.stdin, Root: a.root}
}

// side is a source and the part that it plays.
type side struct {
	role      string // "old", "new" or "released"; empty where there is no such part
	name      string
	globs     *load.Globs // nil for those of the current settings
	bothSides bool        // it holds both versions that are compared
	source.Source

	mayBeEmpty bool // it need hold no schema
}

// open opens each side that is not open yet.
func (a *app) open(sides []side) ([]side, error) {
	var names []string
	for _, s := range sides {
		names = append(names, s.name)
	}
	if err := checkStdin(names); err != nil {
		return nil, err
	}
	return parallel.Map(sides, func(s side) (_ side, err error) {
		if s.FS == nil {
			if s.Source, err = a.opener().Open(s.name); err != nil && s.role != "" {
				err = fmt.Errorf("%s side: %w", s.role, err)
			}
		}
		return s, err
	})
}

func checkStdin(names []string) error {
	if first := slices.Index(names, "-"); first >= 0 && slices.Contains(names[first+1:], "-") {
		return errors.New("only one source can be standard input")
	}
	return nil
}

// status shows progress on a terminal, in a line that the next one replaces.
func (a *app) status(text string) {
	if isTerminal(a.stderr) {
		_, _ = io.WriteString(a.stderr, "\r\x1b[K"+plain.Line(text)) // progress is a courtesy
	}
}

func (s side) forLoading() load.Source {
	return load.Source{
		FS: s.FS, Path: s.Path, Label: s.Label, Side: s.role, Root: s.Root,
		Minor: schema.ParseMinor(s.Revision), Globs: s.globs, Consulted: s.role == "released", Live: s.Live,
		MayBeEmpty: s.mayBeEmpty, BothSides: s.bothSides,
	}
}

func (a *app) load(sides []side) ([]*schema.Release, error) {
	sources := make([]load.Source, len(sides))
	for i, s := range sides {
		unpacked, err := s.Unpacked()
		if err != nil {
			return nil, err
		}
		sides[i].Source = unpacked
		sides[i].globs = cmp.Or(s.globs, a.globsWith(a.settings))
		sources[i] = sides[i].forLoading()
	}
	releases, err := a.loader.Load(sources...)
	if err != nil {
		return nil, err
	}
	for i, release := range releases {
		a.noteInputs(sides[i], release)
	}
	return releases, checkServices(sides, releases)
}
