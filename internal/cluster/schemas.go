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

// Schemas returns a cluster's APIs as files: each CRD, and the OpenAPI of all else that it serves.
func (c *Cluster) Schemas() (map[string][]byte, error) {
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
	if err != nil {
		return nil, err
	}
	swagger, err := c.get("/openapi/v2")
	if err != nil {
		return nil, err
	}
	if files["openapi.json"], err = without(swagger, custom); err != nil {
		return nil, fmt.Errorf("reading its OpenAPI: %w", err)
	}
	return files, nil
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

// without takes the kinds of CRDs out of a server's OpenAPI, which says less of them than the CRDs do.
func without(swagger []byte, custom map[groupVersion]bool) ([]byte, error) {
	var doc, paths, definitions members
	if err := json.Unmarshal(swagger, &doc); err != nil {
		return nil, err
	}
	err := cmp.Or(json.Unmarshal(doc["paths"], &paths), json.Unmarshal(doc["definitions"], &definitions))
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(paths, func(path string, _ jsontext.Value) bool {
		steps := strings.Split(path, "/")
		return len(steps) > 3 && steps[1] == "apis" && custom[groupVersion{steps[2], steps[3]}]
	})
	maps.DeleteFunc(definitions, func(_ string, text jsontext.Value) bool {
		var t struct {
			Kinds []groupVersion `json:"x-kubernetes-group-version-kind"`
		}
		isBuiltIn := func(gv groupVersion) bool { return !custom[gv] }
		return json.Unmarshal(text, &t) == nil && len(t.Kinds) > 0 && !slices.ContainsFunc(t.Kinds, isBuiltIn)
	})
	doc["paths"], doc["definitions"] = textOf(paths), textOf(definitions)
	return textOf(doc), nil
}
