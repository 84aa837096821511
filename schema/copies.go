package schema

// GroupKind names the kind of an API that is a single CRD, as Kind.group.
func (a *API) GroupKind() string {
	for _, r := range a.Resources {
		return r.Kind + "." + r.Group
	}
	return ""
}
