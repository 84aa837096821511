package message

import (
	"regexp"
	"strings"

	"github.com/google/cel-go/common/operators"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// samples are inputs that are worth trying on a function.
var samples = map[string][]schema.Value{
	"int":        {`"0"`, `"1"`, `"2"`, `"3"`, `"5"`, `"10"`, `"11"`, `"-1"`, `"100"`},
	"double":     {`"0"`, `"0.5"`, `"1"`, `"-1"`, `"100"`},
	"trim":       {`" "`, `" a"`, `"a "`},
	"lowerAscii": {`"A"`, `"aA"`},
	"split":      {`"a/a"`, `"a/a/a"`, `"a.a.a"`, `"a,a,a"`, `"a-a"`, `"a-a-a"`, `"a-a-a-a"`, `"-"`, `" -"`, `"----"`, `"-----"`, `"----------"`},
}

// matches is for patterns that are known to compile.
func (p *problem) matches(text *symbolic.Term, pattern string) sat.Formula {
	language, _ := p.Library.Language(pattern)
	return p.Matches(text, language)
}

func (p *problem) isASCII(text *symbolic.Term) sat.Formula {
	return p.matches(text, `[^\x00-\x7f]`).Not()
}

func (p *problem) isAsLongAs(text *symbolic.Term, n int) sat.Formula {
	return p.AtMost(linear.Int(n), p.Length(text))
}

// search looks for a pattern or a constant in a string or in bytes.
func (r *reader) search(name string, in, wanted value) (outcome, bool) {
	if in.kind != wanted.kind || in.kind != pv.Text && in.kind != pv.Bytes || wanted.Fixed == "" {
		return nil, false
	}
	quoted := regexp.QuoteMeta(wanted.Fixed.Text())
	pattern := map[string]string{"matches": wanted.Fixed.Text(), "startsWith": "^" + quoted, "endsWith": quoted + "$", "contains": quoted}[name]
	language, err := r.Library.Language(pattern)
	if err != nil {
		return nil, true
	}
	if in.encodes != nil && r.isASCII(wanted.Term) == sat.True { // a string holds it wherever its bytes do
		in.Term = in.encodes
	}
	return r.Decided(r.Matches(in.Term, language)), true
}

func (r *reader) orderedTexts(a, b value, orEqual bool) outcome {
	same := r.SameText(a.Term, b.Term)
	var before sat.Formula
	switch {
	case b.Fixed != "":
		before = r.matches(a.Term, regular.Before(b.Fixed.Text()))
	case a.Fixed != "":
		before = r.Or(r.matches(b.Term, regular.Before(a.Fixed.Text())), same).Not()
	case a.ID < b.ID:
		before = r.And(r.Gives(r.call(function{name: operators.Less}, a, b), true), same.Not())
	default:
		before = r.Or(r.Gives(r.call(function{name: operators.Less}, b, a), true), same).Not()
	}
	return r.Decided(r.Or(before, r.And(sat.Constant(orEqual), same)))
}

// encode returns the bytes of a string.
func (r *reader) encode(text value) outcome {
	encoded := r.call(function{name: "bytes"}, text)
	encoded[0].Then.encodes = text.Term
	return encoded
}

// lengthOf counts the bytes of a string by its characters wherever it can, since those are understood.
func (r *reader) lengthOf(v value) *symbolic.Term {
	text := v.encodes
	if text == nil {
		return r.Whole(r.Length(v.Term))
	}
	const widest = 4 // bytes in a character
	return r.Count("bytes in "+text.Name(), func(n int) sat.Formula {
		r.suggestWide(n)
		isWide := func(width int, class string) sat.Formula {
			return r.And(r.matches(text, "^"+class+"*$"), r.isAsLongAs(text, (n+width-1)/width))
		}
		mayReach := r.And(r.isASCII(text).Not(), r.isAsLongAs(text, (n+widest-1)/widest))
		return r.Or(r.isAsLongAs(text, n), r.And(mayReach, r.Or(
			r.isAsLongAs(text, n-1), isWide(2, `[^\x00-\x7f]`), isWide(widest, `[^\x00-\x{ffff}]`), r.isAsLongAs(v.Term, n))))
	})
}

// suggestWide suggests strings of about n bytes that have fewer characters.
func (r *reader) suggestWide(n int) {
	const longest = 5000
	for size := max(n-1, 2); size <= min(n, longest); size++ {
		r.suggest(schema.Quote(strings.Repeat("é", size/2) + strings.Repeat("a", size%2)))
	}
}

// decode returns the string that some bytes spell, which is an error unless they are UTF-8.
func (r *reader) decode(data value) outcome {
	if data.encodes != nil {
		return always(scalar(pv.Text, data.encodes))
	}
	decoded := r.call(function{name: "string"}, data)[0]
	isASCII := r.isASCII(data.Term)
	if !r.typed[decoded.Then.Term] {
		r.typed[decoded.Then.Term] = true
		r.Imply(decoded.When, r.Iff(isASCII, r.isASCII(decoded.Then.Term)))
		for _, text := range []string{"é", "aé", "éa", "éé", "ééé", "😀", "😀😀", "😀😀😀😀😀"} {
			r.suggest(schema.Quote(pv.Latin1([]byte(text))))
		}
	}
	return outcome{{When: isASCII, Then: scalar(pv.Text, data.Term)}, {When: r.And(isASCII.Not(), decoded.When), Then: decoded.Then}}
}
