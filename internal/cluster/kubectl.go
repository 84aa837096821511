package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const patience = time.Minute // for one request; a server gives up on its own after as long

// ErrNotFound is the error for a path that the server does not have.
var ErrNotFound = errors.New("not found")

var (
	untilStopped, stop = context.WithCancel(context.Background())
	running            sync.RWMutex // each kubectl holds it for reading
)

// Stop ends every kubectl, and waits until they are gone. It is for a program that is about to exit.
func Stop() {
	stop()
	running.Lock()
}

func (c *Cluster) get(path string) ([]byte, error) {
	running.RLock()
	defer running.RUnlock()
	ctx, cancel := context.WithTimeout(untilStopped, patience)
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
	service := groupVersionOf(path)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the server did not answer within %v", patience)
	case strings.HasPrefix(complaint, "Error from server (NotFound)"):
		return nil, fmt.Errorf("%s: %w", path, ErrNotFound)
	case strings.HasPrefix(complaint, "Error from server (ServiceUnavailable)") && service.Group != "":
		return nil, Unavailable(service)
	case complaint != "":
		return nil, fmt.Errorf("kubectl: %s", complaint)
	}
	return nil, fmt.Errorf("running kubectl: %w", err)
}
