// Package group makes one change of all the findings that tell of one edit, however many files,
// surfaces and places show it. It merges on typed keys, and never on words.
package group

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Cause is a finding, what it is called, and everywhere that it is met.
type Cause struct {
	verdict.Verdict // of the finding that tells it best

	Site
	Steps      schema.Path     // that Field spells
	Within     schema.StepKind // set where it is about the items or values of the field
	APIVersion string          // or else the package, that it is listed under
	Resource   *schema.Resource
	Operation  *schema.Operation // set where Type names one

	Number     int32           // of the nearest protobuf field
	ProtoName  string          // of that field, where it differs from Field
	Gates      []string        // of that field
	Parent     *schema.Type    // the new side of the object that has or had that field
	NotInJSON  bool            // that field has no JSON name, or none that is known
	OnlyMarker bool            // it is required or optional by another comment marker, and its Go is as it was
	Broken     rules.Breakage  // what the change breaks, where that is worth telling
	Remedy     rules.Statement // whose help is given

	Extent
	Surfaces  []schema.Surface
	Paths     []Path
	Locations []Location
	Also      []Site           // the other places that repeat it
	Keywords  []schema.Keyword // of all the findings that a summary stands for
	Varied    bool             // it stands for a Group of findings whose values differ

	ExampleRoot ExampleRoot

	Accepted bool   // the settings let it pass
	Excuse   string // why they do

	embedders []string   // the types in whose JSON this type's fields stand
	renamed   string     // the new path of a renamed field
	repeated  repetition // what it shares with its repeats in an API that is written out
}

// Site is a type and one of its fields, as an accepted change names them.
type Site struct {
	Type  string `json:"type"`
	Field string `json:"field"`
}

// Location is a line of a file, relative to its side's source.
type Location struct {
	Side string `json:"side"` // "old" or "new"
	File string `json:"file"`
	Line int    `json:"line"`

	Path string `json:"-"` // relative to the repository, where the source lies in one
}

// Edit is what was done at a site. Two comparisons that saw the same edit share at least one
// of a cause's Edits, whichever surfaces each of them read.
type Edit struct {
	Site
	rules.Edit
}

// Edits returns the ways in which a comparison could tell of the cause.
func (c *Cause) Edits() []Edit {
	edits := c.editsAt(c.Type)
	// OpenAPI shows an inlined struct's fields in each type that holds it.
	if c.Field != "" {
		edits = append(edits, sets.FlatMap(c.embedders, c.editsAt)...)
	}
	for _, site := range c.Also {
		edits = append(edits, Edit{site, c.Edit()})
	}
	return edits
}

func (c *Cause) ownEdit() Edit { return Edit{c.Site, c.Edit()} }

func (c *Cause) editsAt(typeName string) []Edit {
	site := Site{typeName, c.Field}
	if restated, ok := c.Restates(); ok {
		return []Edit{{site, restated}}
	}
	if c.Kind != rules.Renamed {
		return []Edit{{site, c.Edit()}}
	}
	// Without numbers, a field under a new name is one that went and one that came.
	return []Edit{
		{site, c.Edit()},
		{site, rules.Edit{Kind: rules.Removed}},
		{Site{typeName, c.renamed}, rules.Edit{Kind: rules.Added}},
	}
}

func (c *Cause) graph() *pair.Graph { return c.At().Graph }
