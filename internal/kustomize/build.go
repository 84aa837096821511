package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Build is what a kustomization does to one CRD. Each is built by itself, so that one which did not change costs nothing.
type Build struct {
	edits  []Edit // in the order in which they apply
	layers []layer
	file   string // that lists the CRD
	inputs []string

	needsOthers bool // a replacement may take its value from any resource
	movesParts  bool // an operation copies, moves or tests a part, or shifts or renames a version
}

// layer is a kustomization, with those of its edits that can reach the CRD.
type layer struct {
	*Kustomization
	patches      []types.Patch
	replacements []types.ReplacementField
	transformers []string
}

// Plan returns what the kustomization does to the CRD of some name in one of its files, or nil if that is nothing.
func (k *Kustomization) Plan(file, crd string) *Build {
	b := &Build{file: file}
	reaching := k.appendReaching(nil, file)
	renames := false
	for _, k := range reaching {
		b.needsOthers = b.needsOthers || len(k.replacements) > 0
		renames = renames || slices.ContainsFunc(k.patches, mayRename)
	}
	for _, k := range k.All() {
		l, reaches := layer{Kustomization: k}, slices.Contains(reaching, k)
		for _, p := range k.patches {
			if reaches && p.mayApplyTo(crd, renames) || b.needsOthers && !p.isForCRDs() {
				l.patches = append(l.patches, p.Patch)
				b.add(p.edit, p.Patch)
			}
		}
		if reaches {
			for _, r := range k.replacements {
				l.replacements = append(l.replacements, r.ReplacementField)
				b.add(r.edit, r.ReplacementField)
			}
			for _, setter := range k.setters {
				l.transformers = append(l.transformers, setter.Text)
				if strings.Contains(setter.Text, "ResourceDefinition") || strings.Contains(setter.Text, "AnnotationsTransformer") {
					b.add(setter, setter.Text)
				}
			}
			if len(k.spec.CommonAnnotations) > 0 {
				b.add(Edit{File: files.File{Name: k.File.Name}, Line: 1}, k.spec.CommonAnnotations)
			}
		}
		b.layers = append(b.layers, l)
	}
	if len(b.edits) == 0 {
		return nil
	}
	if b.needsOthers || slices.ContainsFunc(b.inputs, selectsByMetadata) {
		for _, input := range b.files("") {
			b.inputs = append(b.inputs, input.Text)
		}
	}
	return b
}

func selectsByMetadata(edit string) bool {
	return strings.Contains(edit, "labelSelector") || strings.Contains(edit, "annotationSelector")
}

func (b *Build) add(edit Edit, spec any) {
	b.edits, b.movesParts = append(b.edits, edit), b.movesParts || movesParts().MatchString(edit.Text)
	text, _ := json.Marshal(spec) // it was read from YAML
	b.inputs = append(b.inputs, string(text))
}

// Digest is equal for builds that make the same of a CRD.
func (b *Build) Digest() uint64 { return files.Hash(b.inputs...) }

// Files returns the files of the edits.
func (b *Build) Files() []string {
	var names []string
	for _, edit := range b.edits {
		names = append(names, edit.Name)
	}
	return slices.Compact(names)
}

// MayReach reports whether an edit may change what lies below a key. It must name the key for that, unless it
// has a wildcard, takes a part as a whole, or shifts the versions.
func (b *Build) MayReach(key string) bool {
	return b.needsOthers || b.movesParts || slices.ContainsFunc(b.edits, func(e Edit) bool { return strings.Contains(e.Text, key) }) ||
		strings.ContainsFunc(key, func(r rune) bool { return r == '/' || r == '~' || r > '~' })
}

var movesParts = memo.Regexp(`op"?: *["']?(?:copy|move|test)\b|/versions/(?:\d+|-)(?:/name)?(?:[^/\w]|$)`)

// Locate returns the place in the edits that most likely set a key. That names most of the keys that lead to it.
func (b *Build) Locate(keys []string) schema.Position {
	var best schema.Position
	most := -1
	for _, edit := range b.edits {
		named, end := 0, 0
		for _, key := range keys {
			if at := strings.Index(edit.Text[end:], key); at >= 0 && key != "" {
				named, end = named+1, end+at+len(key)
			}
		}
		if named >= most {
			best, most = edit.Pos(edit.Line+strings.Count(edit.Text[:end], "\n")), named
		}
	}
	return best
}

// Builder runs builds, and equal ones only once. The zero value is ready for use, also from several goroutines.
type Builder struct {
	built memo.Map[[2]uint64, []string]
}

// Run returns the manifests that become of a CRD's. Its error is a *schema.Error.
func (builder *Builder) Run(b *Build, crd string) ([]string, error) {
	built, err := builder.built.Do([2]uint64{b.Digest(), files.Hash(crd)}, func() ([]string, error) {
		return run(b.files(crd), folderOf(len(b.layers)-1))
	})
	if err != nil {
		return nil, cannotBuild(b.Locate(strings.Split(causeOf(err), "/")), err)
	}
	return built, nil
}

func folderOf(i int) string { return "/" + strconv.Itoa(i) }

// crdFile is what the CRD's file is called in memory.
const crdFile = "crd.yaml"

// files returns what kustomize is given.
func (b *Build) files(crd string) []files.File {
	var all []files.File
	for i, l := range b.layers {
		write := func(name, text string) string {
			all = append(all, files.File{Name: path.Join(folderOf(i), name), Text: text})
			return name
		}
		spec := types.Kustomization{
			TypeMeta: l.spec.TypeMeta, BuildMetadata: []string{types.OriginAnnotations},
			Namespace: l.spec.Namespace, NamePrefix: l.spec.NamePrefix, NameSuffix: l.spec.NameSuffix,
			Labels: l.spec.Labels, CommonAnnotations: l.spec.CommonAnnotations,
			Patches: l.patches, Replacements: l.replacements, Transformers: l.transformers,
		}
		if pairs := l.spec.CommonLabels; len(pairs) > 0 { //nolint:staticcheck // deprecated, and still in use
			spec.Labels = append(slices.Clone(spec.Labels), types.Label{Pairs: pairs})
		}
		if l.generates(b.file) {
			spec.Resources = append(spec.Resources, write(crdFile, crd))
		}
		for j, name := range l.resources {
			if name == b.file {
				spec.Resources = append(spec.Resources, write(crdFile, crd))
			} else if b.needsOthers {
				// A replacement that needs a file which cannot be read fails.
				if file, _ := l.tree.Follow(name); !strings.Contains(file.Text, "openAPIV3Schema") || b.takesValueFrom(file) {
					spec.Resources = append(spec.Resources, write(strconv.Itoa(j)+".yaml", file.Text))
				}
			}
		}
		for _, included := range l.includes {
			folder := ".." + folderOf(slices.IndexFunc(b.layers, func(l layer) bool { return l.Kustomization == included }))
			if included.IsComponent() {
				spec.Components = append(spec.Components, folder)
			} else {
				spec.Resources = append(spec.Resources, folder)
			}
		}
		if b.needsOthers {
			spec.ConfigMapGenerator = l.configMaps(write)
		}
		text, _ := json.Marshal(spec) // its parts were read from YAML
		write("kustomization.yaml", string(text))
	}
	return all
}

// takesValueFrom reports whether the source of a replacement may be a CRD in a file. The name of one has a dot.
func (b *Build) takesValueFrom(file files.File) bool {
	return slices.ContainsFunc(b.layers, func(l layer) bool {
		return slices.ContainsFunc(l.replacements, func(r types.ReplacementField) bool {
			return r.Source != nil && strings.Contains(r.Source.Name, ".") && strings.Contains(file.Text, r.Source.Name)
		})
	})
}

// configMaps returns a kustomization's generators with their literals and their files of variables.
func (k *Kustomization) configMaps(write func(name, text string) string) []types.ConfigMapArgs {
	generators := slices.Clone(k.spec.ConfigMapGenerator)
	for i, generator := range generators {
		sources := types.KvPairSources{LiteralSources: generator.LiteralSources}
		for j, name := range generator.EnvSources {
			file, _ := k.tree.Follow(path.Join(k.Dir(), name)) // a replacement that needs it fails
			sources.EnvSources = append(sources.EnvSources, write(strconv.Itoa(i)+"-"+strconv.Itoa(j)+".env", file.Text))
		}
		generators[i].KvPairSources = sources
	}
	return generators
}

// suppressSchema spares loading kustomize's schema of the built-in kinds. That takes longer than all else,
// and no list in a CRD's spec is merged by it.
var suppressSchema = sync.OnceFunc(openapi.SuppressBuiltInSchemaUse)

// running guards kustomize's global state.
var running sync.Mutex

func run(inputs []files.File, root string) ([]string, error) {
	running.Lock()
	defer running.Unlock()
	suppressSchema()
	memory := filesys.MakeFsInMemory()
	for _, input := range inputs {
		if err := memory.WriteFile(input.Name, []byte(input.Text)); err != nil {
			return nil, err
		}
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(memory, root)
	if err != nil {
		return nil, err
	}
	var manifests []string
	for _, resource := range built.Resources() {
		origin, err := resource.GetOrigin()
		if err != nil {
			return nil, err
		}
		if origin == nil || path.Base(origin.Path) != crdFile {
			continue
		}
		clearErr := resource.SetOrigin(nil)
		text, err := resource.MarshalJSON()
		if err := errors.Join(clearErr, err); err != nil {
			return nil, err
		}
		manifests = append(manifests, string(text))
	}
	return manifests, nil
}

func cannotBuild(pos schema.Position, err error) error {
	return pos.Errorf("kustomize cannot build this: %s", causeOf(err))
}

// causeOf returns kustomize's complaint without the way there, which names only the files in memory.
func causeOf(err error) string {
	text := strings.Join(strings.Fields(err.Error()), " ")
	return cmp.Or(regexp.MustCompile(`^.*(?:path|from) '[./\d]+(?:yaml)?': `).ReplaceAllString(text, ""), text)
}
