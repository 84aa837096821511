package schema

import "fmt"

// ReadDeferred returns a release that has nothing but a deferred file's CRDs, and the Go types behind them.
// It reads them anew, so the caller alone holds them.
func (r *Release) ReadDeferred(file string) (*Release, error) {
	read := r.Deferred[file]
	if read == nil {
		return nil, fmt.Errorf("%s was loaded to be compared with another source", r.Label)
	}
	apis, err := read()
	part := &Release{Label: r.Label, Dir: r.Dir, Root: r.Root, Minor: r.Minor, GoModel: r.GoModel, Gates: r.Gates}
	part.APIs = apis
	return part, err
}
