package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

// Each script asks the binary for words, so that it never goes stale, and falls back on file names.
var completionScripts = map[string]string{
	"bash": `_procgen() { mapfile -t COMPREPLY < <("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null); }
complete -o default -F _procgen procgen
`,
	"zsh": `#compdef procgen
_procgen() {
  local -a found=(${(f)"$(procgen complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
compdef _procgen procgen
`,
	"fish": `complete -c procgen -a '(set -l word (commandline -ct); procgen complete -- (commandline -opc)[2..] "$word" 2>/dev/null)'
`,
}

func (c *completionCommand) Run(s *session) error {
	_, err := fmt.Fprint(s.out, completionScripts[c.Shell])
	return err
}

// completeCommand lists what the last of some words may become.
type completeCommand struct {
	Words []string `arg:"" optional:"" passthrough:""`
}

func (c *completeCommand) Run(s *session, parsed *kong.Context) error {
	words := c.Words
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		words = []string{""}
	}
	for _, word := range candidates(parsed.Model.Node, words[:len(words)-1], words[len(words)-1]) {
		if strings.HasPrefix(word, words[len(words)-1]) {
			fmt.Fprintln(s.out, word)
		}
	}
	return nil
}

func candidates(root *kong.Node, before []string, word string) (all []string) {
	command := root
	for _, child := range root.Children {
		if len(before) == 0 && !child.Hidden {
			all = append(all, child.Name)
		} else if len(before) > 0 && child.Name == before[0] {
			command = child
		}
	}
	for _, flag := range command.Flags {
		names := []string{"--" + flag.Name, "-" + string(flag.Short)}
		if len(before) > 0 && slices.Contains(names, before[len(before)-1]) && !flag.IsBool() {
			return slices.DeleteFunc(flag.EnumSlice(), func(choice string) bool { return choice == "" })
		}
		if strings.HasPrefix(word, "-") {
			all = append(all, names[0])
		}
	}
	for _, argument := range command.Positional {
		if argument.Enum != "" {
			all = append(all, argument.EnumSlice()...)
		}
	}
	return all
}
