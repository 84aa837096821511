package campaign

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	onlyFormat = flag.String("format", "", "crd, rest or proto; all of them if empty")
	seed       = flag.Uint64("seed", 1, "the seed of the campaign")
	firstPair  = flag.Int("first", 0, "the number of the first pair")
	pairCount  = flag.Int("pairs", 160, "how many pairs to try in each format")
	poolSize   = flag.Int("values", 100, "how many values to draw for a schema; each edit gets half as many more")
	allBreaks  = flag.Bool("breaks", false, "also look for a break where the report has one, to count them")
	outDir     = flag.String("out", "", "a folder for the pairs that fail or are undecided, as txtar files")
	mostKept   = flag.Int("keep", 2, "how many of those to shrink and write for each kind of edit")
)

// Undecided pairs may be this share of a run, if it is long enough for a share to mean something.
const (
	mostUndecided = 0.02
	longRun       = 1000
)

func TestCampaign(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))         // little stays alive, so the default collects all the time
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(4 << 30)) // compiled rules do, and add up in a long run
	formats := slices.DeleteFunc([]*format{&crdFormat, &restFormat, &protoFormat}, func(f *format) bool {
		return *onlyFormat != "" && *onlyFormat != f.name
	})
	if len(formats) == 0 {
		t.Fatalf("there is no format %q", *onlyFormat)
	}
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) {
			c := campaign{t: t, series: series{format: f, seed: *seed}, kinds: map[outcome]map[string]int{}}
			for n := range *pairCount {
				c.try(*firstPair + n)
			}
			c.sumUp()
		})
	}
}

// An outcome is what can be wrong with the report on a pair.
type outcome string

const (
	falsePass      outcome = "false-pass"
	undecided      outcome = "undecided" // and the pool has no break
	undecidedBreak outcome = "undecided-break"
	failed         outcome = "error"
)

// A campaign tries the pairs of one format, and counts.
type campaign struct {
	t *testing.T
	series

	passed, broken int
	kinds          map[outcome]map[string]int // how often each kind of edit had each outcome
}

func (c *campaign) try(n int) {
	defer func() {
		if cause := recover(); cause != nil {
			c.t.Errorf("pair %d: panic: %v\n%s", n, cause, debug.Stack())
		}
	}()
	p := c.pair(n)
	said := p.ask()
	if said.err != nil {
		c.record(n, failed, p, func(p pair) bool { return p.ask().err != nil }, func(p pair) string { return p.ask().err.Error() })
		return
	}
	if said.passes {
		c.passed++
	} else if said.undecided == "" && !*allBreaks {
		return
	}
	witness, found := p.findBreak(newDice(c.seed, forValues, n))
	if found {
		c.broken++
	}
	if said.undecided != "" {
		o := undecided
		if found {
			o = undecidedBreak
		}
		holds := func(p pair) bool { return (!found || p.breaks(witness) != nil) && p.ask().undecided == said.undecided }
		c.record(n, o, p, holds, func(p pair) string { return said.undecided + ". " + p.explain(witness) })
	}
	if found && said.passes {
		holds := func(p pair) bool { return p.breaks(witness) != nil && p.ask().passes }
		c.record(n, falsePass, p, holds, func(p pair) string { return p.explain(witness) })
	}
}

// record counts a pair under the edits that its outcome needs, and shows the first few of that kind.
func (c *campaign) record(n int, o outcome, p pair, holds func(pair) bool, why func(pair) string) {
	p = p.fewestEdits(holds)
	kind := p.kind()
	if c.kinds[o] == nil {
		c.kinds[o] = map[string]int{}
	}
	if c.kinds[o][kind]++; c.kinds[o][kind] > *mostKept {
		return
	}
	tell := func(p pair) string { return kind + ": " + strings.Join(strings.Fields(why(p)), " ") }
	if o == falsePass || o == failed {
		c.t.Errorf("%s with -format %s -seed %d -first %d -pairs 1: %s", o, c.format.name, c.seed, n, tell(p))
	}
	if *outDir != "" {
		p = p.shrink(holds)
		c.write(fmt.Sprintf("%s/%s-%d-%d.txtar", o, c.format.name, c.seed, n), o, p, tell(p))
	}
}

func (c *campaign) write(name string, o outcome, p pair, why string) {
	verdict := "breaking"
	if o == undecided || o == failed {
		verdict = "unknown"
	}
	text := txtar.Format(&txtar.Archive{
		Comment: fmt.Appendf(nil, "verdict: %s\nmentions: -\nwhy: %s\n", verdict, why),
		Files:   []txtar.File{{Name: "old/" + c.format.file, Data: p.old().text}, {Name: "new/" + c.format.file, Data: p.new().text}},
	})
	path := filepath.Join(*outDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o644); err != nil {
		c.t.Fatal(err)
	}
}

func (c *campaign) sumUp() {
	totals := map[outcome]int{}
	for _, o := range []outcome{undecided, undecidedBreak, failed, falsePass} {
		counts := c.kinds[o]
		var lines []string
		for _, kind := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
			totals[o] += counts[kind]
			lines = append(lines, fmt.Sprintf("%6d  %s", counts[kind], kind))
		}
		if len(lines) > 0 {
			c.t.Logf("%s, by the commonest kinds of edit:\n%s", o, strings.Join(lines[:min(len(lines), 25)], "\n"))
		}
	}
	allUndecided := totals[undecided] + totals[undecidedBreak]
	share := float64(allUndecided) / float64(*pairCount)
	c.t.Logf("%d pairs of seed %d: %d pass, %d of them falsely; %d undecided (%.1f%%), %d of them with a confirmed break; %d errors",
		*pairCount, c.seed, c.passed, totals[falsePass], allUndecided, 100*share, totals[undecidedBreak], totals[failed])
	if *allBreaks {
		c.t.Logf("%d pairs have a confirmed break", c.broken)
	}
	if totals[falsePass]+totals[failed] > 0 {
		c.t.Fail()
	}
	if *pairCount >= longRun && share > mostUndecided {
		c.t.Errorf("over %.0f%% of the pairs are undecided", 100*mostUndecided)
	}
}
