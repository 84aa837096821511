package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// refusal is what a server says of a CRD that it will not install.
type refusal struct {
	Facts
	key, message string
}

var _ = define(Rule[refusal]{
	ID: "crd-refused",
	Doc: "An API server would refuse the new CRD, for a reason that the old one did not have. " +
		"The upgrade fails. The reason is in the words of the server's own validation.",
	Effect: breaks,
	Always: true,
	Topic:  Installing,
	Find: on(func(r pair.Refusal) (refusal, bool) {
		return refusal{key: r.Key, message: r.Message}, true
	}),
	Pin: func(r refusal) []string { return []string{r.key, r.message} },
	Say: func(r refusal) Words {
		reason := plain.Join(": ", r.key, r.message)
		return Words{
			Detail:  "the server refuses the CRD: " + reason,
			OwnLine: true,
			Note:    phrase("Made the CRD invalid at ", " ("+plain.Code(reason)+")"),
			Advice:  phrase("Wait for a release that mends ", ", since the server refuses this one"),
		}
	},
})

// unstored is a field that a version takes, and that the storage version drops.
type unstored struct {
	Facts
	storage  string
	keys     bool // only its undeclared keys are
	isNew    bool // the version did not have the field
	unstated bool // a patch may yet add a conversion webhook
}

var _ = define(Rule[unstored]{
	ID: "field-not-stored",
	Doc: "A served version takes a field that the storage version prunes, and no conversion webhook moves it. " +
		"What clients write there is lost.",
	Effect: breaks,
	Find: on(func(u pair.Unstored) (unstored, bool) {
		return unstored{
			storage:  u.Storage.Version,
			keys:     u.Keys,
			isNew:    u.Old == nil,
			unstated: u.Unstated,
		}, true
	}),
	Except: []Exception[unstored]{
		where("the field or its version is new", func(u unstored) bool { return u.isNew }, doubtful),
		where("the CRD is a Kustomize base, and the kustomization that may add a webhook is outside the source",
			func(u unstored) bool { return u.unstated }, doubtful).
			because("a webhook may be patched in"),
	},
	Pin: func(u unstored) []string { return []string{u.storage} },
	Say: func(u unstored) Words {
		where := " lost in the storage version, " + u.storage
		if u.unstated {
			where += ", unless a conversion webhook is patched in"
		}
		detail, several, subject := "is"+where, "are"+where, ""
		if u.keys {
			detail, several, subject = "its undeclared keys are"+where, "", "the undeclared keys of "
		}
		w := Words{
			Detail: detail, Several: several,
			Note:   phrase("Made the storage version, "+plain.Code(u.storage)+", drop "+subject, ""),
			Advice: phrase("Stop relying on "+subject, ", which the server no longer stores"),
		}
		if u.unstated {
			w.Note = phrase("Made "+subject, " depend on a conversion webhook to be stored in "+plain.Code(u.storage))
		}
		return w
	},
	Help: func(u unstored) string {
		if u.unstated {
			return "To be sure, compare the folder that holds the kustomization too."
		}
		return "Declare it in " + u.storage + " too, or add a conversion webhook."
	},
})

// migration is what must be done before a CRD drops a version that objects may be stored in.
type migration struct {
	crd, from, to string // all empty where none is needed
	certain       bool   // the old side shows that they are
}

func migrationFor(r pair.Resource) migration {
	old := r.OldResource
	if old.CRD == nil || r.Graph.Disposable {
		return migration{}
	}
	m := migration{crd: old.CRD.Name, from: old.Version, certain: slices.Contains(old.CRD.StoredVersions, old.Version)}
	for _, other := range VersionsOf(r.Graph.NewAPI, old) {
		if other.Keywords.Has(schema.Storage) {
			m.to = max(m.to, other.Version)
		}
	}
	// With no storage version the whole CRD is gone. And a cluster knows all that it has stored.
	if m.to == "" || old.CRD.Installed && !m.certain {
		return migration{}
	}
	return m
}

func (m migration) help() string {
	if m.to == "" {
		return ""
	}
	lead := fmt.Sprintf("A cluster that has stored objects in %s refuses this CRD. "+
		"While it has both versions and stores %s, its users must run:\n", m.from, m.to)
	return lead + strings.Join(apiserver.MigrationCommands(m.crd, m.to), "\n")
}

// newerServer is a CEL rule that raises the Kubernetes release which a CRD needs.
type newerServer struct {
	Facts
	needed    int // NN of 1.NN
	supported int // the oldest release, if that is known and took the old CRD
	complaint string
}

var _ = define(Rule[newerServer]{
	ID:     "crd-needs-newer-server",
	Doc:    "A new CEL rule needs a newer Kubernetes than the CRD did. Older servers refuse the CRD.",
	Effect: doubtful,
	Always: true,
	Topic:  Installing,
	Find: on(func(n pair.NewerServer) (newerServer, bool) {
		return newerServer{Facts{New: schema.Quote(n.Rule)}, n.Needed, n.Supported, n.Complaint}, true
	}),
	Except: []Exception[newerServer]{
		where("the oldest supported release, as `--kube-version` names it, is one of them",
			func(n newerServer) bool { return n.supported > 0 }, breaks).
			because("that release is supported"),
	},
	Say: func(n newerServer) Words {
		needed := fmt.Sprintf("Kubernetes 1.%d", n.needed)
		refuser := "an older server"
		if n.supported > 0 {
			refuser = fmt.Sprintf("1.%d", n.supported)
		}
		return Words{
			Detail:  "a CEL rule needs " + needed + ", so " + refuser + " refuses the CRD: " + n.complaint,
			OwnLine: true,
			Note:    phrase("Added a rule to ", " that needs "+needed),
			Advice:  phrase("Upgrade to "+needed+" before you install the CRD of ", ""),
		}
	},
	Help: func(n newerServer) string {
		return fmt.Sprintf("Write the rule without that, or require Kubernetes 1.%[1]d and say so with --kube-version 1.%[1]d.", n.needed)
	},
})
