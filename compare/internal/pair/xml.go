package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// TravelsAsXML reports whether some operation sends or answers a place in an XML media type.
func (p *Place) TravelsAsXML() bool {
	return slices.ContainsFunc(p.Ways(), func(way Way) bool {
		if len(way) < 2 || way[0].Operation == nil {
			return false
		}
		return slices.ContainsFunc(way[0].Operation.Members, func(m *schema.Member) bool {
			return m.Name == way[1].Step.Name && slices.ContainsFunc(m.Content, isXML)
		})
	})
}

func isXML(c schema.Content) bool {
	media, _, _ := strings.Cut(c.Media, ";")
	isRange := slices.Contains([]string{"*/*", "application/*", "text/*"}, media)
	return isRange || strings.HasSuffix(media, "/xml") || strings.HasSuffix(media, "+xml")
}

// XMLName returns the name of a place's element where its schema states none: that of its field, of the field
// whose items it is, or of its type.
func (p *Place) XMLName() string {
	for ; p.Parent != nil; p = p.Parent {
		if p.Step.Kind == schema.FieldStep {
			return p.Step.Name
		}
	}
	return schema.ShortName(p.Owner)
}
