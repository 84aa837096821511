package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Some OpenAPI is generated from schemas that the release has too, and says less than they do.

// markDerived tells the generated OpenAPI from the API that it repeats.
func markDerived(apis []*schema.API) {
	var crds []*schema.Resource
	rpcs := map[string]bool{}
	for _, api := range apis {
		switch api.Family {
		case schema.CRDs:
			crds = slices.Collect(maps.Values(api.Resources))
		case schema.Protobuf:
			for name := range api.Operations {
				rpcs[name[strings.LastIndexByte(name, '.')+1:]] = true
			}
		}
	}
	for i, api := range apis {
		switch {
		case api.Family == schema.REST:
			marked := *api // another side may share it
			marked.Derived, apis[i] = isMadeFromRPCs(api, rpcs), &marked
		case api.Family.Generated() && len(api.Operations) == 0 && len(crds) > 0:
			apis[i] = lessWhatIsRepeated(api, crds)
		}
	}
}

// isMadeFromRPCs recognizes what grpc-gateway and gnostic write: they describe protobuf's
// Any for the details of an error, and name each operation Service_Method, or just Method.
func isMadeFromRPCs(api *schema.API, rpcs map[string]bool) bool {
	for _, op := range api.Operations {
		id := op.Keywords.Get(schema.OperationID).Text()
		method := id[strings.LastIndexByte(id, '_')+1:]
		// An RPC's further routes are numbered.
		if !rpcs[method] && !rpcs[strings.TrimRight(method, "0123456789")] {
			return false
		}
	}
	for name, t := range api.Types {
		if strings.HasSuffix(name, "Any") && cmp.Or(t.Field("@type"), t.Field("typeUrl"), t.Field("type_url")) != nil {
			return len(api.Operations) > 0 || len(rpcs) > 0 && strings.Contains(strings.ToLower(name), "protobuf")
		}
	}
	return false
}

// lessWhatIsRepeated takes a dump of a project's Go types. Those of its CRDs, and those of
// Kubernetes itself, are then compared only where the project's other types use them.
func lessWhatIsRepeated(dump *schema.API, crds []*schema.Resource) *schema.API {
	repeated := map[string]*schema.Type{}
	for name, t := range dump.Types {
		if slices.ContainsFunc(crds, func(crd *schema.Resource) bool { return isGoTypeOf(name, crd) }) {
			dump.Reach(t, repeated)
		}
	}
	if len(repeated) == 0 {
		return dump
	}
	less := *dump
	less.Types = maps.Clone(dump.Types)
	for name, t := range dump.Types {
		isKubernetes := strings.HasPrefix(name, "io.k8s.api.") || strings.HasPrefix(name, "io.k8s.apimachinery.") ||
			strings.HasPrefix(name, "io.k8s.apiextensions-apiserver.")
		if repeated[name] != nil || isKubernetes {
			less.Types[name] = t.AsFragment()
		}
	}
	less.Resources = maps.Clone(dump.Resources)
	maps.DeleteFunc(less.Resources, func(_ string, r *schema.Resource) bool {
		return less.Types[r.Type].Role == schema.Fragment
	})
	return &less
}

// isGoTypeOf reports whether a name such as com.example.api.fleet.v1.Ship is that of a CRD's kind, or of its list.
func isGoTypeOf(name string, crd *schema.Resource) bool {
	pkg, ok := strings.CutSuffix(strings.TrimSuffix(name, "List"), crd.Kind)
	if !ok {
		return false
	}
	pkg, ok = strings.CutSuffix(pkg, "."+crd.Version+".")
	// Go's package is mostly a word of the group, or several run together.
	folder := pkg[strings.LastIndexByte(pkg, '.')+1:]
	return ok && slices.ContainsFunc(strings.Split(crd.Group, "."), func(word string) bool {
		return strings.Contains(folder, word) && len(word) > len(folder)/3
	})
}
