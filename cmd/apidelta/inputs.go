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
	for _, api := range slices.Concat(release.APIs, release.Fixtures) {
		for _, name := range api.Files {
			a.inputs = append(a.inputs, filepath.Join(s.Folder, name))
		}
	}
	for _, aside := range release.Asides {
		a.inputs = append(a.inputs, filepath.Join(s.Folder, aside.Pos.File))
	}
}

// checkOutput refuses to put a result in the place of a file that it was made from.
func (a *app) checkOutput(name string) error {
	output, err := os.Stat(name)
	if name == standardOutput || err != nil || !output.Mode().IsRegular() {
		return nil // there is nothing to lose
	}
	for _, input := range a.inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, output) {
			return fmt.Errorf("--output %s would overwrite an input", name)
		}
	}
	return nil
}
