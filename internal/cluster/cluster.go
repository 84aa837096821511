// Package cluster reads from a live Kubernetes cluster through the user's kubectl, with `get` alone.
package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Scheme starts the name of a cluster. The name of a kubectl context may follow it.
const Scheme = "k8s://"

const (
	pageSize = "500"
	patience = time.Minute // for one request; a server gives up on its own after as long
)

// ErrNotFound is the error for a path that the server does not have.
var ErrNotFound = errors.New("not found")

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

func (c *Cluster) get(path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	args := []string{"get", "--raw", path}
	if c.context != "" {
		args = append(args, "--context="+c.context)
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "kubectl", args...)
	command.Stderr, command.WaitDelay = &stderr, time.Second
	reply, err := command.Output()
	complaint := strings.TrimSpace(stderr.String())
	complaint = complaint[strings.LastIndexByte(complaint, '\n')+1:] // warnings come first
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the server did not answer within %v", patience)
	case strings.HasPrefix(complaint, "Error from server (NotFound)"):
		return nil, fmt.Errorf("%s: %w", path, ErrNotFound)
	case complaint != "":
		return nil, fmt.Errorf("kubectl: %s", complaint)
	}
	return nil, fmt.Errorf("running kubectl: %w", err)
}

// List hands over a collection such as /apis/apps/v1/deployments a page at a time. A page is a typed list in JSON.
func (c *Cluster) List(path string, each func(page []byte) error) error {
	query := url.Values{"limit": {pageSize}}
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
		query.Set("continue", list.Metadata.Continue)
	}
}
