package schema

import "fmt"

// ReadDeferred returns the release with a deferred file's CRDs as its only API.
// It reads them anew, so the caller alone holds them.
func (r *Release) ReadDeferred(file string) (*Release, error) {
	read := r.Deferred[file]
	if read == nil {
		return nil, fmt.Errorf("%s was loaded to be compared with another source", r.Label)
	}
	apis, err := read()
	part := *r
	part.APIs, part.Fixtures, part.Deferred = apis, nil, nil
	return &part, err
}
