package helm

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/apidelta/apidelta/internal/memo"
)

// These edits of a template keep every line at its number.

var (
	action  = memo.Regexp(`(?s)\{\{.*?\}\}`)
	section = memo.Regexp(`(?m)^(metadata|spec|---|\s{1,4}(?:conversion|versions|validation|names|scope|group))\b`)
)

// WithoutActions leaves of a template what its author wrote as YAML, which shows where each key stands.
func WithoutActions(text string) string {
	return action().ReplaceAllStringFunc(text, func(found string) string {
		return strings.Repeat("\n", strings.Count(found, "\n"))
	})
}

// withoutConditions makes each `if` and `with` take the branch that has one of the signs of a CRD, if only one has.
func withoutConditions(text string, signs []string) string {
	var branches []*parse.BranchNode
	_, defined := parseTemplate(text)
	for _, body := range defined {
		branches = appendBranches(branches, body.Root)
	}
	slices.SortFunc(branches, func(a, b *parse.BranchNode) int { return int(b.Pos - a.Pos) })
	for _, branch := range branches {
		holds := givesAny(branch.List, signs)
		if branch.NodeType == parse.NodeRange || holds == givesAny(branch.ElseList, signs) {
			continue
		}
		start := int(branch.Pipe.Cmds[0].Pos)
		condition, _, _ := strings.Cut(text[start:], "}}")
		condition = strings.TrimSuffix(condition, "-")
		forced := strconv.FormatBool(holds) + " " + strings.Repeat("\n", strings.Count(condition, "\n"))
		if holds && branch.NodeType == parse.NodeWith {
			forced = "or (" + condition + ") $ " // the body reads from its value
		}
		text = text[:start] + forced + text[start+len(condition):]
	}
	return text
}

// givesAny reports whether a part of a template writes one of some signs, or calls on one. A refusal does neither.
func givesAny(list *parse.ListNode, signs []string) bool {
	return list != nil && slices.ContainsFunc(list.Nodes, func(node parse.Node) bool {
		if branch := branchOf(node); branch != nil {
			return givesAny(branch.List, signs) || givesAny(branch.ElseList, signs) ||
				branch.NodeType != parse.NodeIf && hasAny(branch.Pipe.String(), signs)
		}
		text := node.String()
		return hasAny(text, signs) && !strings.HasPrefix(text, "{{fail ")
	})
}

// parseTemplate returns a file's own template, and that with those which it defines. It returns none of those
// for a file that cannot be parsed, of which Helm tells.
func parseTemplate(text string) (own *parse.Tree, all map[string]*parse.Tree) {
	own, all = parse.New(""), map[string]*parse.Tree{}
	own.Mode = parse.SkipFuncCheck
	if _, err := own.Parse(text, "", "", all); err != nil {
		return nil, nil
	}
	return own, all
}

// appendBranches adds each `if`, `with` and `range`, at any depth.
func appendBranches(branches []*parse.BranchNode, list *parse.ListNode) []*parse.BranchNode {
	if list == nil {
		return branches
	}
	for _, node := range list.Nodes {
		if branch := branchOf(node); branch != nil {
			branches = appendBranches(appendBranches(append(branches, branch), branch.List), branch.ElseList)
		}
	}
	return branches
}

func branchOf(node parse.Node) *parse.BranchNode {
	switch node := node.(type) {
	case *parse.RangeNode:
		return &node.BranchNode
	case *parse.IfNode:
		return &node.BranchNode
	case *parse.WithNode:
		return &node.BranchNode
	}
	return nil
}

// withoutActionsAt takes the actions out of a line of a CRD's metadata or conversion webhook, which often
// call for a required value or a missing dependency's helper. It leaves any other line as it is.
func withoutActionsAt(text string, line int) string {
	lines := strings.SplitAfter(text, "\n")
	if line < 1 || line > len(lines) {
		return text
	}
	sections := section().FindAllString(strings.Join(lines[:line], ""), -1)
	if len(sections) == 0 {
		return text
	}
	if last := strings.TrimSpace(sections[len(sections)-1]); last != "metadata" && last != "conversion" {
		return text
	}
	standIn := "unset"
	if failed := strings.TrimSpace(lines[line-1]); strings.HasPrefix(failed, "{{") || strings.Contains(failed, "nindent") {
		standIn = ""
	}
	lines[line-1] = action().ReplaceAllString(lines[line-1], standIn)
	return strings.Join(lines, "")
}
