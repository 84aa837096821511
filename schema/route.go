package schema

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Routes is the keyword whose value lists the HTTP routes that serve an RPC.
const Routes = OptionPrefix + "(google.api.http)"

// Route is one binding of google.api.http.
type Route struct {
	Method       string   `json:"method"`
	Path         string   `json:"path"`                // with * for any segment and ** for any number of them
	Variables    []string `json:"variables,omitempty"` // the fields that the path fills, in its order
	Spans        [][2]int `json:"spans,omitempty"`     // for each variable, how many segments come before it and after it
	Body         string   `json:"body,omitzero"`
	ResponseBody string   `json:"responseBody,omitzero"`
}

// Value returns the route as an item of the keyword Routes.
func (r Route) Value() Value {
	text, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // nothing else in strings can fail
	return Value(text)
}

// Routes reads the value of the keyword Routes.
func (v Value) Routes() []Route {
	var routes []Route
	_ = json.Unmarshal([]byte(v), &routes) // the empty Value has none
	return routes
}

func (r Route) String() string { return r.Method + " " + r.Path }

// Serves reports whether every request of another route reaches this one, and is answered alike.
func (r Route) Serves(other Route) bool {
	path, verb, _ := strings.Cut(r.Path, ":")
	otherPath, otherVerb, _ := strings.Cut(other.Path, ":")
	return r.Method == other.Method && r.Body == other.Body && r.ResponseBody == other.ResponseBody &&
		verb == otherVerb && segmentsCover(strings.Split(path, "/"), strings.Split(otherPath, "/"))
}

func segmentsCover(pattern, other []string) bool {
	covers := func(own, other string) bool { return own == other || own == "*" && other != "**" }
	rest := slices.Index(pattern, "**")
	if rest < 0 {
		return slices.EqualFunc(pattern, other, covers)
	}
	head, tail := pattern[:rest], pattern[rest+1:]
	return len(other) >= len(head)+len(tail) &&
		slices.EqualFunc(head, other[:len(head)], covers) && slices.EqualFunc(tail, other[len(other)-len(tail):], covers)
}
