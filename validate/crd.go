package validate

import (
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// definitions returns each CRD of an API, with the versions that it declares.
func definitions(api *schema.API) map[*schema.CRD][]*schema.Resource {
	found := map[*schema.CRD][]*schema.Resource{}
	for _, resource := range api.Resources {
		if resource.CRD != nil {
			found[resource.CRD] = append(found[resource.CRD], resource)
		}
	}
	return found
}

// definition reports why a server would not install a CRD.
func (c *checker) definition(api *schema.API, crd *schema.CRD, versions []*schema.Resource) {
	for _, refusal := range apiserver.Refusals(crd) {
		where, pos := crd.Name, crd.Pos
		for _, resource := range versions {
			if resource.Version == refusal.Version {
				where = resource.Version + " " + schema.JoinPath(resource.Kind, refusal.Path.String())
				pos = refusal.Path.In(api.Types[resource.Type]).Pos
			}
		}
		c.report(InvalidCRD, pos, "%s: %s", where, refusal)
	}
}
