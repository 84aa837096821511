package schema

import "fmt"

// ReadDeferred returns the release with the copies of one deferred CRD as its only API.
// It reads them anew, so the caller alone holds them.
func (r *Release) ReadDeferred(groupKind string) (*Release, error) {
	read := r.Deferred[groupKind]
	if read == nil {
		return nil, fmt.Errorf("%s was loaded to be compared with another source", r.Label)
	}
	apis, err := read()
	part := *r
	part.APIs, part.Deferred = apis, nil
	return &part, err
}
