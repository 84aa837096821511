package schema

import (
	"cmp"

	"github.com/apidelta/apidelta/internal/sets"
)

// Operation is an HTTP operation, a callback, a webhook or an RPC.
type Operation struct {
	Name        string // such as "GET /pets/{id}" or "shop.v1.Carts.Get"
	Description string
	Stability   Stability
	Members     []*Member     // what is sent and what is answered
	Security    []Requirement // any one will do; none means that anyone may call
	Keywords    Keywords
	Pos         Position

	Endpoint     *Endpoint // nil for a callback, a webhook, an RPC and in Kubernetes
	Placeholders []string  // the names in its path, in their order

	URLVersion      string // the version in a REST operation's path or server, such as v1beta1; empty for none
	StatesStability bool   // an extension gives its Stability, and not its URL

	Parent   string // the entry of API.Operations that a callback belongs to
	Reversed bool   // the API sends the request and its user responds

	Resource       string // the entry of API.Resources that a Kubernetes operation serves
	Group, Version string // the Kubernetes group and version that its path lies below, if any
}

// Response returns the response with a status such as "200", "4XX" or "default", or nil.
func (o *Operation) Response(status string) *Member {
	return sets.Find(o.Members, func(m *Member) bool { return m.Role == Response && m.Status == status })
}

// Requirement is a sorted set of grants that are needed together.
type Requirement []Grant

// Grant is a security scheme or, with a Scope, one of its scopes.
type Grant struct {
	Scheme, Scope string
}

// Compare orders grants by scheme, and then by scope.
func (g Grant) Compare(other Grant) int {
	return cmp.Or(cmp.Compare(g.Scheme, other.Scheme), cmp.Compare(g.Scope, other.Scope))
}

// MemberRole tells the members of an operation apart.
type MemberRole uint8

// The roles of members.
const (
	Parameter MemberRole = iota
	RequestBody
	Response
	ResponseHeader
)

// Member is a parameter, the request body, a response or a response's header.
type Member struct {
	Role     MemberRole
	Required bool
	Key      string // equal for the members that old and new have in common
	Name     string // such as "query parameter limit" or "response 200"
	Status   string // of a response, or of the response that has this header
	Content  []Content
	Keywords Keywords
	Pos      Position

	Ignored       bool      // the specification says that this declaration has no effect
	InPart        bool      // it is a header of a part of a form, whose presence PartHeaders tells of
	OnlySeparates bool      // it is a list whose style does not show where it has one item
	Spread        []*Member // the keys that an object is sent as, where its own name is not one
}

// Content is a member's schema for one media type. Media is empty where there is no choice.
type Content struct {
	Media string
	Type  *Type
}

// IsSuccess reports whether the member is a response with a status of 2XX.
func (m *Member) IsSuccess() bool { return m.Role == Response && m.Status != "" && m.Status[0] == '2' }

// IsError reports whether the member is a response with a status of 4XX or 5XX.
func (m *Member) IsError() bool { return m.Role == Response && m.Status >= "4" && m.Status < "6" }

// PartType returns the media type that a part of a form has where no encoding states one.
func (t *Type) PartType() string {
	format := t.Keywords.Get(Format).Text()
	switch {
	case t.Kinds == Object || t.Kinds == Array || len(t.Fields) > 0:
		return "application/json"
	case t.Kinds == Any || format == "binary" || format == "byte":
		return "application/octet-stream"
	}
	return "text/plain"
}
