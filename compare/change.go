package compare

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/inventory"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Change is one cause, however many files show it and however many kinds reach it.
type Change struct {
	Rule        string           `json:"rule"`
	Kind        Kind             `json:"kind"`
	Severity    Severity         `json:"severity"`
	Reasons     []Reason         `json:"reasons,omitempty"`   // where Severity is not the rule's own
	Type        string           `json:"type"`                // the full name of a type, kind or operation
	Field       string           `json:"field"`               // a path below it; empty for the type itself
	Number      int32            `json:"number,omitzero"`     // in protobuf
	ProtoName   string           `json:"protoName,omitzero"`  // where it differs from Field
	APIVersion  string           `json:"apiVersion,omitzero"` // or else the package, that it is listed under
	Stability   schema.Stability `json:"stability"`
	Keyword     schema.Keyword   `json:"keyword,omitzero"` // that Old and New belong to
	Old         schema.Value     `json:"old,omitzero"`
	New         schema.Value     `json:"new,omitzero"`
	RuleMessage string           `json:"ruleMessage,omitzero"` // what the server answers where the new CEL rule fails
	Gates       []string         `json:"featureGates,omitempty"`
	Breaks      []Break          `json:"breaks,omitempty"`   // in protobuf
	Direction   string           `json:"direction,omitzero"` // "request" or "response", where only that one makes it this severe
	Surfaces    []schema.Surface `json:"surfaces"`           // that show it
	Paths       []Path           `json:"paths"`              // where users meet it
	Also        []Site           `json:"also,omitempty"`     // the other places that repeat it
	Message     string           `json:"message"`
	Help        string           `json:"help,omitzero"` // what its author can do
	Accepted    bool             `json:"accepted,omitzero"`
	Reason      string           `json:"reason,omitzero"` // why it is accepted
	Locations   []Location       `json:"locations"`
	NewFields   []NewField       `json:"newFields,omitempty"` // with Options.NewAPI: the new thing, and each field below it

	Evidence
	Extent

	// The rest is for printing it, and may differ from one release of apidelta to the next.
	Context Context `json:"-"`
	Words   Words   `json:"-"`

	digest string // for an Acceptance
}

// Context is what is known of a change beyond its JSON form.
type Context struct {
	Topic         Topic
	Path          schema.Path       // that Field spells
	Before, After *schema.Type      // the field's type, or the type itself; nil where it is absent
	Parent        *schema.Type      // the new side of the object that has or had the field
	Tombstone     *schema.Tombstone // the one that was added, reused or deleted
	Resource      *schema.Resource  // set when the change is to a kind as a whole
	WholeFile     bool              // Type names a file or a surface
	Operation     bool              // Type names an operation
	PlainProto    bool              // it is in protobuf that is not generated from Go
	NotInJSON     bool              // its field has no JSON name, or none that is known
	OnlyMarker    bool              // only a comment marker makes its field required or optional
	Swapped       bool              // it is a difference between the two types of a retyped field
	IsSummary     bool              // it stands for many places, and has no subject of its own
	Widespread    bool              // Also has places that share nothing with it but a keyword

	ExamplePath schema.Path // where in the example the field stands
	Fault       Fault       // the value there
	Line        Line
	Batch       Batch

	// Edits names the edit that made the change. Two comparisons that saw the same edit share at
	// least one, whichever surfaces each of them read.
	Edits []Edit
}

// Line is equal for the changes that can share a line of a report.
type Line = group.Line

// Gist is equal for the changes of which their rule says the same.
type Gist = group.Gist

// Batch is equal for the changes that one edit may have made to many fields. Most changes of a field have one.
type Batch = group.Batch

// Prefix is the start of the names in a Batch of renames, before and after.
type Prefix = group.Prefix

// Many is how many changes of one Batch read as one edit.
const Many = group.Many

// Words is what is said of a change. It is for people; programs read the other fields.
type Words struct {
	Detail       string   // Message without its subject
	Brief        string   // Detail as it reads after Kind
	BriefSeveral string   // Brief for several subjects on one line
	Rewrite      string   // if set, stands for Brief where Old and New get a line each
	Why          string   // the Reasons that Detail leaves out, as in "warning because it is alpha"
	Example      string   // introduces the example
	Help         []string // the parts of the change's Help
	OwnLine      bool     // Brief leaves so much out that the change shares its line with no other
	StatesNumber bool     // Brief tells of the protobuf name or number

	Note   Phrase // what happened, for a changelog
	Advice Phrase // what users must do where it is breaking; empty where the rule has nothing particular
}

// Phrase is a sentence in Markdown, with a gap for its subjects and no full stop.
type Phrase = plain.Phrase

// Path is a place where users meet a change: an APIVersion and Kind, or an Operation, and a Path below that.
// It has a Severity where the change is milder there.
type Path = group.Path

// Site is a Type and a Field, as an accepted change names them.
type Site = group.Site

// Extent is the Variants and Documents that a change is in, and whether it is only in a Fixture.
type Extent = group.Extent

// Location is a File and Line on one Side, relative to that side's source.
type Location = group.Location

// Edit is what was done at a site. It can be a map's key.
type Edit = group.Edit

// NewField is a new field with its Path, Type, Default, Limits and so on.
type NewField = inventory.Field

// Break is what a protobuf change breaks.
type Break string

// What can break.
const (
	Wire Break = "wire"
	JSON Break = "json"
	Code Break = "code" // only generated code
)

// Fails reports whether the change stops a gate whose line is at that severity.
func (c *Change) Fails(line Severity) bool { return !c.Accepted && c.Severity >= line }

// IsSupporting reports whether the change is a type that only comes or goes with other changes.
func (c *Change) IsSupporting() bool { return c.Context.Topic == Supporting && c.Severity == Info }

// Sites returns the change's own site and those that repeat it.
func (c *Change) Sites() []Site { return append([]Site{{Type: c.Type, Field: c.Field}}, c.Also...) }

// Name returns the type and field without the package, as in "Container.restartPolicy".
func (c *Change) Name() string {
	if c.Context.Operation {
		return strings.TrimSpace(schema.ShortName(c.Type) + " " + c.Field)
	}
	return schema.JoinPath(schema.ShortName(c.Type), c.Field)
}

// Subject names the change as its users know it, as in "Pod.spec.containers[].restartPolicy".
func (c *Change) Subject() string {
	if len(c.Paths) == 0 || c.Context.NotInJSON {
		return c.Name()
	}
	// A change to a type as a whole is not one to the field that uses it.
	first := c.Paths[0]
	if first.Kind != "" && first.APIVersion == c.APIVersion && (c.Field != "" || first.Path == "") {
		return first.String()
	}
	return c.Name()
}

// Roots returns the kinds, or the operations, through which the change is met, each once.
func (c *Change) Roots() []string { return rootsOf(c.Paths) }

// WorstPaths returns the paths where the change has its full severity. A new limit on a schema
// has that in the operations that take the schema, and not in those that only answer with it.
func (c *Change) WorstPaths() []Path {
	return sets.Filter(c.Paths, func(p Path) bool { return p.Severity == Ignore })
}

// WorstRoots is Roots for WorstPaths.
func (c *Change) WorstRoots() []string { return rootsOf(c.WorstPaths()) }

func rootsOf(paths []Path) []string {
	return sets.Unique(sets.Map(paths, func(p Path) string { return p.Kind + schema.ShortName(p.Operation) }))
}
