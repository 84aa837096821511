package rules

import (
	"cmp"

	"github.com/apidelta/apidelta/schema"
)

// isSheltered reports whether few can be hurt by a finding, whatever its rule: it lies in an alpha
// version, behind an alpha gate, or in a kind that was not served.
func (f *Finding) isSheltered() bool {
	at := f.At()
	// The values of a Go enum are strings on the wire.
	breaksWire := at.Graph.Numbered && f.Breaks&Wire != 0 && f.Facts().Keyword != enumKeyword
	if at.Unserved && !breaksWire {
		return true
	}
	// A field's own gate keeps neither its number nor its absence from those who never turned it on.
	if breaksWire || f.Rule.Topic == Requiring {
		return cmp.Or(at.HostStability, at.Stability) == schema.Alpha
	}
	return at.Stability == schema.Alpha
}
