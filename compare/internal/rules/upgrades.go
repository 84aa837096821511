package rules

import (
	"fmt"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// delivery is how a chart gives a CRD, on the side where its templates do not.
type delivery struct {
	Facts
	schema.Delivery
	fromCluster bool
}

var _ = define(Rule[delivery]{
	ID:     "crd-left-release",
	Doc:    "A CRD has left a chart's templates, so `helm upgrade` deletes it and every object of its kind.",
	Effect: breaks,
	Always: true,
	Topic:  Installing,
	Find: on(func(l pair.LeftRelease) (delivery, bool) {
		return delivery{Delivery: l.Now, fromCluster: l.FromCluster}, true
	}),
	Except: []Exception[delivery]{
		where("the old side is a cluster, whose values may switch it on",
			func(d delivery) bool { return d.fromCluster && d.Delivery == schema.SwitchedOff }, doubtful).
			because("the release's values may switch it on"),
	},
	Say: func(d delivery) Words {
		how := map[schema.Delivery]string{
			schema.Applied: "left the chart", schema.InCRDFolder: "moved from templates to crds/",
			schema.SwitchedOff: "switched off by default", schema.Templated: "became a hook",
		}[d.Delivery] + ", so helm upgrade "
		if d.Delivery == schema.SwitchedOff {
			how += "with the defaults "
		}
		return Words{
			Detail:  how + "deletes the CRD and all its objects",
			Several: how + "deletes the CRDs and all their objects",
			Note:    phrase("Took the CRD of ", " out of the Helm release").Several("Took the CRDs of ", " out of the Helm release"),
			Advice: phrase("Before you upgrade, annotate the CRD of ", " with `helm.sh/resource-policy: keep`").
				Several("Before you upgrade, annotate the CRDs of ", " with `helm.sh/resource-policy: keep`"),
		}
	},
	Help: func(d delivery) string {
		if d.fromCluster {
			return "First annotate the cluster's CRD with helm.sh/resource-policy=keep."
		}
		return "First release a version whose template has the annotation helm.sh/resource-policy: keep."
	},
})

var _ = define(Rule[delivery]{
	ID:     "crd-joined-release",
	Doc:    "A chart's templates now give a CRD that Helm does not own, so `helm upgrade` fails on its ownership.",
	Effect: breaks,
	Always: true,
	Topic:  Installing,
	Find:   on(func(j pair.JoinedRelease) (delivery, bool) { return delivery{Delivery: j.Was}, true }),
	Except: []Exception[delivery]{
		where("it comes from neither `crds/` nor a hook", func(d delivery) bool {
			return d.Delivery != schema.InCRDFolder && d.Delivery != schema.Templated
		}, doubtful).
			because("that depends on how it was installed"),
	},
	Say: func(d delivery) Words {
		const advice = "Upgrade with `--take-ownership`, so that Helm adopts "
		detail := map[schema.Delivery]string{
			schema.InCRDFolder: "moved from crds/ to templates, so helm upgrade fails on ownership",
			schema.Templated:   "no longer a hook, so helm upgrade fails on ownership",
			schema.SwitchedOff: "switched on by default, so helm upgrade fails on ownership where another tool installed it",
			schema.Applied:     "owned by no release, so helm upgrade with the chart's defaults fails on ownership",
		}[d.Delivery]
		return Words{
			Detail: detail,
			Note:   phrase("Made the CRD of ", " a part of the Helm release").Several("Made the CRDs of ", " a part of the Helm release"),
			Advice: phrase(advice+"the CRD of ", "").Several(advice+"the CRDs of ", ""),
		}
	},
	Help: func(delivery) string { return "Users must upgrade with --take-ownership, which needs Helm 3.17." },
})

var _ = define(Rule[Facts]{
	ID:     "crd-left-kustomization",
	Doc:    "A CRD has left a kustomization, so a GitOps tool that prunes deletes it and every object of its kind.",
	Effect: doubtful,
	Topic:  Installing,
	Find:   on(func(pair.LeftKustomization) (Facts, bool) { return Facts{}, true }),
	Say: always(Words{
		Detail: "left a kustomization, so a GitOps tool that prunes deletes it with all its objects",
		Note:   phrase("Took the CRD of ", " out of a kustomization").Several("Took the CRDs of ", " out of a kustomization"),
	}),
	Help: func(Facts) string {
		return "First release a version that has kustomize.toolkit.fluxcd.io/prune: disabled " +
			"and argocd.argoproj.io/sync-options: Prune=false among its annotations."
	},
})

// oversize is a size in bytes. It is no value of the finding, so that an accepted one may go on growing.
type oversize struct {
	Facts
	size int
}

func anySize(oversize) oversize { return oversize{} }

// This is only a warning, since many projects ask for server-side apply anyway.
var _ = define(Rule[oversize]{
	ID:     "crd-too-large",
	Doc:    "A CRD has outgrown the annotation in which `kubectl apply` keeps a copy, so the server refuses it.",
	Effect: doubtful,
	Topic:  Installing,
	Find:   on(func(o pair.Oversize) (oversize, bool) { return oversize{size: o.Size}, true }),
	Alike:  anySize,
	Say: func(o oversize) Words {
		return Words{
			Detail:  fmt.Sprintf("too large for kubectl apply: its annotations take %d bytes of %d", o.size, schema.MaxAnnotationsSize),
			OwnLine: true,
			Note:    phrase("The CRD of ", " now needs `kubectl apply --server-side`").Several("The CRDs of ", " now need `kubectl apply --server-side`"),
		}
	},
	Help: func(oversize) string { return "Shorten its descriptions, or have users apply it with --server-side." },
})

var _ = define(Rule[oversize]{
	ID:     "chart-too-large",
	Doc:    "A chart's release has outgrown the Secret in which Helm keeps it, so `helm upgrade` fails.",
	Effect: breaks,
	Always: true,
	Topic:  Installing,
	Find:   on(func(o pair.OversizeChart) (oversize, bool) { return oversize{size: o.Size}, true }),
	Say: func(o oversize) Words {
		return Words{
			Detail:  fmt.Sprintf("too large for Helm: its release is about %d%% over the 1 MiB of a Secret", 100*o.size/schema.MaxSecretSize-99),
			OwnLine: true,
			Note:    phrase("Made the chart of ", " too large for Helm's Secret"),
			Advice:  phrase("Wait for a release that makes the chart of ", " smaller, since Helm cannot store this one"),
		}
	},
	Help: func(oversize) string {
		return "Shorten the CRDs' descriptions, or list the files that it does not need in .helmignore."
	},
})

// clash is a name that a CRD asks for, and the CRD that has it.
type clash struct {
	Facts
	holder              string
	isNew, holderIsGone bool
}

var _ = define(Rule[clash]{
	ID:     "crd-name-taken",
	Doc:    "A CRD asks for a name or short name that another of its group has, so the server never establishes it.",
	Effect: breaks,
	Always: true,
	Topic:  Installing,
	Find: on(func(n pair.NameClash) (clash, bool) {
		return clash{Facts{New: schema.Quote(n.Name)}, n.Holder, n.IsNew, n.HolderIsGone}, true
	}),
	Except: []Exception[clash]{
		where("the CRD is established already, and only goes without the name", func(c clash) bool { return !c.isNew }, doubtful).
			because("it is still served"),
	},
	Say: func(c clash) Words {
		outcome := "the CRD is never established"
		if !c.isNew {
			outcome = "the server does not accept it"
		}
		if c.holderIsGone {
			outcome += " until that one is deleted"
		}
		return Words{
			Detail:  "the name " + c.New.Text() + " is taken by " + c.holder + ", so " + outcome,
			OwnLine: true,
			Note:    phrase("Gave ", " the name "+code(c.New)+", which "+plain.Code(c.holder)+" has"),
			Advice:  phrase("Do not rely on ", " while "+plain.Code(c.holder)+" is installed"),
		}
	},
	Help: func(clash) string { return "Choose a name that no other CRD of the group has." },
})
