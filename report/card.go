package report

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// card is one change on the review page.
type card struct {
	*compare.Change
	ID, Brief, Remarks, Why, ExampleText string
	Facts                                []fact
	Reach                                []string
	MoreReach                            int
}

// fact is a row of the table that sets old beside new.
type fact struct {
	Name     string
	Old, New []span
}

type span struct {
	Text    string
	Changed bool
}

func newCard(c *compare.Change) *card {
	const mostPaths = 12
	told := &card{Change: c, ID: anchor("change", fingerprint(c), c.Detail), Brief: c.Brief, Remarks: strings.Join(remarksOn(c), ", ")}
	if rule, ok := compare.RuleNamed(c.Rule); ok {
		told.Why = strings.ReplaceAll(firstSentence(rule.Doc), "`", "")
	}
	if c.Example != "" {
		told.ExampleText = exampleText(c)
	}
	for _, p := range c.Paths[:min(len(c.Paths), mostPaths)] {
		told.Reach = append(told.Reach, strings.TrimSpace(p.APIVersion+" "+p.String()))
	}
	told.MoreReach = len(c.Paths) - len(told.Reach)
	names, old, new := []string{}, factsOf(c.Before, c), factsOf(c.After, c)
	for _, side := range [][][2]string{new, old} {
		for _, f := range side {
			if !slices.Contains(names, f[0]) {
				names = append(names, f[0])
			}
		}
	}
	valueOf := func(side [][2]string, name string) string {
		if i := slices.IndexFunc(side, func(f [2]string) bool { return f[0] == name }); i >= 0 {
			return side[i][1]
		}
		return ""
	}
	for _, name := range names {
		before, after := diffWords(valueOf(old, name), valueOf(new, name))
		told.Facts = append(told.Facts, fact{name, before, after})
	}
	if c.Kind == compare.Changed && c.Old+c.New != "" && !slices.ContainsFunc(told.Facts, fact.differs) {
		before, after := diffWords(c.Old.Text(), c.New.Text())
		told.Facts = append(told.Facts, fact{"value", before, after})
	}
	if c.Tombstone != nil && c.Tombstone.Comment != "" && c.Kind == compare.Tombstoned {
		told.Facts = append(told.Facts, fact{Name: "tombstone", New: []span{{Text: c.Tombstone.Comment}}})
	}
	return told
}

func (f fact) differs() bool { return !slices.Equal(f.Old, f.New) }

// factsOf lists what one side says of the changed thing, as names and texts.
func factsOf(t *schema.Type, c *compare.Change) [][2]string {
	if t == nil {
		return nil
	}
	var facts [][2]string
	if spelled := t.String(); spelled != "any" && c.Resource == nil {
		facts = append(facts, [2]string{"type", spelled})
	}
	if (c.Topic == compare.Requiring || c.Topic == compare.Relaxing) && c.Kind == compare.Changed && t.String() != "any" {
		required := "no"
		if (t == c.After) == (c.Topic == compare.Requiring) {
			required = "yes"
		}
		facts = append(facts, [2]string{"required", required})
	}
	var values, rules []string
	for _, v := range t.Enum {
		values = append(values, v.Value.Text())
	}
	for _, r := range t.Rules {
		rules = append(rules, r.String())
	}
	facts = append(facts, [2]string{"enum", plain.Some(values, 200)}, [2]string{"rules", strings.Join(rules, " ; ")})
	for _, s := range t.Keywords {
		facts = append(facts, [2]string{string(s.Keyword), strings.Join(texts(s.Value.Items()), " ")})
	}
	facts = append(facts, [2]string{"description", schema.Wording(t.Description)})
	return slices.DeleteFunc(facts, func(f [2]string) bool { return f[1] == "" })
}

func texts(values []schema.Value) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = v.Text()
	}
	return all
}

// diffWords marks the words that one text has and the other lacks, by their longest common subsequence.
func diffWords(old, new string) (before, after []span) {
	a, b := strings.Fields(old), strings.Fields(new)
	if len(a) == 0 || len(b) == 0 || len(a)*len(b) > 1<<20 {
		return wholeSpan(old), wholeSpan(new)
	}
	common := make([][]uint16, len(a)+1)
	for i := len(a); i >= 0; i-- {
		common[i] = make([]uint16, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); a[i] == b[j] {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			before, after, i, j = addWord(before, a[i], false), addWord(after, b[j], false), i+1, j+1
		case j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1]:
			before, i = addWord(before, a[i], true), i+1
		default:
			after, j = addWord(after, b[j], true), j+1
		}
	}
	return before, after
}

func wholeSpan(text string) []span {
	if text == "" {
		return nil
	}
	return []span{{Text: text}}
}

func addWord(spans []span, word string, changed bool) []span {
	if last := len(spans) - 1; last >= 0 && spans[last].Changed == changed {
		spans[last].Text += " " + word
		return spans
	}
	return append(spans, span{word, changed})
}
