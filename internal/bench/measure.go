package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/internal/parallel"
)

// row sets one command beside another.
type row struct {
	work         string
	ours         []string
	beside       string
	theirs       []string
	env          string // for theirs
	faster       bool   // the result is how many times faster ours is, not how many times its cost
	target, lack string // lack names an input that was not given
}

type table struct {
	title string
	rows  []row
}

func (r row) measure(runs int) (string, error) {
	if _, err := exec.LookPath(r.theirs[0]); err != nil {
		r.lack = r.theirs[0] + " on PATH"
	}
	if r.lack != "" {
		return fmt.Sprintf("| %s | | | %s | | needs %s | %s |", r.work, r.beside, r.lack, r.target), nil
	}
	var ours, theirs []time.Duration
	var memory int64
	// The two take turns, so that a busy moment slows both.
	for i := range runs {
		took, used, err := timed(r.ours, "", 1)
		if err != nil {
			return "", err
		}
		ours, memory = append(ours, took), max(memory, used)
		if i < 3 || theirs[0] < 2*time.Second {
			if took, _, err = timed(r.theirs, r.env, 100); err != nil {
				return "", err
			}
			theirs = append(theirs, took)
		}
	}
	a, b := median(ours), median(theirs)
	result := fmt.Sprintf("%.2f × its time", float64(a)/float64(b))
	if r.faster {
		result = fmt.Sprintf("%.1f × faster", float64(b)/float64(a))
	}
	return fmt.Sprintf("| %s | %d ms | %d MB | %s | %d ms | %s | %s |", r.work, a.Milliseconds(), memory>>10, r.beside, b.Milliseconds(), result, r.target), nil
}

// timed runs a command, and returns its wall time and its peak memory in KiB. An exit code of 1
// or the given one is a verdict.
func timed(args []string, env string, verdict int) (time.Duration, int64, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr, cmd.Env = &stderr, append(os.Environ(), env)
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if err != nil && (cmd.ProcessState == nil || !slices.Contains([]int{1, verdict}, cmd.ProcessState.ExitCode())) {
		return 0, 0, fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	// Windows has no such field.
	if peak := reflect.ValueOf(cmd.ProcessState.SysUsage()).Elem().FieldByName("Maxrss"); peak.IsValid() {
		return took, peak.Int(), nil
	}
	return took, 0, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// bareParseVariable makes this program only parse the YAML in some folders, as a peer to be timed.
const bareParseVariable = "APIDELTA_BENCH_PARSE"

func bareParse(dirs []string) error {
	var names []string
	for _, dir := range dirs {
		more, _ := filepath.Glob(filepath.Join(dir, "*.yaml")) // the pattern is sound
		names = append(names, more...)
	}
	_, err := parallel.Map(names, func(name string) (yaml.Node, error) {
		var doc yaml.Node
		data, err := os.ReadFile(name)
		for decoder := yaml.NewDecoder(bytes.NewReader(data)); err == nil; {
			err = decoder.Decode(&doc)
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return yaml.Node{}, err
	})
	return err
}
