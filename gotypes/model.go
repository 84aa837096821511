package gotypes

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Scope says what Tree.API makes of the packages.
type Scope struct {
	// Top is the folder from which types are named. A go.mod above it has no say in that.
	Top string
	// Plain takes in packages that show no sign of being a Kubernetes API, such as a kind or a group.
	Plain bool
	// Described, if set, holds the types that are known from elsewhere. They go by their names alone.
	Described *schema.API
	// ModulePath, if set, returns the path by which the module in a folder names its types, or "" for
	// the one in its go.mod. Releases that agree on that keep their names when a module is renamed.
	ModulePath func(dir string) string
}

// builder makes the model of the types as they are in JSON.
type builder struct {
	Scope
	api       *schema.API
	isRoot    map[*Package]bool
	hasCustom bool                      // some root is a package for controller-gen
	unnamed   map[*expr][]*schema.Field // of the structs that are written out where they are used
	pending   []definition              // declared in the API, and not yet filled in
}

// API returns the packages' kinds and all that those hold. Of a package without kinds it returns every struct.
// It follows imports into the same module, into staging/src and into vendor.
func (t *Tree) API(scope Scope) *schema.API {
	t.finder = &finder{
		tree: t, top: scope.Top, modulePath: scope.ModulePath,
		modules: map[string]goModule{}, namers: map[string]goModule{}, found: map[importFrom]*Package{},
	}
	b := builder{
		Scope: scope, api: schema.NewAPI(schema.GoTypes),
		isRoot: map[*Package]bool{}, unnamed: map[*expr][]*schema.Field{},
	}
	for _, p := range t.packages {
		p.Name = t.finder.nameOf(p)
		b.isRoot[p] = scope.Plain || p.isKubernetes()
		b.hasCustom = b.hasCustom || b.isRoot[p] && p.isCustom
	}
	for _, p := range t.packages {
		if b.isRoot[p] {
			b.addPackage(p)
		}
	}
	b.storeOnlyVersions()
	if b.hasCustom {
		b.api.KubernetesModule = t.finder.versionOf("k8s.io/api", t.packages)
	}
	for i := 0; i < len(b.pending); i++ {
		b.fill(b.pending[i])
	}
	return b.api
}

func (p *Package) isKubernetes() bool {
	_, hasGroup := p.Group()
	return hasGroup || p.HasKinds() || p.header.has("k8s:deepcopy-gen", "k8s:openapi-gen", "kubebuilder:object:generate") ||
		slices.ContainsFunc(p.files, func(f *file) bool {
			return slices.Contains(f.imports, "k8s.io/apimachinery/pkg/apis/meta/v1")
		})
}

// isCustom reports whether a package is read as controller-gen reads it: it has a marker of that tool, or
// only serves packages that do.
func (b *builder) isCustom(p *Package) bool { return p.isCustom || b.hasCustom && !b.isRoot[p] }

func (b *builder) addPackage(p *Package) {
	var structs []definition
	for _, f := range p.files {
		b.api.Files = append(b.api.Files, f.name)
		for _, decl := range f.decls {
			if d := (definition{decl, p}); token.IsExported(d.Name) && d.namesStruct() {
				structs = append(structs, d)
			}
		}
	}
	hasKinds := slices.ContainsFunc(structs, definition.isKind)
	hasTags := slices.ContainsFunc(structs, definition.hasTags)
	for _, d := range structs {
		if d.isKind() {
			b.addKind(d)
		} else if !hasKinds && (d.hasTags() || !hasTags) {
			b.declare(d)
		}
	}
}

// isKind reports whether a struct is what a manifest or a configuration file holds. A list of those is not.
func (d definition) isKind() bool {
	body := d.body()
	return body.HasTypeMeta() && !body.embeds("ListMeta")
}

func (d definition) hasTags() bool {
	body := d.body()
	return body.Decl != nil && slices.ContainsFunc(body.Fields(), (*Field).hasJSONName)
}

func (b *builder) addKind(d definition) {
	r := &schema.Resource{Kind: d.Name, Type: b.declare(d), Served: true, Pos: d.Pos}
	r.Version = path.Base(d.in.dir)
	if _, ok := schema.VersionStability(r.Version); !ok {
		marked, _ := d.in.header.lookup("versionName")
		r.Version = cmp.Or(marked, d.in.constant("Version").Text(), d.in.files[0].pkg)
	}
	group, declared := d.in.Group()
	if parts := strings.Split(d.in.Name, "."); !declared && len(parts) > 1 {
		group = parts[len(parts)-2]
	}
	r.Group = group
	d.DescribeKind(r)
	if b.isCustom(d.in) && d.body().embeds("ObjectMeta") {
		d.describeCustomKind(r)
	}
	key := r.ID()
	if b.api.Resources[key] != nil {
		key = r.Type // two packages declare it
	}
	b.api.Resources[key] = r
}

// declare enters a struct in the API, and returns its name there.
func (b *builder) declare(d definition) string {
	name := b.declareEmbedded(d)
	if t := b.api.Types[name]; t != nil && b.isRoot[d.in] {
		t.Role = schema.Definition
	}
	return name
}

// declareEmbedded is declare for a struct whose name means nothing to the API's users.
func (b *builder) declareEmbedded(d definition) string {
	name := d.fullName()
	if b.api.Types[name] == nil && !d.isOpaque() {
		b.api.Types[name] = &schema.Type{
			Name: name, Kinds: schema.Object, Role: schema.Fragment, Pos: d.Pos,
			Go: b.goStruct(d.in),
		}
		b.pending = append(b.pending, d)
	}
	return name
}

func (b *builder) goStruct(in *Package) *schema.GoStruct {
	return &schema.GoStruct{Vendored: in.Vendored(), Custom: b.isCustom(in)}
}

func (b *builder) fill(d definition) {
	t, body := b.api.Types[d.fullName()], d.body()
	t.Description = d.Comment.Description()
	t.Keywords.Flag(schema.Unmarshaler, d.encoding().methods&ownJSON != 0)
	t.Go.TypeMeta = body.HasTypeMeta()
	b.addFields(t, body.in, body.Fields())
	t.Go.Tombstones = append(t.Go.Tombstones, body.Tombstones...)
	if t.Go.Custom {
		d.applyToStruct(t)
	} else {
		d.allMarkers().Constrain(t)
	}
}
