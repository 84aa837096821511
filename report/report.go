// Package report prints what a comparison found. Each format has a file.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// Options adjust a report.
type Options struct {
	Color   bool
	NewAPI  bool             // text too lists the changes' NewFields, as JSON, Markdown and the page always do
	FailOn  compare.Severity // the gate's line; the zero value when the report is no gate
	Version string           // of the tool
}

// line returns the severity from which a change counts as a failure.
func (o Options) line() compare.Severity { return cmp.Or(o.FailOn, compare.Breaking) }

type renderer struct {
	name   string
	render func(*compare.Report, Options) (string, error)
}

var formats = []renderer{
	{"text", renderText},
	{"json", renderJSON},
	{"markdown", renderMarkdown},
	{"html", renderHTML},
	{"github", forCI(ciReport.github)},
	{"gitlab", forCI(ciReport.gitlab)},
	{"sarif", forCI(ciReport.sarif)},
	{"junit", forCI(ciReport.junit)},
}

// Formats returns the names that Write accepts.
func Formats() []string { return sets.Map(formats, func(f renderer) string { return f.name }) }

// Write prints a report in a format.
func Write(w io.Writer, format string, r *compare.Report, options Options) error {
	i := slices.Index(Formats(), format)
	if i < 0 {
		return errors.New(suggest.Unknown("format", format, Formats()))
	}
	text, err := formats[i].render(r, options)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	return err
}

func renderJSON(r *compare.Report, _ Options) (string, error) { return plain.JSON(r) }

// summary is the closing sentence, as in "1 breaking, 2 warnings, 30 info".
func summary(r *compare.Report) string {
	s := r.Summary
	switch {
	case len(r.Changes) == 0 && r.Hidden.Milder:
		return "No changes of this severity; milder ones are not shown"
	case len(r.Changes) == 0:
		return "No changes"
	}
	text := fmt.Sprintf("%d breaking, %s, %d info", s.Breaking, plain.Count(s.Warning, "warning"), s.Info)
	if s.Accepted > 0 {
		text += fmt.Sprintf(" (%d accepted)", s.Accepted)
	}
	if r.Hidden.Milder {
		text += "; milder changes are not shown"
	}
	switch {
	case s.Bump == "" || s.Bump == compare.NoBump || !r.New.HasSemanticVersion():
		return text
	case r.Hidden.Elsewhere:
		return text + "; the whole API calls for a " + string(s.Bump) + " version"
	}
	return text + "; calls for a " + string(s.Bump) + " version"
}

// whatWasRead says what one side gave, as in "swagger.json (707 types), protobuf with Go sources (67 files, 1395 types)".
func whatWasRead(side compare.Side) string {
	names := map[schema.Family]string{
		schema.KubernetesV2: "Kubernetes OpenAPI 2", schema.KubernetesV3: "Kubernetes OpenAPI 3",
		schema.CRDs: "CRDs", schema.REST: "OpenAPI", schema.Protobuf: "protobuf", schema.GoTypes: "Go",
	}
	var parts []string
	for _, r := range side.Read {
		name, sizes := names[r.Family], []string{plain.Count(r.Files, "file"), plain.Count(r.Types, "type")}
		if r.Unchanged == r.Files {
			sizes = []string{plain.Count(r.Files, "unchanged file")}
		} else if r.Unchanged > 0 {
			sizes[0] = plain.Count(r.Unchanged, "unchanged file") + ", " + plain.Count(r.Files-r.Unchanged, "other file")
		}
		if r.GoSources {
			name += " with Go sources"
		}
		if r.Operations > 0 {
			sizes = append(sizes, plain.Count(r.Operations, "operation"))
		}
		parts = append(parts, name+" ("+strings.Join(sizes, ", ")+")")
	}
	return strings.Join(parts, ", ")
}

// placeOf returns the line that an author should look at: one of the new side, where there is one.
func placeOf(c *compare.Change) (compare.Location, bool) {
	if len(c.Locations) == 0 {
		return compare.Location{}, false
	}
	return c.Locations[max(slices.IndexFunc(c.Locations, func(l compare.Location) bool { return l.Side == "new" }), 0)], true
}

// fullMessage is all that a format with one text for each change has to say of it.
func fullMessage(c *compare.Change) string {
	text := c.Message
	if remarks := remarksOn(c, nil); len(remarks) > 0 {
		text += " (" + strings.Join(remarks, ", ") + ")"
	}
	if subject := c.Subject(); subject != c.Name() {
		text += ". At " + subject
	}
	if c.Accepted {
		text += ". Accepted: " + c.Reason
	}
	text = plain.Line(text)
	if c.Help != "" {
		text += "\n" + plain.Lines(c.Help)
	}
	return text
}
