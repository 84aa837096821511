// Command apidelta compares two versions of an API's generated schemas.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	_ "github.com/apidelta/apidelta/cmd/apidelta/internal/collector" // for its init
	"github.com/apidelta/apidelta/cmd/apidelta/internal/settings"
	"github.com/apidelta/apidelta/internal/cluster"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/save"
	"github.com/apidelta/apidelta/load"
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
	log.SetOutput(io.Discard) // Helm remarks there on values that no schema depends on
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := &app{stdin: stdin, stdout: stdout, stderr: stderr, repo: git.Open("")}
	defer app.repo.Close()
	defer app.endOnInterrupt()()
	root := app.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	switch err := root.Execute(); {
	case err == nil:
		return exitOK
	case errors.Is(err, errVerdict):
		return exitVerdict
	default:
		app.interrupted.Lock() // an error that the interrupt caused is not worth telling
		app.sayError(err)
		return exitFailure
	}
}

// endOnInterrupt ends git, kubectl and the program on Ctrl-C, until the function that it returns is called.
func (a *app) endOnInterrupt() (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as nohup has it
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		if received, ok := (<-signals).(syscall.Signal); ok {
			a.interrupted.Lock()
			save.Busy.Lock()
			a.repo.Close()
			cluster.Stop()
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

func (a *app) sayError(err error) {
	unread, ok := errors.AsType[*load.UnreadError](err)
	if !ok {
		a.say("apidelta: %v", err)
		return
	}
	for _, fault := range unread.Faults {
		a.say("apidelta: %v", fault)
	}
	if len(unread.Globs) == 0 {
		return
	}
	a.say("To leave out what is no part of the API, add this to %s:", settings.Name)
	a.say("exclude:")
	for _, glob := range unread.Globs {
		a.say("  - %q", glob)
	}
}

func toolVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "0.0.0-dev")
	}
	return cmp.Or(version, "0.0.0-dev")
}
