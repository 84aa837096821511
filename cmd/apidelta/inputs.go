package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// noteInputs remembers the files on disk that a side was read from.
func (a *app) noteInputs(s side, release *schema.Release) {
	a.inputs = append(a.inputs, s.name)
	if s.Folder == "" {
		return
	}
	a.folders = append(a.folders, filepath.Join(s.Folder, release.Dir))
	for _, name := range release.Unread {
		a.inputs = append(a.inputs, filepath.Join(s.Folder, release.Dir, name))
	}
	for _, api := range slices.Concat(release.APIs, release.Fixtures) {
		for _, name := range api.Files {
			a.inputs = append(a.inputs, filepath.Join(s.Folder, name))
		}
	}
}

// checkOutput refuses to put a result in the place of a file that it was made from.
func (a *app) checkOutput(name string) error {
	output, err := os.Stat(name)
	if name == standardOutput || err != nil || !output.Mode().IsRegular() {
		return nil // there is nothing to lose
	}
	isOutput := func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && os.SameFile(info, output)
	}
	if slices.ContainsFunc(a.inputs, isOutput) || a.mayHaveConsulted(name) {
		return fmt.Errorf("--output %s would overwrite an input", name)
	}
	return nil
}

// sourceExtensions are those of the files that a search reads and that no report is written as.
var sourceExtensions = []string{".yaml", ".yml", ".proto", ".go", ".tpl"}

// mayHaveConsulted covers the inputs that are no API's own files: imports, Go types, a chart's values or a buf.yaml.
func (a *app) mayHaveConsulted(name string) bool {
	name = realPath(name)
	holdsIt := func(folder string) bool {
		inside, err := filepath.Rel(realPath(folder), name)
		return err == nil && filepath.IsLocal(inside)
	}
	return slices.Contains(sourceExtensions, filepath.Ext(name)) && slices.ContainsFunc(a.folders, holdsIt)
}

// realPath returns the absolute path, without links, of a file that exists.
func realPath(name string) string {
	name, _ = filepath.Abs(name)
	name, _ = filepath.EvalSymlinks(name)
	return name
}
