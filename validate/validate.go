// Package validate checks one version of an API: whether each file is well formed, and
// whether the surfaces agree with each other.
package validate

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// Result is what a validation found.
type Result struct {
	Version  int       `json:"version"`
	Source   string    `json:"source"`
	Files    int       `json:"files"`
	Notices  []string  `json:"notices,omitempty"` // what could not be checked
	Problems []Problem `json:"problems"`
}

// Problem is one fault.
type Problem struct {
	Check   string `json:"check"`
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
}

// The checks.
const (
	InvalidOpenAPI  = "invalid-openapi"
	InvalidProtobuf = "invalid-protobuf"
	InvalidCRD      = "invalid-crd"
	StaleFile       = "stale-file"
	TombstoneInUse  = "tombstone-in-use"
	UnknownListKey  = "unknown-list-key"
)

type checker struct {
	tree     *files.Tree
	release  *schema.Release
	includes []fs.FS
	problems []Problem
	notices  []string
}

func (c *checker) report(check string, pos schema.Position, format string, args ...any) {
	c.problems = append(c.problems, Problem{check, c.release.Relative(pos.File), pos.Line, fmt.Sprintf(format, args...)})
}

// Release checks a release that was loaded from fsys. Includes are searched for protobuf imports.
func Release(fsys fs.FS, release *schema.Release, includes ...fs.FS) *Result {
	result := &Result{Version: 1, Source: release.Label, Notices: slices.Clone(release.Notices)}
	checks := []func(*checker){(*checker).sizes, (*checker).names, (*checker).surfaces, (*checker).staleCRDs}
	for _, api := range release.APIs {
		result.Files += len(api.Files)
		checks = append(checks, func(c *checker) { c.model(api) })
		for crd, versions := range definitions(api) {
			checks = append(checks, func(c *checker) { c.definition(api, crd, versions) })
		}
		switch api.Family {
		case schema.CRDs:
			checks = append(checks, func(c *checker) { c.copies(api) })
		case schema.Protobuf:
			checks = append(checks, func(c *checker) { c.compile(api) })
		case schema.REST:
			checks = append(checks, func(c *checker) { c.document(api.Files[0], false) })
		case schema.KubernetesV2, schema.KubernetesV3:
			for _, name := range api.Files {
				checks = append(checks, func(c *checker) { c.document(name, true) })
			}
		}
	}
	tree := files.In(fsys)
	done, _ := parallel.Map(checks, func(check func(*checker)) (*checker, error) {
		c := &checker{tree: tree, release: release, includes: includes}
		check(c)
		return c, nil
	})
	for _, c := range done {
		result.Problems = append(result.Problems, c.problems...)
		result.Notices = append(result.Notices, c.notices...)
	}
	slices.SortFunc(result.Problems, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Message, b.Message))
	})
	result.Problems = slices.Compact(result.Problems)
	return result
}

// Refused returns the result for a source that the reader found invalid.
func Refused(source string, fault *schema.Error) *Result {
	return &Result{Version: 1, Source: source, Files: 1, Problems: []Problem{{InvalidProtobuf, fault.Pos.File, fault.Pos.Line, fault.Cause}}}
}
