// Command bench times apidelta beside its peers, which it takes from PATH, and prints the
// tables of docs/performance.md. Every figure is a ratio of whole processes in one run.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// bench is what the flags say.
type bench struct {
	shared, releases, clone, scratch string
	rest, documents                  []string
	only                             string
	runs                             int
	patience                         time.Duration
}

func main() {
	var b bench
	pflag.StringVar(&b.shared, "shared", "../shared", "the `DIR` with Kubernetes releases and CRDs")
	pflag.StringVar(&b.releases, "releases", "", "take the releases, folders named v1.NN, from `DIR` instead")
	pflag.StringVar(&b.clone, "clone", "", "a clone of kubernetes/api in `DIR`, for Go sources and the git rows")
	pflag.StringArrayVar(&b.rest, "rest", nil, "`OLD,NEW`: two versions of a large REST document; may be repeated")
	pflag.StringSliceVar(&b.documents, "documents", nil, "`OLD,NEW,FILE`: two folders of REST documents, and the one that differs")
	pflag.StringVar(&b.scratch, "keep", "", "keep the made-up inputs in `DIR`, and use those that are there")
	pflag.StringVar(&b.only, "only", "", "measure only the rows whose work matches this `REGEXP`")
	pflag.IntVar(&b.runs, "runs", 11, "how often each command runs; the median counts")
	pflag.DurationVar(&b.patience, "patience", 10*time.Second, "repeat no command that has taken this long in all")
	input := pflag.String("write", "", "only write the made-up input of this `NAME` into the folder of --keep")
	parse := pflag.StringSlice("parse", nil, "only parse the YAML in these `DIRS`, as a peer to be timed")
	pflag.Parse()
	b.releases = cmp.Or(b.releases, filepath.Join(b.shared, "kubernetes"))

	var err error
	switch {
	case *parse != nil:
		err = bareParse(*parse)
	case *input != "":
		err = b.writeInput(*input)
	default:
		err = b.run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func (b bench) run() (err error) {
	only, err := regexp.Compile(b.only)
	if err != nil {
		return err
	}
	if b.runs < 1 {
		return errors.New("--runs must be at least 1")
	}
	if b.scratch == "" {
		if b.scratch, err = os.MkdirTemp("", "apidelta-bench"); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, os.RemoveAll(b.scratch)) }()
	}
	if err := shell("go", "build", "-o", b.path("apidelta"), "./cmd/apidelta"); err != nil {
		return err
	}
	for _, t := range b.tables() {
		t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return !only.MatchString(r.work) })
		if err := b.print(t); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) print(t table) error {
	if len(t.rows) == 0 {
		return nil
	}
	fmt.Printf("\n### %s\n\n", t.title)
	fmt.Println("| Work | apidelta | Memory | Against | Its time | Result | Target |")
	fmt.Println("|---|--:|--:|---|--:|--:|---|")
	for _, r := range t.rows {
		line, err := b.measure(r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		fmt.Println(line)
	}
	return nil
}

func (b bench) path(parts ...string) string {
	return filepath.Join(append([]string{b.scratch}, parts...)...)
}

func shell(args ...string) error {
	if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, out)
	}
	return nil
}
