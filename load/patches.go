package load

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

const crdKind = "CustomResourceDefinition"

// patches is what a source's kustomizations do to CRDs.
type patches struct {
	tree   *files.Tree
	asides []schema.Aside
	files  map[string]bool // that hold such a patch, and so no CRD of their own
	faults []error         // of the kustomizations that may have such patches, and cannot be parsed

	resources map[string]bool // the files that the kustomizations list
}

func readPatches(tree *files.Tree, candidates []string) patches {
	p := patches{tree: tree, files: map[string]bool{}, resources: map[string]bool{}}
	for _, name := range candidates {
		if base := path.Base(name); base != "kustomization.yaml" && base != "kustomization.yml" {
			continue
		}
		file, _ := tree.Read(name) // the reader of schemas tells of that fault
		docs, err := document.Parse(file)
		if err != nil && mayPatchCRDs(file) {
			p.faults = append(p.faults, err)
		}
		for i := range docs {
			for _, resource := range docs[i].Get("resources").Strings() {
				p.resources[path.Join(path.Dir(name), resource)] = true
			}
			for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
				for entry := range docs[i].Get(key).Each {
					p.readEntry(file.Pos(int(entry.Line)), entry)
				}
			}
		}
	}
	return p
}

func (p patches) holdsOne(file string) bool { return p.files[file] }

func mayPatchCRDs(kustomization files.File) bool {
	text := strings.ToLower(kustomization.Name + kustomization.Text)
	namesCRDs := strings.Contains(text, "crd") || strings.Contains(kustomization.Text, crdKind)
	return namesCRDs && strings.Contains(text, "patch")
}

// readEntry reads one entry of a kustomization: a path or a patch, alone or beside a target.
func (p *patches) readEntry(pos schema.Position, entry *document.Node) {
	folder := path.Dir(pos.File)
	text := cmp.Or(entry.Get("path").String(), entry.Get("patch").String(), entry.Text)
	patch, err := p.tree.Read(path.Join(folder, text))
	isInline := err != nil
	if isInline {
		patch = files.File{Text: text}
	}
	target := entry.Get("target")
	docs, _ := document.Parse(patch)
	for i := range docs {
		doc := &docs[i]
		if !patchesCRD(target, doc) {
			continue
		}
		if !isInline {
			p.files[patch.Name] = true
			pos = patch.Pos(int(doc.Line))
		}
		if content := effectOf(doc); content != "" {
			crd := cmp.Or(target.Get("name").String(), doc.Get("metadata", "name").String())
			p.asides = append(p.asides, schema.Aside{
				Kind: schema.KustomizePatch, Subject: crd, Content: content, Folder: folder, Pos: pos,
				AddsWebhook: addsWebhook(doc),
			})
		}
	}
}

func patchesCRD(target, patch *document.Node) bool {
	if kind := cmp.Or(target.Get("kind").String(), patch.Get("kind").String()); kind != "" {
		return kind == crdKind
	}
	// A CRD's name is its plural, and then a group that has a dot of its own.
	return target.Get("group").String() == "apiextensions.k8s.io" || strings.Count(target.Get("name").String(), ".") > 1
}

// addsWebhook reports whether a patch, to be merged or a list of operations, sets the strategy of conversion to that.
func addsWebhook(patch *document.Node) bool {
	strategy := patch.Get("spec", "conversion", "strategy")
	for operation := range patch.Each {
		switch operation.Get("path").String() {
		case "/spec/conversion":
			strategy = operation.Get("value", "strategy")
		case "/spec/conversion/strategy":
			strategy = operation.Get("value")
		}
	}
	return strategy.String() == "Webhook"
}

// effectOf returns what a patch does to the API. Labels, annotations and the address of a
// conversion webhook belong to an installation, and are left out.
func effectOf(patch *document.Node) string {
	if !patch.Is(document.List) {
		return patch.Get("$patch").String() + string(withoutAddress(patch.Get("spec")).Value())
	}
	var effect strings.Builder
	for operation := range patch.Each {
		at := operation.Get("path").String()
		if strings.HasPrefix(at, "/spec") && !slices.ContainsFunc(strings.Split(at, "/"), isAddressKey) {
			effect.WriteString(string(withoutAddress(operation).Value()))
		}
	}
	return effect.String()
}

func isAddressKey(key string) bool { return key == "clientConfig" || key == "webhookClientConfig" }

// withoutAddress returns a copy of a patch's node without the address of a conversion webhook.
func withoutAddress(n *document.Node) *document.Node {
	if !n.Is(document.Map) || n.Key == "properties" {
		return n
	}
	kept := document.Node{Key: n.Key, Kind: n.Kind}
	for item := range n.Each {
		if !isAddressKey(item.Key) {
			kept.Items = append(kept.Items, *withoutAddress(item))
		}
	}
	return &kept
}
