package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/internal/suggest"
)

var shells = []string{"bash", "zsh", "fish", "powershell"}

// completionCommand stands in for cobra's own, which ignores --output and exits 0 for an unknown shell.
func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion " + strings.Join(shells, "|"),
		Short: "print a completion script for a shell",
		Long: "Prints a script that completes commands, flags and their values.\n" +
			"Load it from your shell's start-up file.",
		Example: examples(
			"completion bash > ~/.local/share/bash-completion/completions/apidelta",
			`completion zsh > "${fpath[1]}/_apidelta"`,
			"completion fish > ~/.config/fish/completions/apidelta.fish",
		),
		ValidArgs: shells,
		RunE: func(command *cobra.Command, args []string) error {
			return a.emit(func(w io.Writer) error { return writeScript(w, command.Root(), strings.Join(args, " ")) })
		},
	}
}

func writeScript(w io.Writer, root *cobra.Command, shell string) error {
	switch shell {
	case "bash":
		return root.GenBashCompletionV2(w, true)
	case "zsh":
		return root.GenZshCompletion(w)
	case "fish":
		return root.GenFishCompletion(w, true)
	case "powershell":
		return root.GenPowerShellCompletionWithDesc(w)
	}
	return errors.New(suggest.Unknown("shell", shell, shells))
}
