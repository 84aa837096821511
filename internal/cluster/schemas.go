package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Server is what a cluster tells of itself, beyond its schemas.
type Server struct {
	Version     string // as in v1.30.3 or 1.34
	Unavailable []Unavailable
}

// Schemas returns a cluster's APIs as files: each CRD, and the OpenAPI of all else that it serves.
func (c *Cluster) Schemas() (map[string][]byte, Server, error) {
	files, custom, err := c.definitions()
	if err != nil {
		return nil, Server{}, err
	}
	reply, err := c.get("/openapi/v2")
	if err != nil {
		return nil, Server{}, err
	}
	doc, err := readSwagger(reply)
	if err != nil {
		return nil, Server{}, fmt.Errorf("reading its OpenAPI: %w", err)
	}
	files["openapi.json"] = doc.without(custom)
	published := maps.Clone(custom)
	for path := range doc.paths {
		published[groupVersionOf(path)] = true
	}
	return files, Server{doc.version(), c.unavailable(published)}, nil
}

// definitions returns a file for each CRD, and the versions that they declare.
func (c *Cluster) definitions() (map[string][]byte, map[groupVersion]bool, error) {
	files := map[string][]byte{}
	custom := map[groupVersion]bool{}
	err := c.List("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", func(page []byte) error {
		var list struct {
			Items []members `json:"items"`
		}
		var named struct {
			Items []definition `json:"items"`
		}
		if err := cmp.Or(json.Unmarshal(page, &list), json.Unmarshal(page, &named)); err != nil {
			return fmt.Errorf("reading its CRDs: %w", err)
		}
		for i, crd := range named.Items {
			for _, version := range crd.Spec.Versions {
				custom[groupVersion{crd.Spec.Group, version.Name}] = true
			}
			// The items of a list leave these to the list.
			list.Items[i]["apiVersion"] = jsontext.Value(`"apiextensions.k8s.io/v1"`)
			list.Items[i]["kind"] = jsontext.Value(`"CustomResourceDefinition"`)
			files["crds/"+crd.Metadata.Name+".json"] = textOf(list.Items[i])
		}
		return nil
	})
	return files, custom, err
}

type members = map[string]jsontext.Value

func textOf(object members) jsontext.Value {
	text, _ := json.Marshal(object, json.Deterministic(true)) // its members were read as JSON
	return text
}

// definition is what is read here of a CRD.
type definition struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Group    string `json:"group"`
		Versions []struct {
			Name string `json:"name"`
		} `json:"versions"`
	} `json:"spec"`
}

type groupVersion struct {
	Group   string `json:"group"`
	Version string `json:"version"`
}

// groupVersionOf reads a path such as /apis/apps/v1/deployments. It returns the zero value for any other.
func groupVersionOf(path string) groupVersion {
	if steps := strings.Split(path, "/"); len(steps) > 3 && steps[1] == "apis" {
		return groupVersion{steps[2], steps[3]}
	}
	return groupVersion{}
}

// swagger is a server's OpenAPI, whose parts are still text.
type swagger struct{ top, paths, definitions members }

func readSwagger(text []byte) (doc swagger, err error) {
	if err := json.Unmarshal(text, &doc.top); err != nil {
		return doc, err
	}
	err = cmp.Or(json.Unmarshal(doc.top["paths"], &doc.paths), json.Unmarshal(doc.top["definitions"], &doc.definitions))
	return doc, err
}

func (doc swagger) version() string {
	var info struct {
		Version string `json:"version"`
	}
	_ = json.Unmarshal(doc.top["info"], &info) // the version is then unknown
	return info.Version
}

// without takes the kinds of CRDs out of the document, which says less of them than the CRDs do.
func (doc swagger) without(custom map[groupVersion]bool) []byte {
	maps.DeleteFunc(doc.paths, func(path string, _ jsontext.Value) bool { return custom[groupVersionOf(path)] })
	maps.DeleteFunc(doc.definitions, func(_ string, text jsontext.Value) bool {
		var t struct {
			Kinds []groupVersion `json:"x-kubernetes-group-version-kind"`
		}
		isBuiltIn := func(gv groupVersion) bool { return !custom[gv] }
		return json.Unmarshal(text, &t) == nil && len(t.Kinds) > 0 && !slices.ContainsFunc(t.Kinds, isBuiltIn)
	})
	doc.top["paths"], doc.top["definitions"] = textOf(doc.paths), textOf(doc.definitions)
	return textOf(doc.top)
}
