package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/apidelta/apidelta/internal/save"
	"github.com/apidelta/apidelta/internal/suggest"
)

// standardOutput is how --output names it.
const standardOutput = "-"

// destination is one result, and where it goes.
type destination struct{ format, file string }

// outputs is the flag --output.
type outputs struct {
	main  string        // the file for the result in --format; empty where none was named
	extra []destination // each FORMAT=FILE
}

func (o *outputs) String() string { return o.main }
func (o *outputs) Type() string   { return "file" }

func (o *outputs) Set(value string) error {
	format, file, hasFormat := strings.Cut(value, "=")
	isWord := format != "" && strings.Trim(format, "abcdefghijklmnopqrstuvwxyz") == ""
	switch {
	case hasFormat && isWord && file == "":
		return errors.New("FORMAT= needs a file after it")
	case hasFormat && isWord:
		o.extra = append(o.extra, destination{format, file})
	case o.main != "":
		return errors.New("it was already given; write FORMAT=FILE for each further report")
	default:
		o.main = value
	}
	return nil
}

// destinations lists the results to write. FORMAT=- takes standard output from the result in --format.
func (o *outputs) destinations(format *choice) []destination {
	takesStandardOutput := slices.ContainsFunc(o.extra, func(d destination) bool { return d.file == standardOutput })
	if takesStandardOutput && o.main == "" && !format.isSet {
		return o.extra
	}
	return append(slices.Clone(o.extra), destination{format.value, cmp.Or(o.main, standardOutput)})
}

// severalFormats marks the commands that can write more than one result.
const severalFormats = "severalFormats"

// formatFlag adds --format to a command that prints with printEach.
func formatFlag(command *cobra.Command, usage string, formats ...string) *choice {
	command.Annotations = map[string]string{severalFormats: ""}
	return choiceFlag(command, "format", "f", usage, formats...)
}

// check refuses, before any work is done, a format that the command lacks and two results for one place.
func (o *outputs) check(command *cobra.Command) error {
	if len(o.extra) == 0 {
		return nil
	}
	if _, allowed := command.Annotations[severalFormats]; !allowed {
		return fmt.Errorf("%s writes one result: use --format and --output FILE", command.Name())
	}
	format := command.Flag("format").Value.(*choice)
	taken := map[string]bool{}
	for _, d := range o.destinations(format) {
		if !slices.Contains(format.words, d.format) {
			return fmt.Errorf("--output: %s (a file of that name is ./%s=%s)",
				suggest.Unknown("format", d.format, format.words), d.format, d.file)
		}
		place, err := filepath.Abs(d.file)
		if err != nil {
			return err
		}
		if taken[place] {
			return fmt.Errorf("--output: two results would go to %s", d.file)
		}
		taken[place] = true
	}
	return nil
}

// printEach writes a result in --format, and in each format that --output names. All are made and
// their files checked first, so that a fault leaves no mix of old and new.
func (a *app) printEach(format *choice, render func(format string, color bool) (string, error)) error {
	destinations := a.output.destinations(format)
	results := make([]string, len(destinations))
	for i, d := range destinations {
		var err error
		results[i], err = render(d.format, a.wantsColor(d.file))
		if err := cmp.Or(err, a.checkOutput(d.file)); err != nil {
			return err
		}
	}
	for i, d := range destinations {
		if err := a.write(d.file, []byte(results[i])); err != nil {
			return err
		}
	}
	return nil
}

// emit writes a command's one result, once it is complete, to --output or standard output.
func (a *app) emit(render func(io.Writer) error) error {
	var out bytes.Buffer
	file := cmp.Or(a.output.main, standardOutput)
	if err := cmp.Or(render(&out), a.checkOutput(file)); err != nil {
		return err
	}
	return a.write(file, out.Bytes())
}

func (a *app) write(file string, data []byte) error {
	a.repo.Close() // a closed pipe ends the program at the next line
	if file != standardOutput {
		return save.File(file, data)
	}
	_, err := a.stdout.Write(data)
	return err
}

func (a *app) print(text string) error {
	return a.emit(func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// printResult prints the text of a renderer that can fail.
func (a *app) printResult(text string, err error) error {
	if err != nil {
		return err
	}
	return a.print(text)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (a *app) wantsColor(file string) bool {
	return file == standardOutput && os.Getenv("NO_COLOR") == "" && isTerminal(a.stdout)
}
