package main

import (
	"cmp"
	"fmt"
	"path/filepath"
)

// route is an ordinary manifest of Gateway API.
const route = `---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: route-%[1]d
  namespace: team-%[2]d
  labels:
    app.kubernetes.io/name: service-%[1]d
spec:
  parentRefs:
  - name: edge
    namespace: gateways
  hostnames:
  - service-%[1]d.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /v%[2]d
    backendRefs:
    - name: service-%[1]d
      port: 8080
`

func writeManifests(dir string) error {
	routes := func(count int) string {
		return each(count, "", func(i int) string { return fmt.Sprintf(route, i, i%100) })
	}
	return cmp.Or(
		write(filepath.Join(dir, "few/routes.yaml"), routes(10_000)),
		write(filepath.Join(dir, "many/routes.yaml"), routes(100_000)))
}

func (b bench) impactRows() []row {
	crds := b.sharedPair("crds/gateway-api", "v1.2.0/experimental", "v1.3.0/experimental")
	few, many := b.path("manifests/few"), b.path("manifests/many")
	impact := b.apidelta("impact", crds[0], crds[1], few)
	return needing([]string{"manifests"}, b.lacksShared(), []row{
		{
			work: "impact of 10,000 HTTPRoutes", ours: impact,
			against: "a bare YAML parse", theirs: bareParseOf([]string{few}), target: "2, plus the diff",
		},
		{work: "impact's CRDs, in a diff", ours: b.on(crds, "diff"), against: "impact", theirs: impact},
		{
			work: "impact of 100,000 HTTPRoutes", ours: b.apidelta("impact", crds[0], crds[1], many),
			against: "a tenth of them", theirs: impact, target: "10, in the same memory",
		},
	})
}
