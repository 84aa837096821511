package schema

// Operation is an HTTP operation, a callback, a webhook or an RPC.
type Operation struct {
	Name        string // such as "GET /pets/{id}" or "shop.v1.Carts.Get"
	Description string
	Resource    string // the entry of API.Resources that a Kubernetes operation serves
	Parent      string // the entry of API.Operations that a callback belongs to
	Reversed    bool   // the API sends the request and its user responds
	Stability   Stability
	Members     []*Member
	Security    []Requirement // any one will do; none means that anyone may call
	Keywords    Keywords
	Pos         Position
}

// Requirement is a sorted set of security schemes and "scheme:scope" pairs that are needed together.
type Requirement []string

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
}

// Content is a member's schema for one media type. Media is empty where there is no choice.
type Content struct {
	Media string
	Type  *Type
}

// SchemePrefix starts the name of the settings of a security scheme.
const SchemePrefix = "security scheme "
