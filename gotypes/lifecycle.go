package gotypes

import (
	"fmt"

	"github.com/apidelta/apidelta/schema"
)

const lifecycleMarker = "k8s:prerelease-lifecycle-gen:"

// lifecycleStep is the number of releases from introduced to deprecated, and from there to
// removed, where the markers do not say.
const lifecycleStep = 3

// Introduced returns NN of the release 1.NN that is declared to bring the kind, or 0.
func (d *Decl) Introduced() int { return d.release("introduced", 0) }

// release returns the one that a marker names, or else the one that follows from the step before.
func (d *Decl) release(step string, before int) int {
	stated, _ := d.allMarkers().lookup(lifecycleMarker + step)
	if minor := schema.ParseMinor(stated); minor > 0 || before == 0 {
		return minor
	}
	return before + lifecycleStep
}

// DescribeKind gives a kind the scope and the lifecycle that its markers declare.
func (d *Decl) DescribeKind(r *schema.Resource) {
	markers := d.allMarkers()
	if markers.has("genclient:nonNamespaced") {
		r.Keywords.Set(schema.Scope, schema.Quote("Cluster"))
	} else if markers.has("genclient") {
		r.Keywords.Set(schema.Scope, schema.Quote("Namespaced"))
	}
	introduced := d.Introduced()
	if schema.StabilityOf(r.Version) == schema.Stable {
		introduced = 0 // a stable kind does not expire by itself
	}
	deprecated := d.release("deprecated", introduced)
	r.Removal = d.release("removed", deprecated)
	r.Keywords.Set(schema.DeprecatedIn, releaseValue(deprecated))
	r.Keywords.Set(schema.RemovedIn, releaseValue(r.Removal))
	if replacement, ok := markers.lookup(lifecycleMarker + "replacement"); ok {
		r.Keywords.Set(schema.ReplacedBy, schema.Quote(replacement))
	}
}

func releaseValue(minor int) schema.Value {
	if minor == 0 {
		return ""
	}
	return schema.Quote(fmt.Sprintf("1.%d", minor))
}
