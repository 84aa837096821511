package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/apidelta/apidelta/impact"
	"github.com/apidelta/apidelta/internal/cluster"
	"github.com/apidelta/apidelta/internal/manifest"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/source"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/report"
	"github.com/apidelta/apidelta/schema"
)

func (a *app) impactCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "impact OLD NEW [OBJECTS...] [flags]",
		Short: "tell whether an upgrade goes through, and which objects it breaks",
		Long: "Says whether the new CRDs can be applied. Then judges Kubernetes objects under both versions of their\n" +
			"CRDs or OpenAPI, and lists those that the upgrade no longer serves, rejects, prunes, defaults\n" +
			"differently or deprecates. Exits 1 if the upgrade is blocked, or breaks an object. OBJECTS are sources\n" +
			"of manifests. Without them, it lists the objects of OLD if that is a cluster, and else reads\n" +
			"standard input.\n\n" + aboutSources,
		Example: examples(
			"impact v1.2.0:config/crd config/crd examples",
			"impact old/swagger.json new/swagger.json < rendered.yaml",
			"impact k8s:// keda-2.20.0-crds.yaml",
		),
	}
	format := formatFlag(command, "the report's form", report.ImpactFormats...)
	skip := command.Flags().StringArray("skip", nil, "among OBJECTS, leave out what matches `GLOB` (repeatable)")
	var kubeVersion int
	kubeVersionFlag(command, &kubeVersion)
	a.sourceFlags(command.Flags())
	command.RunE = func(_ *cobra.Command, args []string) error {
		for _, to := range a.output.destinations(format) {
			if to.file != standardOutput && holdsObjects(to.file) {
				return fmt.Errorf("--output %s would overwrite manifests", to.file)
			}
		}
		found, err := a.impact(args, *skip, kubeVersion)
		if err != nil {
			return err
		}
		err = a.printEach(format, func(format string, color bool) (string, error) {
			return report.Impact(format, found, report.Options{Color: color, Version: toolVersion()})
		})
		if err != nil {
			return err
		}
		if found.Summary.Fails() {
			return errVerdict
		}
		return nil
	}
	return command
}

func (a *app) impact(args, skip []string, kubeVersion int) (*impact.Report, error) {
	admits, err := load.Globs{Exclude: skip}.Admitting()
	if err != nil {
		return nil, err
	}
	objects, err := a.objectSources(args)
	if err != nil {
		return nil, err
	}
	if err := a.configure(false); err != nil {
		return nil, err
	}
	sides, err := a.open([]side{{role: "old", name: args[0]}, {role: "new", name: args[1]}})
	if err != nil {
		return nil, err
	}
	releases, err := a.load(sides)
	if err != nil {
		return nil, err
	}
	upgrade, err := impact.New(releases[0], releases[1])
	if err != nil {
		return nil, err
	}
	// The cluster that is to be upgraded matters more than what a project supports.
	if err := upgrade.CheckCRDs(cmp.Or(kubeVersion, schema.ParseMinor(sides[0].Server.Version), a.settings.KubeVersion)); err != nil {
		return nil, err
	}
	for _, name := range objects {
		if err := a.readObjects(upgrade, name, admits); err != nil {
			return nil, err
		}
	}
	return upgrade.Report(), nil
}

// holdsObjects reports whether a file has manifests in it. It may be an input through a folder or a pipe.
func holdsObjects(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, _ := os.ReadFile(name) // what cannot be read is no input
	found := false
	_ = new(manifest.Splitter).Split(name, bytes.NewReader(text), func(part manifest.Part) {
		objects, _ := part.Objects()
		found = found || len(objects) > 0
	})
	return found
}

// objectSources returns OBJECTS, or what stands in for them.
func (a *app) objectSources(args []string) ([]string, error) {
	if len(args) < 2 {
		return nil, fmt.Errorf("expected the sources OLD and NEW, and got %s", plain.Count(len(args), "argument"))
	}
	objects := args[2:]
	stdin, isFile := a.stdin.(*os.File)
	switch {
	case len(objects) > 0:
	case cluster.Named(args[0]) != nil:
		objects = args[:1]
	case isFile && term.IsTerminal(int(stdin.Fd())):
		return nil, errors.New("name the manifests to judge after OLD and NEW, or pipe them in")
	default:
		objects = []string{"-"}
	}
	return objects, checkStdin(slices.Concat(args[:2], objects))
}

func (a *app) readObjects(upgrade *impact.Upgrade, name string, admits func(string) bool) error {
	if live := cluster.Named(name); live != nil {
		defer a.status("")
		return upgrade.ReadLive(live, func(kind string, done, total int) {
			a.status(fmt.Sprintf("Listing %s (%d of %d)", kind, done+1, total))
		})
	}
	err := upgrade.Read(func(read func(string, io.Reader) error) error {
		return a.opener().Manifests(name, source.ManifestReader{Admits: admits, Read: read})
	})
	fault, isInFile := errors.AsType[*schema.Error](err)
	if isInFile && name != "-" && path.Base(fault.Pos.File) != path.Base(name) {
		return fmt.Errorf("%w (--skip GLOB leaves files out)", err)
	}
	if errors.Is(err, impact.ErrNoObject) {
		if name == "-" {
			name = "stdin"
		}
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}
