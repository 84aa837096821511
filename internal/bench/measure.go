package main

import (
	"bytes"
	"cmp"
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
	work    string
	ours    []string
	against string
	theirs  []string
	faster  bool // the result is how many times faster ours is, not how many times its cost
	target  string
	inputs  []string // the names of the made-up inputs that the commands read
	lack    string   // an input that was not given

	isRefused bool // ours exits 2
}

type table struct {
	title string
	rows  []row
}

func lacksProgram(name string) string {
	_, err := exec.LookPath(name)
	return lacking(name+" on PATH", err == nil)
}

func (b bench) measure(r row) (string, error) {
	if r.lack = cmp.Or(lacksProgram(r.theirs[0]), r.lack); r.lack != "" {
		return fmt.Sprintf("| %s | | | %s | | needs %s | %s |", r.work, r.against, r.lack, r.target), nil
	}
	if err := b.provide(r.inputs); err != nil {
		return "", err
	}
	ours, theirs := &timing{command: r.ours, exits: verdicts}, &timing{command: r.theirs, exits: verdicts}
	if r.isRefused {
		ours.exits = []int{2}
	}
	// The two take turns, so that a busy moment slows both.
	for range b.runs {
		for _, t := range []*timing{ours, theirs} {
			if t.total > b.patience {
				continue
			}
			if err := t.runOnce(); err != nil {
				return "", err
			}
		}
	}
	ratio := float64(ours.median()) / float64(theirs.median())
	result := fmt.Sprintf("%.2f × its time", ratio)
	if r.faster && ratio <= 1 {
		result = fmt.Sprintf("%.1f × faster", 1/ratio)
	}
	return fmt.Sprintf("| %s | %d ms | %d MB | %s | %d ms | %s | %s |", r.work, ours.median().Milliseconds(),
		ours.peakKiB>>10, r.against, theirs.median().Milliseconds(), result, r.target), nil
}

// timing is the runs of one command.
type timing struct {
	command []string
	exits   []int // that it may end with
	times   []time.Duration
	total   time.Duration
	peakKiB int64
}

// verdicts are the exit codes with which apidelta, git and buf say whether they found something.
var verdicts = []int{0, 1, 100}

func (t *timing) runOnce() error {
	var stderr bytes.Buffer
	cmd := exec.Command(t.command[0], t.command[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if !slices.Contains(t.exits, cmd.ProcessState.ExitCode()) {
		return fmt.Errorf("%s: %w: %s", strings.Join(t.command, " "), cmp.Or(err, errors.New("it was not refused")), &stderr)
	}
	t.times = append(t.times, took)
	t.total += took
	// Windows has no such field.
	if peak := reflect.ValueOf(cmd.ProcessState.SysUsage()).Elem().FieldByName("Maxrss"); peak.IsValid() {
		t.peakKiB = max(t.peakKiB, peak.Int())
	}
	return nil
}

func (t *timing) median() time.Duration {
	return slices.Sorted(slices.Values(t.times))[len(t.times)/2]
}

// bareParse only parses the YAML in some folders, which is the least that reading them can cost.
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
