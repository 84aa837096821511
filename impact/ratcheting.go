package impact

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/apidelta/apidelta/internal/apiserver"
)

// refusal is the field and the cause of a finding, which many objects may share.
type refusal struct{ field, cause string }

// ratchetingSpares reports whether a stored copy of an object can be updated although it has an error.
// That depends on where the schema makes the demand, so one object answers for all with the same refusal,
// unless a rule can look at the stored value too.
func (c *change) ratchetingSpares(object map[string]any, err apiserver.Error, shared refusal) bool {
	try := func() (bool, error) {
		remaining := c.after.Update(relabelled(object), object, apiserver.Ratcheted).Errors
		return !slices.ContainsFunc(remaining, sameFault(err)), nil
	}
	if err.Check == apiserver.Rule && c.hasOptionalOldSelf {
		spared, _ := try()
		return spared
	}
	spared, _ := c.spared.Do(shared, try)
	return spared
}

// relabelled returns the least update of an object. Ratcheting spares nothing that is said of the object as a whole.
func relabelled(object map[string]any) map[string]any {
	updated := (&unstructured.Unstructured{Object: object}).DeepCopy()
	updated.SetLabels(map[string]string{"apidelta": "updated"})
	return updated.Object
}
