// Package kustomize gives the CRDs of a kustomization, as kustomize's own code builds them.
//
// Kustomize would fetch any URL among a kustomization's paths. So it is handed a copy in memory that has none of
// those paths, and only what can bear on a CRD. That copy also builds where a remote base or a secret is missing.
package kustomize

import (
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
)

// IsFile reports whether a file has the name of a kustomization.
func IsFile(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// Kustomization is a kustomization's file, and what that lists in the tree.
type Kustomization struct {
	File files.File
	// Fault is why the file, or a patch of a CRD, cannot be read. It is a *schema.Error.
	Fault error

	tree      *files.Tree
	spec      types.Kustomization
	resources []string
	charts    []Chart
	includes  []*Kustomization // bases and components

	patches      []patch
	replacements []replacement
	setters      []Edit // see fieldSetters
	editFiles    []string
}

// Set opens the kustomizations of a tree, each once. It is not for use from several goroutines.
type Set struct {
	Tree   *files.Tree
	opened map[string]*Kustomization
}

// Open returns the kustomization in a folder, or nil.
func (s *Set) Open(dir string) *Kustomization {
	if k, ok := s.opened[dir]; ok {
		return k
	}
	if s.opened == nil {
		s.opened = map[string]*Kustomization{}
	}
	s.opened[dir] = nil // which ends a cycle
	for _, base := range konfig.RecognizedKustomizationFileNames() {
		if name := path.Join(dir, base); s.Tree.Exists(name) && !s.Tree.Hides(name) {
			s.opened[dir] = s.read(name)
			break
		}
	}
	return s.opened[dir]
}

func (s *Set) read(name string) *Kustomization {
	k := &Kustomization{tree: s.Tree}
	if k.File, k.Fault = s.Tree.Read(name); k.Fault != nil {
		return k
	}
	if err := k.spec.Unmarshal(k.File.Bytes()); err != nil {
		// Our own parser knows the line of a fault in the YAML.
		if _, k.Fault = document.Parse(k.File); k.Fault == nil {
			k.Fault = cannotBuild(k.File.Pos(0), err)
		}
		return k
	}
	k.spec.FixKustomization()
	for _, entry := range slices.Concat(k.spec.Resources, k.spec.Components) {
		listed := path.Join(k.Dir(), entry)
		if _, info, err := s.Tree.Resolve(listed); err == nil && !info.IsDir() {
			k.resources = append(k.resources, listed)
		} else if included := s.Open(listed); included != nil {
			k.includes = append(k.includes, included)
		}
	}
	k.readCharts()
	k.readEdits(s)
	return k
}

// Dir returns its folder.
func (k *Kustomization) Dir() string { return path.Dir(k.File.Name) }

// IsComponent reports whether it can only be a part of others.
func (k *Kustomization) IsComponent() bool { return k.spec.Kind == types.ComponentKind }

// All returns all that it includes, however indirectly, and then itself.
func (k *Kustomization) All() []*Kustomization { return k.appendAll(nil) }

func (k *Kustomization) appendAll(all []*Kustomization) []*Kustomization {
	if slices.Contains(all, k) {
		return all
	}
	for _, included := range k.includes {
		all = included.appendAll(all)
	}
	return append(all, k)
}

// Resources returns the files that it lists itself.
func (k *Kustomization) Resources() []string { return k.resources }

// EditFiles returns the files of its own patches, replacements and transformers.
func (k *Kustomization) EditFiles() []string { return k.editFiles }

// appendReaching adds the kustomizations whose edits reach a file: those that include it, and their components.
func (k *Kustomization) appendReaching(reaching []*Kustomization, file string) []*Kustomization {
	lists := func(k *Kustomization) bool { return slices.Contains(k.resources, file) || k.generates(file) }
	if slices.Contains(reaching, k) || !k.IsComponent() && !slices.ContainsFunc(k.All(), lists) {
		return reaching
	}
	for _, included := range k.includes {
		reaching = included.appendReaching(reaching, file)
	}
	return append(reaching, k)
}
