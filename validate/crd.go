package validate

import (
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// definitions returns each CRD of an API once.
func definitions(api *schema.API) map[*schema.CRD]bool {
	found := map[*schema.CRD]bool{}
	for _, resource := range api.Resources {
		if resource.CRD != nil {
			found[resource.CRD] = true
		}
	}
	return found
}

// definition reports why a server would not install a CRD.
func (c *checker) definition(api *schema.API, crd *schema.CRD) {
	for _, refusal := range apiserver.Refusals(crd) {
		where, pos := crd.Name, crd.Pos
		for _, resource := range api.Resources {
			if resource.CRD == crd && resource.Version == refusal.Version {
				where = resource.Version + " " + resource.Kind + refusal.Place.String()
				pos = refusal.Place.In(api.Types[resource.Type]).Pos
			}
		}
		c.report(InvalidCRD, pos, "%s: %s", where, refusal)
	}
}
