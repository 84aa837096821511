// Package helm renders a chart with the user's helm.
package helm

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrMissing is the error where there is no helm to run.
var ErrMissing = errors.New("helm is not on the PATH")

// Render runs `helm template` with a chart's defaults, which asks neither a cluster nor a repository.
// Both the chart and the result are text by path in the chart. A template that gives nothing is left out.
func Render(chart map[string]string) (map[string]string, error) {
	dir, err := os.MkdirTemp("", "apidelta-chart-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the result stands either way
	for name, text := range chart {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	var stderr bytes.Buffer
	cmd := exec.Command("helm", "template", dir)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, ErrMissing
	} else if err != nil {
		return nil, complaint(stderr.String(), err)
	}
	return bySource(string(out)), nil
}

// complaint returns helm's own error, without its warnings and its advice to use --debug.
func complaint(stderr string, exit error) error {
	_, cause, found := strings.Cut(stderr, "Error: ")
	if !found {
		return fmt.Errorf("helm template: %w", exit)
	}
	cause, _, _ = strings.Cut(cause, "Use --debug")
	return fmt.Errorf("helm template: %s", strings.Join(strings.Fields(cause), " "))
}

// bySource sorts helm's output by template. It heads each manifest with "# Source: CHART/PATH".
func bySource(out string) map[string]string {
	rendered := map[string]string{}
	for _, manifest := range strings.Split("\n"+out, "\n---\n# Source: ")[1:] {
		source, text, _ := strings.Cut(manifest, "\n")
		_, name, _ := strings.Cut(source, "/")
		if rendered[name] != "" {
			rendered[name] += "---\n"
		}
		rendered[name] += text + "\n"
	}
	return rendered
}
