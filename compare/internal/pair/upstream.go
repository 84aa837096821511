package pair

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// IsKubernetesOwn reports whether a field came with a type of k8s.io/api, which the project's Go embeds on both sides.
// That type need not be at hand. What lies in its metadata is not of that module: a flag of controller-gen puts it there.
func (f Field) IsKubernetesOwn() bool {
	g := f.Graph
	if slices.Contains(f.Parent.PathInKind(), schema.ToField("metadata")) {
		return false
	}
	embedded := f.embeddedType(g.OldRelease, g.OldAPI)
	return strings.HasPrefix(embedded, "io.k8s.api.") && embedded == f.embeddedType(g.NewRelease, g.NewAPI)
}

// DowngradesKubernetes reports whether go.mod shows that k8s.io/api went back.
func (g *Graph) DowngradesKubernetes() bool {
	old, new := g.OldRelease.GoModel, g.NewRelease.GoModel
	return old != nil && new != nil && new.KubernetesModule != "" && semver.Compare(new.KubernetesModule, old.KubernetesModule) < 0
}

// embeddedType names the innermost type of another project that Go shows around a field, or none if the field is its own.
func (p *Place) embeddedType(release *schema.Release, own *schema.API) string {
	if p.Parent == nil {
		return ""
	}
	above := p.Parent.source(release, own)
	if above.Type == nil {
		return p.Parent.embeddedType(release, own)
	}
	holder := above.API.Content(above.Type)
	switch declared := above.Field(p.Step.Name); {
	case holder.Ref != "":
		return holder.Ref
	case holder.Go != nil && holder.Go.Vendored != "":
		return holder.Name
	case declared != nil:
		if origin := above.API.Types[declared.Origin]; origin != nil && origin.Go != nil && origin.Go.Vendored != "" {
			return origin.Name
		}
		return ""
	}
	// The struct lacks the field, so it can only be that of an inlined one which is not at hand.
	inlined := sets.Filter(holder.Fields, func(f *schema.Field) bool { return f.Inline })
	if len(inlined) != 1 {
		return ""
	}
	return above.API.Content(inlined[0].Type).Ref
}
