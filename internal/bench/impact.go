package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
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

// manifestCounts are the sizes of the made-up inputs of impact.
var manifestCounts = []int{10_000, 100_000}

func (in inputs) manifests(count int) string { return in.path(fmt.Sprint("manifests-", count)) }

func (in inputs) generateManifests() error {
	for _, count := range manifestCounts {
		if err := os.MkdirAll(in.manifests(count), 0o777); err != nil {
			return err
		}
		file, err := os.Create(filepath.Join(in.manifests(count), "routes.yaml"))
		if err != nil {
			return err
		}
		w := bufio.NewWriter(file)
		for i := range count {
			_, _ = fmt.Fprintf(w, route, i, i%100) // Flush returns the error
		}
		if err := cmp.Or(w.Flush(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (in inputs) impactRows() []row {
	release := func(tag string) string { return filepath.Join(in.shared, "crds/gateway-api", tag, "experimental") }
	old, new := release("v1.2.0"), release("v1.3.0")
	few, many := in.manifests(manifestCounts[0]), in.manifests(manifestCounts[1])
	impact := in.apidelta("impact", old, new, few)
	self, _ := os.Executable() // without it, the row says that it cannot run
	return []row{
		{
			work: "impact of 10,000 HTTPRoutes", ours: impact, beside: "a bare YAML parse", theirs: []string{self},
			env: bareParseVariable + "=" + few, target: "2, plus the diff",
		},
		{work: "impact's CRDs, in a diff", ours: in.diff([]string{old, new}), beside: "impact", theirs: impact},
		{
			work: "impact of 100,000 HTTPRoutes", ours: in.apidelta("impact", old, new, many),
			beside: "a tenth of them", theirs: impact, target: "10, in the same memory",
		},
	}
}
