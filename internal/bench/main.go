// Command bench times apidelta beside its peers, which it takes from PATH, and prints the
// tables of docs/performance.md. Every figure is a ratio of whole processes in one run.
package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// inputs are the places that the measurements read.
type inputs struct {
	shared, clone, scratch, only string
	rest                         []string
}

func main() {
	var in inputs
	pflag.StringVar(&in.shared, "shared", "../shared", "the `DIR` with Kubernetes releases and CRDs")
	pflag.StringVar(&in.clone, "clone", "", "a clone of kubernetes/api in `DIR`, for Go sources and the git rows")
	pflag.StringSliceVar(&in.rest, "rest", nil, "`OLD,NEW`: two versions of a large REST specification in YAML")
	pflag.StringVar(&in.only, "only", "", "measure only the rows whose work holds this `TEXT`")
	runs := pflag.Int("runs", 11, "how often each command runs; the median counts")
	pflag.Parse()
	if err := run(in, *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(in inputs, runs int) (err error) {
	if len(os.Getenv(bareParseVariable)) > 0 {
		return bareParse(filepath.SplitList(os.Getenv(bareParseVariable)))
	}
	if in.scratch = os.Getenv(generateVariable); in.scratch != "" {
		return in.generate()
	}
	if _, err := os.Stat(filepath.Join(in.shared, "kubernetes")); err != nil {
		fmt.Printf("Skipped: no Kubernetes releases under %s; name them with --shared.\n", in.shared)
		return nil
	}
	if in.scratch, err = os.MkdirTemp("", "apidelta-bench"); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(in.scratch)) }()
	if err := in.prepare(); err != nil {
		return err
	}
	for _, t := range in.tables() {
		fmt.Printf("\n### %s\n\n| Work | apidelta | Memory | Beside | Its time | Result | Target |\n|---|--:|--:|---|--:|--:|---|\n", t.title)
		for _, r := range t.rows {
			if !strings.Contains(r.work, in.only) {
				continue
			}
			line, err := r.measure(runs)
			if err != nil {
				return fmt.Errorf("%s: %w", r.work, err)
			}
			fmt.Println(line)
		}
	}
	return nil
}

func (in inputs) path(parts ...string) string {
	return filepath.Join(append([]string{in.scratch}, parts...)...)
}

func shell(args ...string) error {
	if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, out)
	}
	return nil
}

func (in inputs) prepare() error {
	if err := shell("go", "build", "-o", in.path("apidelta"), "./cmd/apidelta"); err != nil {
		return err
	}
	for _, release := range []string{"v1.27", "v1.28", "v1.29", "v1.30", "v1.33", "v1.34"} {
		err := os.CopyFS(in.path(release), os.DirFS(filepath.Join(in.shared, "kubernetes", release)))
		if in.clone != "" {
			err = cmp.Or(err, shell(filepath.Join(in.shared, "kubernetes", "with-go-sources"), release, in.clone, in.path(release)))
		}
		if err := cmp.Or(err, shell("tar", "-czf", in.path(release+".tar.gz"), "-C", in.scratch, release)); err != nil {
			return err
		}
	}
	// A child's peak memory starts at its parent's, so this process must stay small.
	return shell("env", generateVariable+"="+in.scratch, os.Args[0])
}

// generateVariable makes this program only write the made-up inputs into a folder.
const generateVariable = "APIDELTA_BENCH_GENERATE"
