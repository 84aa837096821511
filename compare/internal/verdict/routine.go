package verdict

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// This file recognizes the routine changes. What follows from them is in policy.go.

// leavesKubernetesType reports whether an optional field goes because the project took a newer k8s.io/api.
// That may have been in an earlier change, as a bot makes them. Where the module is vendored, it must show a feature gate too.
func leavesKubernetesType(f *rules.Finding) bool {
	field, ok := f.Match.(pair.Field)
	if !ok || !f.Kind.IsGone() || field.Graph.ListsServed || field.Graph.Numbered || field.OldField.Presence == schema.Required {
		return false
	}
	_, declared := field.OldDeclaration()
	return field.IsKubernetesOwn() && !field.Graph.DowngradesKubernetes() && (declared.Go == nil || declared.Type.Gates() != nil)
}

// removesGatedAlphaField tells the same from a CRD alone: the field, or one around it, has the words with which
// Kubernetes marks alpha fields. Where the Go is at hand, and declares the field itself, they prove nothing.
func removesGatedAlphaField(f *rules.Finding) bool {
	field, ok := f.Match.(pair.Field)
	if !ok || !f.Kind.IsGone() || !field.Graph.WrittenOut || field.OldSource().Type != nil {
		return false
	}
	for p := field.Place; p != nil; p = p.Parent {
		if p.OldField != nil && p.OldField.Presence != schema.Required && p.Old.Stage() == schema.Alpha && namesGate(p.Old) {
			return true
		}
	}
	return false
}

func namesGate(field *schema.Type) bool {
	return field.Gates() != nil || strings.Contains(strings.ToLower(field.Description), " gate")
}

// declaresStatusField reports whether an optional field is new in a status that kept unknown ones,
// and that users cannot write along with the object.
func declaresStatusField(f *rules.Finding) bool {
	field, ok := f.Match.(pair.Field)
	if !ok || !field.IsNew() || field.NewField.Presence == schema.Required || f.Kind != rules.Added {
		return false
	}
	kind, path := field.Kind(), field.Label().Path
	if kind == nil || len(path) < 2 || path[0] != schema.ToField("status") || !field.OldParent.Keywords.Has(schema.PreserveUnknown) {
		return false
	}
	old := field.Graph.OldAPI.Resources[kind.ID()]
	return old != nil && old.Keywords.Has(schema.StatusSubresource) && kind.Keywords.Has(schema.StatusSubresource)
}

// widensWithinBounds reports whether an int32 became an int64 that can still hold no more.
func widensWithinBounds(f *rules.Finding) bool {
	k, ok := f.Match.(pair.Keyword)
	if !ok || k.Name != schema.Format || k.OldValue != `"int32"` || k.NewValue != `"int64"` {
		return false
	}
	least, most := int64(math.MinInt32), int64(math.MaxInt32)
	// controller-gen wrote Go's uint32 as an int32 too, which only such a maximum shows.
	if k.Graph.WrittenOut && k.Was.Keywords.Get(schema.Maximum) == "4294967295" {
		least, most = 0, math.MaxUint32
	}
	atLeast := func(v schema.Value, limit int64) bool {
		return v.Rat() != nil && v.Rat().Cmp(big.NewRat(limit, 1)) >= 0
	}
	atMost := func(v schema.Value, limit int64) bool {
		return v.Rat() != nil && v.Rat().Cmp(big.NewRat(limit, 1)) <= 0
	}
	if values := k.Now.EnumValues(); len(values) > 0 {
		return !slices.ContainsFunc(values, func(v schema.Value) bool { return !atLeast(v, least) || !atMost(v, most) })
	}
	bound := k.Now.Keywords.Get
	return (atLeast(bound(schema.Minimum), least) || atLeast(bound(schema.ExclusiveMinimum), least-1)) &&
		(atMost(bound(schema.Maximum), most) || atMost(bound(schema.ExclusiveMaximum), most+1))
}

// spellsOutInt64 reports whether a REST document states the range of an int64, or no longer does.
func spellsOutInt64(f *rules.Finding) bool {
	k, ok := f.Match.(pair.Keyword)
	end := map[schema.Keyword]int64{schema.Minimum: math.MinInt64, schema.Maximum: math.MaxInt64}[k.Name]
	if !ok || end == 0 || !k.Graph.Directed || k.Was.Keywords.Get(schema.Format) != `"int64"` || k.Now.Keywords.Get(schema.Format) != `"int64"` {
		return false
	}
	if slices.ContainsFunc(slices.Concat(k.Was.Keywords, k.Now.Keywords), func(s schema.Setting) bool {
		return s.Keyword == schema.ExclusiveMinimum || s.Keyword == schema.ExclusiveMaximum
	}) {
		return false
	}
	limits := func(v schema.Value) bool { return v != "" && v.Rat().Cmp(big.NewRat(end, 1))*cmp.Compare(end, 0) < 0 }
	return !limits(k.OldValue) && !limits(k.NewValue)
}

// dropsIdleWebhook reports whether a conversion webhook goes from a CRD that has one version.
// If another version goes with it, that has a finding of its own.
func dropsIdleWebhook(f *rules.Finding) bool {
	k, ok := f.Match.(pair.Keyword)
	if !ok || k.Name != schema.Conversion || k.NewValue != "" || k.Resource == nil {
		return false
	}
	isOther := func(r *schema.Resource) bool { return r.Version != k.Resource.Version }
	return !slices.ContainsFunc(rules.VersionsOf(k.Graph.NewAPI, k.Resource), isOther)
}
