package helm

import (
	"context"
	"errors"
	"runtime/metrics"
	"slices"
	"strings"
	"sync/atomic"
	"text/template/parse"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// A Go template cannot be interrupted, so each loop and each call is made to count a step.

// Limits on one rendering.
const (
	maxSteps  = 500_000
	maxMemory = 1 << 30
	maxTime   = 15 * time.Second // for what tpl runs, where no steps are counted
)

var errRunaway = errors.New("it runs without end, or takes too much memory")

// run is one rendering of a chart.
type run struct {
	steps  int
	memory uint64 // in use at the start
	begun  atomic.Pointer[string]
	ended  atomic.Bool // for passing a limit
}

func newRun() *run { return &run{memory: memoryInUse()} }

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// template returns the name of the template that is being rendered, or nothing before the first.
func (r *run) template() string {
	if name := r.begun.Load(); name != nil {
		return *name
	}
	return ""
}

func (r *run) render(loaded *chart.Chart, values common.Values, in *cluster) (map[string]string, error) {
	renderer := engine.Engine{CustomTemplateFuncs: map[string]any{
		"apideltaBegin": r.begin, "apideltaStep": r.step, "until": r.until, "untilStep": r.untilStep, "repeat": r.repeat,
		"lookup": in.lookup,
	}}
	var rendered map[string]string
	done := make(chan error, 1)
	go func() {
		var err error
		rendered, err = renderer.RenderWithContext(context.Background(), loaded, values)
		done <- err
	}()
	select {
	case err := <-done:
		if r.ended.Load() {
			return nil, errRunaway
		}
		return rendered, err
	case <-time.After(maxTime):
		r.ended.Store(true)
		return nil, errRunaway
	}
}

// begin is given what a template's file is rendered with. One that another includes is given that one's name.
func (r *run) begin(top any) (string, error) {
	if values, ok := top.(common.Values); ok {
		if name, err := values.PathValue("Template.Name"); err == nil {
			text, _ := name.(string)
			r.begun.Store(&text)
		}
	}
	return r.step()
}

func (r *run) step() (string, error) { return "", r.spend(1) }

func (r *run) spend(steps int) error {
	r.steps += min(max(steps, 0), maxSteps+1)
	if r.steps > maxSteps || memoryInUse() > r.memory+maxMemory {
		r.ended.Store(true)
	}
	if r.ended.Load() {
		return errRunaway
	}
	return nil
}

// These three are Sprig's functions that make much of a small number.

func (r *run) until(count int) ([]int, error) {
	if count < 0 {
		return r.untilStep(0, count, -1)
	}
	return r.untilStep(0, count, 1)
}

func (r *run) untilStep(start, stop, step int) ([]int, error) {
	numbers := []int{}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		if err := r.spend(1); err != nil {
			return nil, err
		}
		numbers = append(numbers, i)
	}
	return numbers, nil
}

func (r *run) repeat(count int, text string) (string, error) {
	if err := r.spend(min(count, maxMemory) * len(text) / 64); err != nil {
		return "", err
	}
	return strings.Repeat(text, count), nil
}

// withSteps returns a template that counts its steps, and gives the same text.
func withSteps(text string) string {
	tree, defined := parseTemplate(text)
	if tree == nil {
		return text
	}
	var starts []int
	for _, body := range defined {
		if body != tree {
			starts = append(starts, int(body.Root.Pos))
		}
		for _, branch := range appendBranches(nil, body.Root) {
			if branch.NodeType == parse.NodeRange {
				starts = append(starts, int(branch.List.Pos))
			}
		}
	}
	slices.Sort(starts)
	var counted strings.Builder
	counted.WriteString("{{apideltaBegin $}}")
	done := 0
	for _, start := range starts {
		// The parser has passed only the space that the actions on either side trim.
		counted.WriteString(text[done:start] + "{{- apideltaStep}}")
		done = start
	}
	return counted.String() + text[done:]
}
