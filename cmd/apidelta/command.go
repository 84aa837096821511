package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/internal/suggest"
)

const aboutSources = `A source is a file, a folder, a git revision (REV or REV:PATH), a .tar.gz or
.zip archive, a descriptor set or buf image, a pipe, - for standard input, or
a cluster (k8s:// or k8s://CONTEXT).`

const aboutOnly = "keep only the group, kind or field of this `NAME`, such as Pod.spec (repeatable)"

const aboutExitCodes = `Exit codes: 0 on success, 1 when check, impact or validate finds a fault, and
2 when the tool could not do its job.`

func init() {
	cobra.EnableCommandSorting = false // help lists the commands as rootCommand adds them
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "apidelta",
		Long: "apidelta compares two versions of an API's schemas: OpenAPI, CRDs, protobuf\nand Go types.\n\n" +
			aboutSources + "\n\n" + aboutExitCodes,
		Example: examples(
			"diff old/swagger.json new/swagger.json",
			"check --base origin/main",
			"notes v0.27.0 v0.28.0",
		),
		Version: toolVersion(),
		Args:    knownCommand,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			return cmp.Or(a.enterDirectory(), a.output.check(command))
		},
		RunE: func(root *cobra.Command, _ []string) error {
			root.PrintErr(root.UsageString())
			return errors.New("name a command")
		},
		SilenceErrors: true, // run prints them
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("apidelta {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.Flags().SetInterspersed(false) // a misspelt command is told before its flags are refused
	root.Flags().Bool("version", false, "print the version")
	a.commonFlags(root.PersistentFlags())

	root.AddCommand(
		a.diffCommand(), a.checkCommand(), a.impactCommand(), a.notesCommand(), a.historyCommand(),
		a.validateCommand(), a.rulesCommand(), a.completionCommand(), a.versionCommand(),
	)
	root.InitDefaultHelpCmd()
	for _, command := range root.Commands() {
		command.Flags().SortFlags = false
		if command.Name() == "help" {
			command.Args, command.Short = knownCommand, "print the help of a command"
		}
	}
	return root
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "print the version",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.print("apidelta " + toolVersion() + "\n") },
	}
}

func (a *app) enterDirectory() error {
	if a.dir == "" {
		return nil
	}
	if err := os.Chdir(a.dir); err != nil {
		return fmt.Errorf("-C: %w", err)
	}
	return nil
}

// knownCommand refuses a first argument that names no command.
func knownCommand(command *cobra.Command, args []string) error {
	var names []string
	for _, known := range command.Root().Commands() {
		names = append(names, known.Name())
	}
	if len(args) == 0 || slices.Contains(names, args[0]) {
		return nil
	}
	return errors.New(suggest.Unknown("command", args[0], names))
}

// flagError adds the flag that was probably meant, or where to look.
func flagError(command *cobra.Command, err error) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		command.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		hint = suggest.Hint("--"+unknown.GetSpecifiedName(), names)
	}
	return fmt.Errorf("%w%s", err, cmp.Or(hint, "; see "+command.CommandPath()+" --help"))
}

// usages lists the forms of a command. Cobra names the program before the first.
func usages(forms ...string) string {
	return strings.Join(forms, "\n  apidelta ")
}

func examples(lines ...string) string {
	return "  apidelta " + usages(lines...)
}
