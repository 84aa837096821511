package load

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// A cluster serves the APIs of many projects, and of Kubernetes only those that are switched on.
// Beside a release, the two are narrowed to what can be compared.

func narrowClusters(all []*side) {
	var clusters, releases []*side
	for _, s := range all {
		if s.Live || isDump(s.release) {
			clusters = append(clusters, s)
		} else {
			releases = append(releases, s)
		}
	}
	groups := map[string]bool{}
	for _, s := range releases {
		for _, api := range s.release.APIs {
			maps.Copy(groups, groupsOf(api))
		}
	}
	if len(groups) == 0 {
		return
	}
	for _, cluster := range clusters {
		cluster.keepGroups(groups)
		for _, s := range releases {
			if cluster.Live {
				s.keepWhatCouldBeServedBy(cluster)
			}
		}
	}
}

// isDump reports whether a release is CRDs as a cluster printed them.
func isDump(release *schema.Release) bool {
	if len(release.APIs) != 1 || release.APIs[0].Family != schema.CRDs {
		return false
	}
	for _, resource := range release.APIs[0].Resources {
		if resource.CRD == nil || !resource.CRD.Installed {
			return false
		}
	}
	return true
}

// groupsOf returns the groups that a server would serve for an API.
func groupsOf(api *schema.API) map[string]bool {
	groups := map[string]bool{}
	for _, resource := range api.Resources {
		if !api.GuessesKinds {
			groups[resource.Group] = true
		}
	}
	return groups
}

// builtInGroups returns a cluster's groups that come with Kubernetes, and not from an aggregated server.
func (s *side) builtInGroups() map[string]bool {
	groups := map[string]bool{}
	for _, api := range s.release.APIs {
		for _, resource := range api.Resources {
			if resource.CRD == nil && strings.HasPrefix(resource.Type, "io.k8s.api.") {
				groups[resource.Group] = true
			}
		}
	}
	return groups
}

func (s *side) keepGroups(released map[string]bool) {
	wanted := maps.Clone(released)
	// A release that has the core group is Kubernetes itself, so a built-in group that it lacks is gone.
	if released[""] {
		maps.Copy(wanted, s.builtInGroups())
	}
	others := map[string]bool{}
	var kept []*schema.API
	for _, api := range s.release.APIs {
		maps.Copy(others, groupsOf(api))
		api = without(api, func(group, _ string) bool { return !wanted[group] })
		if len(api.Resources) > 0 {
			kept = append(kept, api)
		}
	}
	if len(kept) == 0 {
		kept = append(kept, schema.NewAPI(schema.CRDs)) // the release is not installed, so all of it is new
	}
	s.release.APIs = kept
	maps.DeleteFunc(others, func(group string, _ bool) bool { return wanted[group] })
	if len(others) == 0 {
		return
	}
	compared := "the release's " + plain.Count(len(released), "group")
	if len(wanted) <= 4 && !wanted[""] {
		compared = plain.List(slices.Sorted(maps.Keys(wanted)))
	}
	s.notice("Compared only %s, and not the %s of %s.", compared, plain.Count(len(others), "other group"), s.Label)
}

// keepWhatCouldBeServedBy drops the surfaces that a cluster does not publish, and
// the alpha and beta versions of Kubernetes that this one does not serve.
func (s *side) keepWhatCouldBeServedBy(cluster *side) {
	served := map[string]bool{}
	for _, api := range cluster.release.APIs {
		for _, resource := range api.Resources {
			served[resource.APIVersion()] = true
		}
	}
	switchedOff := map[string]bool{}
	isOff := func(group, version string) bool {
		off := schema.StabilityOf(version) != schema.Stable && !served[group+"/"+version]
		if off {
			switchedOff[group+"/"+version] = true
		}
		return off
	}
	isSwagger := func(api *schema.API) bool { return api.Family == schema.KubernetesV2 }
	hasSwagger := slices.ContainsFunc(s.release.APIs, isSwagger)
	var kept []*schema.API
	for _, api := range s.release.APIs {
		switch {
		case api.Family == schema.CRDs:
			kept = append(kept, api)
		case api.Family == schema.KubernetesV2, api.Family == schema.KubernetesV3 && !hasSwagger:
			kept = append(kept, without(api, isOff))
		}
	}
	if len(kept) < len(s.release.APIs) {
		s.notice("Of %s, only CRDs and Kubernetes' OpenAPI were compared, since a cluster publishes no more.", s.Label)
	}
	if len(switchedOff) > 0 {
		s.notice("Not compared, since %s does not serve them: %s.", cluster.Label,
			plain.Some(slices.Sorted(maps.Keys(switchedOff)), 5))
	}
	s.release.APIs, s.release.Fixtures = kept, nil
}

// without returns an API less some group versions: their kinds, their operations, and the types of their packages.
func without(api *schema.API, unwanted func(group, version string) bool) *schema.API {
	less := *api
	less.Resources = maps.Clone(api.Resources)
	less.Types = maps.Clone(api.Types)
	less.Operations = maps.Clone(api.Operations)
	packages := map[string]bool{}
	for id, resource := range api.Resources {
		if unwanted(resource.Group, resource.Version) {
			pkg, _ := schema.SplitName(resource.Type)
			packages[pkg] = true
			delete(less.Resources, id)
		}
	}
	maps.DeleteFunc(less.Types, func(name string, _ *schema.Type) bool {
		pkg, _ := schema.SplitName(name)
		return packages[pkg]
	})
	if api.Family == schema.CRDs {
		less.Copies = map[string][]*schema.API{}
		for _, resource := range less.Resources {
			less.Copies[resource.GroupKind()] = api.Copies[resource.GroupKind()]
		}
		used := map[string]bool{}
		for _, resource := range less.Resources {
			used[resource.Pos.File] = true
		}
		less.Files = slices.DeleteFunc(slices.Clone(api.Files), func(name string) bool { return !used[name] })
	}
	groups := groupsOf(&less)
	maps.DeleteFunc(less.Operations, func(_ string, op *schema.Operation) bool {
		return op.Group != "" && (!groups[op.Group] || op.Version != "" && unwanted(op.Group, op.Version))
	})
	return &less
}
