package compare

import (
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// FormatVersion is the version of the JSON form of a Report.
const FormatVersion = 1

// Report is the result of a comparison. Its JSON form is a contract: keys are only ever added.
type Report struct {
	Version int       `json:"version"`
	Old     Side      `json:"old"`
	New     Side      `json:"new"`
	Summary Summary   `json:"summary"`
	Notices []string  `json:"notices,omitempty"` // what was left out, and why
	Changes []*Change `json:"changes"`           // worst first
}

// Side says what was read from one source and compared.
type Side struct {
	Source string    `json:"source"`
	Read   []Reading `json:"read"`

	Release *schema.Release `json:"-"`
}

// Reading is the size of what one family of files gave.
type Reading struct {
	Surface    schema.Surface `json:"surface"`
	Family     schema.Family  `json:"family"`
	Files      int            `json:"files"`
	Types      int            `json:"types"`
	Operations int            `json:"operations,omitzero"`
	GoSources  bool           `json:"goSources,omitzero"`
}

// Summary counts the changes by severity. Accepted changes are among those counts.
type Summary struct {
	Breaking int `json:"breaking"`
	Warning  int `json:"warning"`
	Info     int `json:"info"`
	Accepted int `json:"accepted,omitzero"`
}

// Kind says what became of the field, or of the type, resource or operation when there is no field.
type Kind string

// The kinds of change.
const (
	Added      Kind = "added"
	Removed    Kind = "removed"
	Tombstoned Kind = "tombstoned"
	Retyped    Kind = "retyped"
	Renamed    Kind = "renamed"
	Changed    Kind = "changed"
)

// Change is one cause, however many files show it and however many kinds reach it.
type Change struct {
	Rule       string           `json:"rule"`
	Kind       Kind             `json:"kind"`
	Severity   Severity         `json:"severity"`
	Type       string           `json:"type"`
	Field      string           `json:"field"`
	Number     int32            `json:"number,omitzero"`
	ProtoName  string           `json:"protoName,omitzero"` // where it differs from Field
	APIVersion string           `json:"apiVersion,omitzero"`
	Stability  schema.Stability `json:"stability"`
	Keyword    schema.Keyword   `json:"keyword,omitzero"`
	Old        schema.Value     `json:"old,omitzero"`
	New        schema.Value     `json:"new,omitzero"`
	Gates      []string         `json:"featureGates,omitempty"`
	Breaks     []Break          `json:"breaks,omitempty"`   // for protobuf
	Direction  string           `json:"direction,omitzero"` // "request" or "response", where only that one makes it this severe
	Surfaces   []schema.Surface `json:"surfaces"`
	Paths      []Path           `json:"paths"`
	Also       []Site           `json:"also,omitempty"` // the other places that repeat this change
	Message    string           `json:"message"`
	Help       string           `json:"help,omitzero"`
	Example    schema.Value     `json:"example,omitzero"` // the old version accepts it, and the new one rejects or prunes it
	Accepted   bool             `json:"accepted,omitzero"`
	Reason     string           `json:"reason,omitzero"` // why it is accepted
	Locations  []Location       `json:"locations"`

	Detail      string            `json:"-"` // Message without its subject
	ExamplePath string            `json:"-"` // where in Example the field stands
	Before      *schema.Type      `json:"-"` // the field's type, or the type itself; nil where it is absent
	Parent      *schema.Type      `json:"-"` // the new side of the object that has or had the field
	After       *schema.Type      `json:"-"`
	Tombstone   *schema.Tombstone `json:"-"` // the one that was added, reused or deleted
	Resource    *schema.Resource  `json:"-"` // set when the change is to a kind as a whole
	Operation   bool              `json:"-"` // Type names an operation
	PlainProto  bool              `json:"-"` // protobuf that is not generated from Go
	Swapped     bool              `json:"-"` // it is a difference between the two types of a retyped field

	origin `json:"-"`
}

// Break is what a protobuf change breaks.
type Break string

// What can break.
const (
	Wire Break = "wire"
	JSON Break = "json"
	Code Break = "code" // only generated code
)

// Path is a place where users meet a change: a field of a kind, or a part of an operation.
type Path struct {
	APIVersion string `json:"apiVersion,omitzero"`
	Kind       string `json:"kind,omitzero"`
	Operation  string `json:"operation,omitzero"`
	Path       string `json:"path"`
}

func (p Path) String() string {
	if p.Operation != "" {
		return strings.TrimSpace(p.Operation + " " + p.Path)
	}
	return joinPath(p.Kind, p.Path)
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

// Sites returns the change's own site and those that repeat it.
func (c *Change) Sites() []Site { return append([]Site{{c.Type, c.Field}}, c.Also...) }

// Name returns the type and field without the package, as in "Container.restartPolicy".
func (c *Change) Name() string {
	if c.Operation {
		return strings.TrimSpace(schema.ShortName(c.Type) + " " + c.Field)
	}
	return joinPath(schema.ShortName(c.Type), c.Field)
}

// Subject names the change as its users know it, as in "Pod.spec.containers[].restartPolicy".
func (c *Change) Subject() string {
	if len(c.Paths) > 0 && c.Paths[0].Kind != "" && c.Paths[0].APIVersion == c.APIVersion && (c.Field != "" || c.Paths[0].Path == "") {
		return c.Paths[0].String()
	}
	return c.Name()
}

// Roots returns the kinds, or the operations, through which the change is met, each once.
func (c *Change) Roots() []string {
	var roots []string
	seen := map[string]bool{}
	for _, p := range c.Paths {
		if root := p.Kind + schema.ShortName(p.Operation); !seen[root] {
			seen[root] = true
			roots = append(roots, root)
		}
	}
	return roots
}

// Fails reports whether the change stops a gate whose line is at that severity.
func (c *Change) Fails(line Severity) bool { return !c.Accepted && c.Severity >= line }

// Failures returns the changes that stop a gate whose line is at that severity.
func (r *Report) Failures(line Severity) []*Change {
	var failures []*Change
	for _, c := range r.Changes {
		if c.Fails(line) {
			failures = append(failures, c)
		}
	}
	return failures
}

func summarize(changes []*Change) Summary {
	var s Summary
	for _, c := range changes {
		switch c.Severity {
		case Breaking:
			s.Breaking++
		case Warning:
			s.Warning++
		default:
			s.Info++
		}
		if c.Accepted {
			s.Accepted++
		}
	}
	return s
}

func joinPath(path, next string) string {
	if path == "" || next == "" || strings.HasPrefix(next, "[]") {
		return path + next
	}
	return path + "." + next
}
