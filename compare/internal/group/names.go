package group

import (
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Name is one of the names under which two comparisons with the same new side can mean the same field.
// Only one part is set.
type Name struct {
	Site
	Number int32 // with Type or Holder
	Path   Path

	// Holder is the new side's object that has or had the field, whatever an old side called that object.
	Holder *schema.Type
}

// Names returns all that the cause's field goes by.
func (c *Cause) Names() []Name {
	site := Site{anonymous(c.Type), c.Field}
	names := []Name{{Site: site}}
	if c.renamed != "" {
		names = append(names, Name{Site: Site{site.Type, c.renamed}})
	}
	if c.Number != 0 {
		names = append(names, Name{Site: Site{Type: site.Type}, Number: c.Number})
	}
	for _, path := range c.Paths {
		path.Operation = anonymous(path.Operation)
		names = append(names, Name{Path: path.Place()})
	}
	return append(names, c.namesInHolder()...)
}

func (c *Cause) namesInHolder() []Name {
	at := c.At().NearestField()
	if at == nil || c.Parent == nil {
		return nil
	}
	holder := Name{Holder: c.Parent}
	if c.Parent.Name != "" {
		holder = Name{Site: Site{Type: c.Parent.Name}} // a graph may have a copy of a named type
	}
	byName, byNumber := holder, holder
	byName.Field, byNumber.Number = at.Field().Name, c.Number
	if c.Number == 0 {
		return []Name{byName}
	}
	return []Name{byName, byNumber}
}

var placeholder = memo.Regexp(`\{[^{}]*\}`)

// anonymous returns an operation's name without those of its placeholders, which are never sent.
func anonymous(name string) string { return placeholder().ReplaceAllString(name, "{}") }
