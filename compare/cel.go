package compare

import (
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/schema"
)

const celKeyword schema.Keyword = "x-kubernetes-validations"

// celRules compares validation rules by their text. Their order and messages do not matter.
func (p *pairing) celRules(n *node, old, new *schema.Type) {
	gone, fresh := rulesWithout(old.Rules, new.Rules), rulesWithout(new.Rules, old.Rules)
	for _, rule := range fresh {
		d := delta{keyword: celKeyword, new: schema.Quote(rule.String())}
		if i := predecessor(rule, gone); i >= 0 {
			d.old = schema.Quote(gone[i].String())
			p.report(celRuleChanged, n, "CEL rule "+show(d.old)+" → "+show(d.new)).about(d)
			gone = slices.Delete(gone, i, i+1)
			continue
		}
		f := p.report(celRuleAdded, n, "CEL rule "+show(d.new)+" added").about(d)
		if isImmutability(rule) {
			f.detail = "made immutable: " + f.detail
		} else if name := p.newFieldAmong(selected(rule.Rule), old, new, 8); name != "" {
			f.effect, f.detail = Effect{Warning, Warning, Info}, f.detail+", about the new field "+name
		}
	}
	for _, rule := range gone {
		d := delta{keyword: celKeyword, old: schema.Quote(rule.String())}
		p.report(celRuleRemoved, n, "CEL rule "+show(d.old)+" removed").about(d)
	}
}

func compact(rule string) string {
	var b strings.Builder
	var quote rune
	for _, r := range rule {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && r == ' ':
			continue
		}
		b.WriteRune(r)
	}
	return b.String()
}

func rulesWithout(a, b []schema.Validation) []schema.Validation {
	return slices.DeleteFunc(slices.Clone(a), func(x schema.Validation) bool {
		return slices.ContainsFunc(b, func(y schema.Validation) bool { return compact(x.String()) == compact(y.String()) })
	})
}

func isImmutability(rule schema.Validation) bool {
	text := compact(rule.String())
	return text == "self==oldSelf" || text == "oldSelf==self"
}

// predecessor returns the index of the rule that a new one rewrites: it has the same message,
// or else reads a field that the new one reads too. An unrelated rule is an addition.
func predecessor(rule schema.Validation, gone []schema.Validation) int {
	if isImmutability(rule) {
		return -1
	}
	if i := slices.IndexFunc(gone, func(old schema.Validation) bool { return old.Message != "" && old.Message == rule.Message }); i >= 0 {
		return i
	}
	best, most, names := -1, -1, selected(rule.Rule)
	for i, old := range gone {
		others := selected(old.Rule)
		common := len(names) - len(without(names, others))
		if (common > 0 || len(names) == 0 || len(others) == 0) && common > most {
			best, most = i, common
		}
	}
	return best
}

// selected returns the fields that a rule reads, each once: the names after a dot, calls aside.
func selected(rule string) []string {
	var names []string
	for _, after := range strings.Split(rule, ".")[1:] {
		after = strings.TrimPrefix(after, "?")
		rest := strings.TrimLeftFunc(after, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		if name := strings.Trim(after[:len(after)-len(rest)], "_"); name != "" && !strings.HasPrefix(rest, "(") && !unicode.IsDigit(rune(name[0])) {
			names = append(names, name)
		}
	}
	return without(names, nil)
}

// newFieldAmong returns one of the names that, followed down from these types, only the new side has.
func (p *pairing) newFieldAmong(names []string, old, new *schema.Type, depth int) string {
	old, new = p.old.Content(old), p.new.Content(new)
	for i, name := range names {
		was, now := old.Field(name), new.Field(name)
		if now == nil {
			continue
		}
		if was == nil {
			return name
		}
		if depth > 0 {
			if found := p.newFieldAmong(slices.Delete(slices.Clone(names), i, i+1), was.Type, now.Type, depth-1); found != "" {
				return found
			}
		}
	}
	return ""
}
