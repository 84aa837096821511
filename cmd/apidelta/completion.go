package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/suggest"
)

var shells = []string{"bash", "zsh", "fish"}

// completionCommand is a function because it lists the commands, itself among them.
func completionCommand() command {
	return command{
		name:     "completion",
		summary:  "print a completion script for bash, zsh or fish",
		usage:    []string{"completion bash|zsh|fish"},
		about:    "Prints a script that completes commands, flags and their values. Load it from your shell's start-up file.",
		examples: []string{"completion bash > ~/.local/share/bash-completion/completions/apidelta", `completion zsh > "${fpath[1]}/_apidelta"`, "completion fish > ~/.config/fish/completions/apidelta.fish"},
		setUp: func(a *app, _ *pflag.FlagSet) action {
			return func(args []string) error {
				script, ok := map[string]func() string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[strings.Join(args, " ")]
				if !ok {
					return errors.New(suggest.Unknown("shell", strings.Join(args, " "), shells))
				}
				return a.print(script())
			}
		},
	}
}

// completable is what can follow a command.
type completable struct {
	command
	flags     []*pflag.Flag
	arguments []string // words, where they are not files
}

func completables() []completable {
	var all []completable
	for _, c := range commands() {
		entry := completable{command: c, arguments: map[string][]string{"rules": compare.RuleIDs(), "completion": shells}[c.name]}
		flags, _ := c.flagSet(&app{})
		flags.VisitAll(func(f *pflag.Flag) { entry.flags = append(entry.flags, f) })
		all = append(all, entry)
	}
	return all
}

func wordsOf(f *pflag.Flag) string {
	if c, ok := f.Value.(*choice); ok {
		return strings.Join(c.words, " ")
	}
	return ""
}

// wordCases is a shell case statement that sets $offer from $verb, $prev and $cur. Bash and zsh share it.
func wordCases() string {
	var b strings.Builder
	b.WriteString("  case \"$verb:$prev:$cur\" in\n")
	for _, c := range completables() {
		var names []string
		for _, f := range c.flags {
			names = append(names, "--"+f.Name)
			if words := wordsOf(f); words != "" && f.Shorthand != "" {
				fmt.Fprintf(&b, "    %s:--%s:*|%[1]s:-%[3]s:*) offer='%s' ;;\n", c.name, f.Name, f.Shorthand, words)
			} else if words != "" {
				fmt.Fprintf(&b, "    %s:--%s:*) offer='%s' ;;\n", c.name, f.Name, words)
			}
		}
		fmt.Fprintf(&b, "    %s:*:-*) offer='%s' ;;\n", c.name, strings.Join(names, " "))
		if c.arguments != nil {
			fmt.Fprintf(&b, "    %s:*) offer='%s' ;;\n", c.name, strings.Join(c.arguments, " "))
		}
	}
	fmt.Fprintf(&b, "    :-C:*) ;;\n    :*) offer='%s --help --version' ;;\n  esac\n", strings.Join(commandNames(), " "))
	return b.String()
}

func findVerb(earlierWords string) string {
	return fmt.Sprintf("  for word in %s; do\n    case $word in %s) verb=$word; break ;; esac\n  done\n", earlierWords, strings.Join(commandNames(), "|"))
}

func bashScript() string {
	return "_apidelta() {\n  local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD-1]} verb= offer= word\n" +
		findVerb(`"${COMP_WORDS[@]:1:COMP_CWORD-1}"`) + wordCases() +
		"  COMPREPLY=($(compgen -W \"$offer\" -- \"$cur\"))\n}\ncomplete -o default -F _apidelta apidelta\n"
}

func zshScript() string {
	return "#compdef apidelta\n_apidelta() {\n  local cur=$words[CURRENT] prev=$words[CURRENT-1] verb= offer= word\n" +
		findVerb("$words[2,CURRENT-1]") + wordCases() +
		"  if [[ -n $offer ]]; then compadd -- $=offer; else _files; fi\n}\n" +
		"if [[ $funcstack[1] == _apidelta ]]; then _apidelta; else compdef _apidelta apidelta; fi\n"
}

func fishScript() string {
	quote := strings.NewReplacer(`\`, `\\`, "'", `\'`, "`", "").Replace
	var b strings.Builder
	for _, c := range completables() {
		fmt.Fprintf(&b, "complete -c apidelta -f -n __fish_use_subcommand -a %s -d '%s'\n", c.name, quote(c.summary))
		start := "complete -c apidelta -n '__fish_seen_subcommand_from " + c.name + "'"
		if c.arguments != nil {
			fmt.Fprintf(&b, "%s -f -a '%s'\n", start, strings.Join(c.arguments, " "))
		}
		for _, f := range c.flags {
			line := start + " -l " + f.Name
			if f.Shorthand != "" {
				line += " -s " + f.Shorthand
			}
			if words := wordsOf(f); words != "" {
				line += " -x -a '" + words + "'"
			} else if f.NoOptDefVal == "" {
				line += " -r"
			}
			fmt.Fprintf(&b, "%s -d '%s'\n", line, quote(f.Usage))
		}
	}
	return b.String()
}
