package kustomize

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Edit is the text of a patch or of replacements, and the line of its file at which that starts.
type Edit struct {
	files.File
	Line int
}

// patch has its file read in.
type patch struct {
	types.Patch
	edit Edit

	fitsCRD func(name string) bool // set where there is no target, so that the patch's own name decides
}

type replacement struct {
	types.ReplacementField
	edit Edit
}

// transformer has the fields of the built-in transformers that patch or replace.
type transformer struct {
	types.Patch
	Kind         string                   `json:"kind"`
	APIVersion   string                   `json:"apiVersion"`
	JSONOp       string                   `json:"jsonOp"`
	Paths        []string                 `json:"paths"`
	Patches      string                   `json:"patches"`
	Replacements []types.ReplacementField `json:"replacements"`
}

// readEdits collects the edits in the order in which kustomize applies them.
func (k *Kustomization) readEdits(set *Set) {
	for _, entry := range k.spec.PatchesStrategicMerge { //nolint:staticcheck // deprecated, and still in use
		k.addPatch(pathOrText(string(entry)))
	}
	for _, patch := range slices.Concat(k.spec.Patches, k.spec.PatchesJson6902) { //nolint:staticcheck // likewise
		k.addPatch(patch)
	}
	k.addReplacements(k.spec.Replacements)
	for _, entry := range k.spec.Transformers {
		folder := set.Open(path.Join(k.Dir(), entry))
		if folder == nil {
			k.addTransformers(pathOrText(entry))
			continue
		}
		for _, part := range folder.All() {
			for _, name := range part.resources {
				k.addTransformers(types.Patch{Path: schema.RelativeTo(k.Dir(), name)})
			}
		}
	}
}

func pathOrText(entry string) types.Patch {
	if strings.ContainsAny(entry, "\n{") {
		return types.Patch{Patch: entry}
	}
	return types.Patch{Path: entry}
}

// read returns the text of an entry that has a path, or else has the text itself.
func (k *Kustomization) read(entry types.Patch) (Edit, error) {
	if entry.Path != "" {
		file, err := k.tree.Follow(path.Join(k.Dir(), entry.Path))
		k.editFiles = append(k.editFiles, file.Name)
		return Edit{file, 1}, err
	}
	// Several patches may start alike, so the line is that of the first whose lines all follow.
	text, start := k.File.Text, 0
	lines := strings.Split(strings.TrimSpace(entry.Patch), "\n")
	for _, line := range lines {
		start += max(strings.Index(text[start:], strings.TrimSpace(line)), 0)
	}
	line := max(k.File.PosAt(start).Line-len(lines)+1, 1)
	return Edit{files.File{Name: k.File.Name, Text: entry.Patch}, line}, nil
}

func (k *Kustomization) addPatch(entry types.Patch) {
	edit, err := k.read(entry)
	if err != nil {
		// A patch that is remote, or is generated on release, is mostly for a Deployment.
		if entry.Target != nil && selectsCRDs(entry.Target) || strings.Contains(strings.ToLower(edit.Name), "crd") {
			k.Fault = cmp.Or(k.Fault, err)
		}
		return
	}
	entry.Path, entry.Patch = "", edit.Text
	if entry.Target != nil {
		k.patches = append(k.patches, patch{Patch: entry, edit: edit})
		return
	}
	for _, document := range documentsOf(edit.Text) {
		line := edit.Line + strings.Count(edit.Text[:strings.Index(edit.Text, document)], "\n")
		for _, entry.Patch = range itemsOf(document) {
			item := Edit{files.File{Name: edit.Name, Text: entry.Patch}, line}
			k.patches = append(k.patches, patch{entry, item, namedIn(item)})
		}
	}
}

// itemsOf returns the manifests in a List. Any other document is itself the only one.
func itemsOf(document string) (items []string) {
	var list struct {
		Kind  string
		Items []json.RawMessage
	}
	if !strings.Contains(document, "List") || yaml.Unmarshal([]byte(document), &list) != nil || !strings.HasSuffix(list.Kind, "List") {
		return []string{document}
	}
	for _, item := range list.Items {
		items = append(items, string(item))
	}
	return items
}

func (k *Kustomization) addReplacements(entries []types.ReplacementField) {
	for _, entry := range entries {
		listed := []types.Replacement{entry.Replacement}
		edit := Edit{k.File, 1}
		if entry.Path != "" {
			edit, _ = k.read(types.Patch{Path: entry.Path}) // one that is not at hand replaces nothing
			if yaml.Unmarshal(edit.Bytes(), &listed[0]) != nil {
				_ = yaml.Unmarshal(edit.Bytes(), &listed) // the file has either one or a list
			}
		}
		for _, r := range listed {
			if r.Targets = slices.DeleteFunc(slices.Clone(r.Targets), missesAPI); len(r.Targets) > 0 {
				k.replacements = append(k.replacements, replacement{types.ReplacementField{Replacement: r}, edit})
			}
		}
	}
}

// fieldSetters are the built-in transformers that write to whichever fields of a CRD they are given. Neither opens a path.
var fieldSetters = []string{"AnnotationsTransformer", "LabelTransformer"}

// addTransformers leaves out plugins, since nothing is run.
func (k *Kustomization) addTransformers(entry types.Patch) {
	edit, _ := k.read(entry) // a URL gives none
	for _, text := range documentsOf(edit.Text) {
		var t transformer
		if yaml.Unmarshal([]byte(text), &t) != nil || t.APIVersion != "builtin" {
			continue
		}
		if slices.Contains(fieldSetters, t.Kind) {
			k.setters = append(k.setters, Edit{files.File{Name: edit.Name, Text: text}, edit.Line})
		}
		for _, name := range t.Paths {
			k.addPatch(pathOrText(name))
		}
		if t.Patch.Patch = cmp.Or(t.Patch.Patch, t.JSONOp, t.Patches); t.Patch.Patch+t.Path != "" {
			k.addPatch(t.Patch)
		}
		k.addReplacements(t.Replacements)
	}
}

var (
	separator = memo.Regexp(`(?m)^---.*\n`)
	content   = memo.Regexp(`(?m)^\s*[^#\s]`)
)

func documentsOf(text string) []string {
	return slices.DeleteFunc(separator().Split(text, -1), func(doc string) bool { return !content().MatchString(doc) })
}

func (p patch) isForCRDs() bool {
	if p.Target != nil {
		return selectsCRDs(p.Target)
	}
	return strings.Contains(p.edit.Text, "ResourceDefinition")
}

// mayApplyTo errs towards yes, since kustomize has the last word. After a rename, a target may go by any name.
func (p patch) mayApplyTo(crd string, renames bool) bool {
	if !p.isForCRDs() {
		return false
	}
	if p.Target != nil {
		return renames || matches(p.Target.Name, crd)
	}
	return p.fitsCRD(crd)
}

// namedIn returns a test of whether a patch has a CRD's name. Any name fits one that cannot be read.
func namedIn(edit Edit) func(crd string) bool {
	type head struct {
		Kind     string
		Metadata struct{ Name string }
	}
	read := sync.OnceValues(func() (h head, err error) {
		err = yaml.Unmarshal(edit.Bytes(), &h)
		return h, err
	})
	return func(crd string) bool {
		named, err := read()
		return err != nil || strings.HasSuffix(named.Kind, "ResourceDefinition") && named.Metadata.Name == crd
	}
}

func mayRename(p patch) bool {
	return p.isForCRDs() && (p.Options != nil || strings.Contains(p.edit.Text, "/metadata/name"))
}

func selectsCRDs(target *types.Selector) bool {
	return matches(target.Kind, "CustomResourceDefinition") || matches(target.Kind, "CompositeResourceDefinition")
}

// matches takes a selector's field as a pattern, as kustomize does.
func matches(pattern, text string) bool {
	if pattern == "" || pattern == text {
		return true
	}
	if !strings.ContainsAny(pattern, `*+?|()[]{}\^$`) && len(pattern) != len(text) {
		return false
	}
	found, err := regexp.MatchString("^(?:"+pattern+")$", text)
	return found || err != nil
}

// missesAPI recognizes the usual targets of replacements: other kinds, and a webhook's address and certificate.
func missesAPI(target *types.TargetSelector) bool {
	return target == nil || target.Select == nil || !selectsCRDs(target.Select) ||
		!slices.ContainsFunc(target.FieldPaths, func(field string) bool {
			return (strings.HasPrefix(field, "spec.") || strings.HasPrefix(field, ".spec.")) && !strings.Contains(field, ".clientConfig")
		})
}
