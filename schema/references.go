package schema

// VisitReferences calls visit with each name that a type refers to, without following it.
// Seen holds the types that have been looked into.
func VisitReferences(t *Type, seen map[*Type]bool, visit func(name string)) {
	if t == nil {
		return
	}
	if t.Ref != "" {
		visit(t.Ref)
		return
	}
	if !t.HasBody() || seen[t] {
		return
	}
	seen[t] = true
	for _, f := range t.Fields {
		if f.Origin != "" {
			visit(f.Origin)
		}
		VisitReferences(f.Type, seen, visit)
	}
	for _, part := range t.Parts {
		VisitReferences(part.Type, seen, visit)
	}
	for _, variant := range t.Variants {
		VisitReferences(variant, seen, visit)
	}
	VisitReferences(t.Items, seen, visit)
	VisitReferences(t.Values, seen, visit)
}

// Reach adds to found the entries of Types that a type is, holds or embeds, however indirectly.
func (a *API) Reach(t *Type, found map[string]*Type) {
	seen := map[*Type]bool{}
	var visit func(name string)
	visit = func(name string) {
		if named := a.Types[name]; named != nil && found[name] == nil {
			found[name] = named
			VisitReferences(named, seen, visit)
		}
	}
	visit(t.Name)
	VisitReferences(t, seen, visit)
}

// AsFragment returns a copy of a named type that is compared only where it is used.
func (t *Type) AsFragment() *Type {
	fragment := *t
	fragment.Role = Fragment
	return &fragment
}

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
