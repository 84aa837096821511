package gotypes

import (
	"cmp"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

type specMarker interface {
	ApplyToCRD(spec *apiextensionsv1.CustomResourceDefinitionSpec, version string) error
}

// describeCustomKind gives a kind the names, scope and subresources of the CRD that controller-gen would make of it.
func (d definition) describeCustomKind(r *schema.Resource) {
	if version, ok := d.in.header.lookup("versionName"); ok {
		r.Version = version
	}
	comment := d.allMarkers()
	spec := apiextensionsv1.CustomResourceDefinitionSpec{
		Group:    cmp.Or(r.Group, "core"),
		Names:    apiextensionsv1.CustomResourceDefinitionNames{Kind: r.Kind, Plural: plural(r.Kind)},
		Scope:    apiextensionsv1.NamespaceScoped,
		Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: r.Version, Served: true}},
	}
	if comment.has("genclient:nonNamespaced") && !comment.has("kubebuilder:object:root") {
		spec.Scope = apiextensionsv1.ClusterScoped // an aggregated server goes by that marker
	}
	known, _ := comment.parse(markers.DescribesType)
	for _, m := range known {
		if applier, ok := m.value.(specMarker); ok {
			_ = applier.ApplyToCRD(&spec, r.Version) // it fails only once the version is skipped
		}
	}
	if len(spec.Versions) == 0 || d.in.header.has("kubebuilder:skip") {
		r.Served = false
		return
	}
	generated, err := openapi.ReadGeneratedKind(&spec)
	if err != nil { // the scope is misspelled
		r.Keywords.Set(schema.Scope, schema.Quote(string(spec.Scope)))
		return
	}
	r.Served, r.Keywords = generated.Served, generated.Keywords.Over(r.Keywords)
}

// plural returns the name of a kind's resource where no marker states it.
func plural(kind string) string {
	name := strings.ToLower(kind)
	// controller-gen leaves alone what is a plural already, such as Settings.
	if strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "ss") && !strings.HasSuffix(name, "us") {
		return name
	}
	return namer.NewAllLowercasePluralNamer(nil).Name(&types.Type{Name: types.Name{Name: kind}})
}

// storeOnlyVersions makes the only version of a custom kind its storage version, which needs no marker.
func (b *builder) storeOnlyVersions() {
	versions := map[string]int{}
	for _, r := range b.api.Resources {
		versions[r.GroupKind()]++
	}
	for _, r := range b.api.Resources {
		if versions[r.GroupKind()] == 1 && r.Keywords.Has(schema.Plural) {
			r.Keywords.Flag(schema.Storage, true)
		}
	}
}
