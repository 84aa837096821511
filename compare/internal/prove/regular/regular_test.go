package regular

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
)

// shortStrings returns every string of up to four of some characters.
func shortStrings(characters string) []string {
	all := []string{""}
	for i := 0; len([]rune(all[i])) < 4; i++ {
		for _, r := range characters {
			all = append(all, all[i]+string(r))
		}
	}
	return all
}

func randomPattern(random *rand.Rand, atoms []string, depth int) string {
	if depth == 0 {
		return atoms[random.IntN(len(atoms))]
	}
	forms := []string{"@@", "@@", "@|@", "(@)*", "(@)+", "(@)?", "(@){2,3}", "^@", "@$"}
	pattern := forms[random.IntN(len(forms))]
	for strings.Contains(pattern, "@") {
		pattern = strings.Replace(pattern, "@", randomPattern(random, atoms, random.IntN(depth)), 1)
	}
	return pattern
}

func TestFindAgreesWithMatching(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	atoms := []string{"a", "b", "[ab]", "[^a]", ".", `\b`, `\n`, "(?m:^)", "(?m:$)", "(?i:A)", "é"}
	all := shortStrings("abA\né")
	for range 1500 {
		q := Query{Shortest: random.IntN(3), Longest: 2 + random.IntN(3)}
		for _, inside := range []bool{true, random.IntN(2) == 0} {
			language, err := Compile(randomPattern(random, atoms, 4))
			if err != nil {
				t.Fatal(err)
			}
			q.Conditions = append(q.Conditions, Condition{language, inside})
		}
		meets := func(s string) bool {
			length := len([]rune(s))
			return q.Shortest <= length && length <= q.Longest &&
				!slices.ContainsFunc(q.Conditions, func(c Condition) bool { return c.Language.Contains(s) != c.Inside })
		}
		const count = 3
		found := q.Find(count, budget.Of(1e8))
		isWrong := slices.ContainsFunc(found, func(s string) bool { return !meets(s) })
		isMissed := func(s string) bool { return len(found) < count && meets(s) && !slices.Contains(found, s) }
		if isWrong || slices.ContainsFunc(all, isMissed) {
			t.Fatalf("found %q for %q and %q in %+v", found,
				q.Conditions[0].Language.Pattern, q.Conditions[1].Language.Pattern, q)
		}
	}
}

func TestTranslationsAgreeWithAnECMAEngine(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	atoms := []string{"a", `\d`, `\s`, `\S`, `[\s-]`, `[^\S]`, `[\w-.]`, `\u0061`, `[[:a]`, `\/`, `\.`}
	all := shortStrings("a1 \u00a0-")
	for range 200 {
		pattern := randomPattern(random, atoms, 3)
		if random.IntN(2) == 0 {
			wanted, unwanted := randomPattern(random, atoms, 2), randomPattern(random, atoms, 2)
			pattern = "^(?=" + wanted + ")(?!" + unwanted + ")(" + pattern + ")"
		}
		clauses, translated := FromECMA(pattern)
		engine, err := CompileECMA(pattern)
		if !translated || err != nil {
			t.Fatalf("%s: translated is %v, and the error is %v", pattern, translated, err)
		}
		meetsAll := slices.Repeat([]bool{true}, len(all))
		for _, clause := range clauses {
			language, _ := Compile(clause.Pattern)
			for i, s := range all {
				meetsAll[i] = meetsAll[i] && language.Contains(s) == clause.Matches
			}
		}
		for i, s := range all {
			if want := engine.Matches(s, budget.Of(1e15)); meetsAll[i] != want {
				t.Fatalf("%s became %+v, which says %v of %q", pattern, clauses, !want, s)
			}
		}
	}
}

func TestSomePatternsHaveNoTranslation(t *testing.T) {
	for _, pattern := range []string{`(a)\1`, `a(?=b)`, `^(?=a)b|c`, `(?<!a)b`, `\Aa`, `[]`, `\ud83d`, `(`, `\`} {
		if clauses, translated := FromECMA(pattern); translated {
			t.Errorf("%s became %+v", pattern, clauses)
		}
	}
}
