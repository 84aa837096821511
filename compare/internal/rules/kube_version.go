package rules

import (
	"fmt"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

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
