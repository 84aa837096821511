// Command apidelta compares two versions of an API's generated schemas.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/save"
	"github.com/apidelta/apidelta/internal/suggest"
)

// Exit codes.
const (
	exitOK      = 0
	exitVerdict = 1 // check or validate found what it looks for
	exitFailure = 2 // the tool could not do its job
)

// errVerdict ends a command whose output already says what is wrong.
var errVerdict = errors.New("verdict")

// version is set by the release build.
var version string

func main() {
	postponeCollection()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// postponeCollection lets the heap reach a release's size before the collector first runs.
// Starting from nothing, it would run a dozen times on the way there.
func postponeCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(80<<20)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := &app{stdin: stdin, stdout: stdout, stderr: stderr, repo: git.Open("")}
	defer app.repo.Close()
	defer app.endOnInterrupt()()
	switch err := app.dispatch(args); {
	case err == nil:
		return exitOK
	case errors.Is(err, errVerdict):
		return exitVerdict
	default:
		app.interrupted.Lock() // an error that the interrupt caused is not worth telling
		app.say("apidelta: %v", err)
		return exitFailure
	}
}

// endOnInterrupt ends git and the program on Ctrl-C, until the function that it returns is called.
func (a *app) endOnInterrupt() (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if received, ok := (<-signals).(syscall.Signal); ok {
			a.interrupted.Lock()
			save.Busy.Lock()
			a.repo.Close()
			os.Exit(128 + int(received))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// say prints a line to standard error.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, plain.Line(fmt.Sprintf(format, args...))) // there is nowhere left to report a failure
}

func (a *app) dispatch(args []string) error {
	top := newFlagSet("apidelta")
	top.SetInterspersed(false)
	showVersion := top.Bool("version", false, "print the version")
	a.commonFlags(top)
	if err := top.Parse(args); err != nil {
		return fmt.Errorf("%w; see apidelta --help", err)
	}
	args = top.Args()
	switch {
	case *showVersion || slices.Equal(args, []string{"version"}):
		return a.print("apidelta " + toolVersion() + "\n")
	case a.help && len(args) == 0 || slices.Equal(args, []string{"help"}):
		return a.print(overview())
	case len(args) == 0:
		_, _ = io.WriteString(a.stderr, overview()) // the error below is what matters
		return errors.New("name a command")
	case args[0] == "help":
		args, a.help = args[1:], true
	}
	i := slices.Index(commandNames(), args[0])
	if i < 0 {
		return errors.New(suggest.Unknown("command", args[0], commandNames()))
	}
	c := commands()[i]
	flags, action := c.flagSet(a)
	if err := flags.Parse(args[1:]); err != nil {
		return flagError(err, c, flags)
	}
	if a.help {
		return a.print(c.helpText(flags))
	}
	if a.dir != "" {
		if err := os.Chdir(a.dir); err != nil {
			return fmt.Errorf("-C: %w", err)
		}
	}
	return action(flags.Args())
}

func flagError(err error, c command, flags *pflag.FlagSet) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		hint = suggest.Hint("--"+unknown.GetSpecifiedName(), names)
	}
	return fmt.Errorf("%w%s", err, cmp.Or(hint, "; see apidelta "+c.name+" --help"))
}

func toolVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "0.0.0-dev")
	}
	return cmp.Or(version, "0.0.0-dev")
}
