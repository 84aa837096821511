package schema

// Dangling is a $ref that leads to nothing at hand, so that its target is known by name alone.
type Dangling struct {
	Name  string // of the entry of API.Types that stands for the target
	Fault *Error // where it is first used, and why it leads nowhere
}

// The keywords by which such references are compared.
const (
	UnresolvedPrefix Keyword = "$ref "           // with a Dangling's name: the value must fit that schema
	Unfollowed       Keyword = "unresolved $ref" // the parameters, responses and other parts that are such references
)
