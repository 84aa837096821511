package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/series"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Helm owns what a chart's templates give. This file finds the CRDs that enter or leave that, and the charts that outgrow it.

// LeftRelease is a CRD that `helm upgrade` deletes, because the chart's templates no longer give it.
type LeftRelease struct {
	*Place
	Now         schema.Delivery // Applied where the chart no longer has it at all
	FromCluster bool            // so the release has values of its own
}

// JoinedRelease is a CRD that a chart's templates newly give, and that clusters can have without Helm owning it.
type JoinedRelease struct {
	*Place
	Was schema.Delivery // Applied for a cluster's, and Templated for a hook
}

// OversizeChart is a chart whose release no longer fits the Secret in which Helm keeps it.
type OversizeChart struct {
	*Place
	Size int
}

// The annotations that Helm reads and writes.
const (
	helmPolicy = "helm.sh/resource-policy"
	helmHook   = "helm.sh/hook"
	helmOwner  = "meta.helm.sh/release-name"
)

// isInRelease reports whether Helm owns the copy of a CRD. It does not own hooks.
func isInRelease(c *schema.API) bool {
	annotations := c.CRD().Annotations
	if c.CRD().Installed {
		return annotations[helmOwner] != ""
	}
	return c.Delivery == schema.Templated && annotations[helmHook] == ""
}

func isDeletedWithRelease(c *schema.API) bool {
	return isInRelease(c) && c.CRD().Annotations[helmPolicy] != "keep"
}

// noteDelivery notes a CRD that a chart installs in another way than before.
func (p *Plan) noteDelivery(old, new *schema.API) {
	isCluster := old.CRD().Installed
	isSameChart := old.Install.Is(new.Install) || !p.stays(old) && (isCluster || old.Delivery != schema.Applied) ||
		old.Delivery != schema.Applied && old.IsRelease() && series.Precedes(old.Install.Path, new.Install.Path)
	if new.Delivery == schema.Applied || !isSameChart {
		return
	}
	switch {
	case isDeletedWithRelease(old) && !isInRelease(new):
		noteAlone(LeftRelease{p.lonePlace(new.MainVersion(), old.CRD(), new.CRD().Pos), new.Delivery, isCluster})
	case isInRelease(new) && !isInRelease(old) && old.CRD().Annotations[helmOwner] == "":
		noteAlone(JoinedRelease{p.lonePlace(new.MainVersion(), old.CRD(), new.CRD().Pos), old.Delivery})
	}
}

// noteLeftChart notes a CRD that is gone from a chart that stays, if Helm deletes it. It reports whether it does.
func (p *Plan) noteLeftChart(old *schema.API) bool {
	if !isDeletedWithRelease(old) {
		return false
	}
	chart := p.whatBecameOf(old.Install)
	if old.CRD().Installed {
		chart = p.chartOfRelease(old.CRD().Annotations[helmOwner])
	}
	if chart == nil {
		return false
	}
	noteAlone(LeftRelease{p.placeOfGone(old, chart), schema.Applied, old.CRD().Installed})
	return true
}

// chartOfRelease returns the first new chart that has a CRD of one of a cluster's releases, or nil.
func (p *Plan) chartOfRelease(name string) *schema.Install {
	owned := map[string]bool{}
	for _, old := range p.old.CRDs() {
		owned[old.CRD().Name] = old.CRD().Annotations[helmOwner] == name
	}
	news := p.new.CRDs()
	for _, install := range p.new.Installs {
		isOwned := func(new *schema.API) bool { return install.Is(new.Install) && owned[new.CRD().Name] }
		if install.Chart != nil && slices.ContainsFunc(news, isOwned) {
			return install
		}
	}
	return nil
}

// noteOversizeCharts measures only the charts that have changed.
func (p *Plan) noteOversizeCharts() {
	for _, new := range p.new.Installs {
		if new.Chart == nil || new.Superseded {
			continue
		}
		old := p.formerChart(new)
		isUpgrade := old != nil && old.Chart != new.Chart ||
			old == nil && slices.ContainsFunc(p.old.CRDs(), func(c *schema.API) bool { return c.CRD().Installed })
		if !isUpgrade || new.Chart.StoredSize() <= schema.MaxSecretSize || old != nil && old.Chart.StoredSize() > schema.MaxSecretSize {
			continue
		}
		at := p.root(schema.CRDs, p.new.Relative(new.File), nil, &schema.Type{Pos: schema.Position{File: new.File, Line: 1}})
		noteAlone(OversizeChart{at, new.Chart.StoredSize()})
	}
}

// formerChart returns the old side's chart in the same place, or else its latest of the same name, or nil.
func (p *Plan) formerChart(new *schema.Install) *schema.Install {
	if old := p.old.InstallLike(new); old != nil && old.Chart != nil {
		return old
	}
	return sets.Find(p.old.Installs, func(old *schema.Install) bool {
		return old.Chart != nil && old.Chart.Name == new.Chart.Name && !old.Superseded
	})
}
