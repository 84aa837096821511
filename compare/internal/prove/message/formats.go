package message

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// protovalidate's tests of a string are Go code, which can only be run. A pattern that every passing string
// matches lets the solver build such strings, and prove that they meet other rules.

// format is what is known of one such test.
type format struct {
	call    string // as protovalidate runs it
	pattern string
	longest int // 0 for no limit
	samples []schema.Value
}

const (
	label        = `[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?`
	labels       = label + `(\.` + label + `)*`
	octet        = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	dotted       = octet + `(\.` + octet + `){3}`
	colons       = `[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*`
	inURI        = `[-a-zA-Z0-9._~:/?#\[\]@!$&'()*+,;=%]*`
	anyZone      = `(%(?s:.+))?`
	anyHost      = `(` + labels + `\.?|\[` + colons + anyZone + `\])`
	prefixLength = `(0|[1-9]\d?\d?)`
)

const longIP = `"2001:0db8:0000:0000:0000:0000:0000:0001%a-zone-with-a-name-that-is-long"`

var (
	longHost = strings.Repeat("a.", 127)

	email    = format{"isEmail()", "[-a-zA-Z0-9.!#$%&'*+/=?^_`{|}~]+@" + labels, 0, []schema.Value{`"a@example.com"`}}
	hostname = format{"isHostname()", labels + `\.?`, 254, []schema.Value{`"example.com"`, schema.Quote(longHost)}}
	ipv4     = format{"isIp(4)", dotted, 0, []schema.Value{`"192.0.2.1"`}}
	ipv6     = format{"isIp(6)", colons + anyZone, 0, []schema.Value{`"2001:db8::1"`, `"::"`, `"::1%a b"`, `"a::b"`, longIP}}
	uri      = format{"isUri()", `[a-zA-Z][-+.a-zA-Z0-9]*:` + inURI, 0, []schema.Value{`"https://example.com"`}}
	uriRef   = format{"isUriRef()", inURI, 0, []schema.Value{`"/a"`}}
	hostPort = format{"isHostAndPort(true)", anyHost + `:\d+`, 0, []schema.Value{`"example.com:80"`, schema.Quote(longHost + ":80")}}
	onlyHost = format{"isHostAndPort(false)", anyHost + `(:\d+)?`, 0, []schema.Value{`"example.com"`}}

	prefix4  = format{"isIpPrefix(4)", dotted + `/` + prefixLength, 0, []schema.Value{`"192.0.2.1/24"`}}
	prefix6  = format{"isIpPrefix(6)", colons + `/` + prefixLength, 0, []schema.Value{`"2001:db8::1/32"`, `"::1/0"`}}
	network4 = format{"isIpPrefix(4, true)", prefix4.pattern, 0, []schema.Value{`"192.0.2.0/24"`}}
	network6 = format{"isIpPrefix(6, true)", prefix6.pattern, 0, []schema.Value{`"2001:db8::/32"`, `"::/0"`}}
)

// alternatives is a test that a string passes if it has all the formats of one of its lists.
type alternatives [][]format

// textTests has each test by its name and its further arguments.
var textTests = map[string]map[string]alternatives{
	"isEmail":       {"[]": {{email}}},
	"isHostname":    {"[]": {{hostname}}},
	"isUri":         {"[]": {{uriRef, uri}}},
	"isUriRef":      {"[]": {{uriRef}}},
	"isHostAndPort": {"[true]": {{onlyHost, hostPort}}, "[false]": {{onlyHost}}},
	"isIp":          {"[]": {{ipv4}, {ipv6}}, "[0]": {{ipv4}, {ipv6}}, "[4]": {{ipv4}}, "[6]": {{ipv6}}},
	"isIpPrefix": {
		"[]": {{prefix4}, {prefix6}}, "[4]": {{prefix4}}, "[6]": {{prefix6}},
		"[true]":   {{prefix4, network4}, {prefix6, network6}},
		"[4 true]": {{prefix4, network4}}, "[6 true]": {{prefix6, network6}},
	},
}

func (r *reader) testText(f function, args []value) (outcome, bool) {
	var further []schema.Value
	for _, arg := range args[1:] {
		further = append(further, arg.fixed())
	}
	test := textTests[f.name][fmt.Sprint(further)]
	if test == nil || slices.Contains(further, "") {
		return nil, false
	}
	var options []sat.Formula
	for _, formats := range test {
		var conditions []sat.Formula
		for _, one := range formats {
			conditions = append(conditions, r.hasFormat(args[0], one))
		}
		options = append(options, r.And(conditions...))
	}
	return r.Decided(r.Or(options...)), true
}

func (r *reader) hasFormat(text value, f format) sat.Formula {
	r.suggest(f.samples...)
	isPlausible := r.matches(text.Term, "^"+f.pattern+"$")
	if f.longest > 0 {
		isPlausible = r.And(isPlausible, r.isAsLongAs(text.Term, f.longest+1).Not())
	}
	if isPlausible == sat.False {
		return sat.False
	}
	if !r.CanEvaluate(text.Term) {
		return r.And(isPlausible, r.Gives(r.unknown(f.call, text), true))
	}
	return r.And(isPlausible, r.Passes(text.Term, f.call, f.holds))
}

func (f format) holds(text string) bool {
	return pv.FunctionOf(pv.Parameter(0)+"."+f.call, pv.Text).Run(schema.Quote(text)) == schema.True
}
