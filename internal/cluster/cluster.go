// Package cluster reads from a live Kubernetes cluster through the user's kubectl, with `get` alone.
package cluster

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
)

// Scheme starts the name of a cluster. The name of a kubectl context may follow it.
const Scheme = "k8s://"

const pageSize = "500"

// Cluster is the cluster of one kubectl context.
type Cluster struct {
	context string // empty for the current one
}

// Named returns the cluster that a source's name stands for, or nil if it stands for something else.
func Named(name string) *Cluster {
	if context, ok := strings.CutPrefix(name, Scheme); ok {
		return &Cluster{context}
	}
	return nil
}

func (c *Cluster) String() string { return Scheme + c.context }

// List hands over a collection such as /apis/apps/v1/deployments a page at a time. A page is a typed list in JSON.
func (c *Cluster) List(path string, each func(page []byte) error) error {
	query := url.Values{"limit": {pageSize}}
	seen := map[string]bool{}
	for {
		page, err := c.get(path + "?" + query.Encode())
		if err != nil {
			return err
		}
		var list struct {
			Kind     string `json:"kind"`
			Metadata struct {
				Continue string `json:"continue"`
			} `json:"metadata"`
		}
		if json.Unmarshal(page, &list) != nil || list.Kind == "" || list.Kind == "Status" {
			return fmt.Errorf("the reply to %s is not a list", path)
		}
		if err := each(page); err != nil || list.Metadata.Continue == "" {
			return err
		}
		if seen[list.Metadata.Continue] {
			return fmt.Errorf("the server repeats a continue token for %s, so the list would never end", path)
		}
		seen[list.Metadata.Continue] = true
		query.Set("continue", list.Metadata.Continue)
	}
}
