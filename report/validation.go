package report

import (
	"fmt"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
	"github.com/apidelta/apidelta/validate"
)

// ValidationFormats are the formats of Validation.
var ValidationFormats = []string{"text", "json"}

// Validation prints what a validation found.
func Validation(format string, r *validate.Result, o Options) (string, error) {
	if format == "json" {
		return plain.JSON(r)
	}
	t := terminal{color: o.Color}
	for _, p := range r.Problems {
		t.line(t.paint(bold, schema.Position{File: p.File, Line: p.Line}.String()), ": ", t.paint("", p.Message), " ", t.paint(dim, "("+p.Check+")"))
	}
	t.notices(r.Notices)
	t.line(t.paint(bold, fmt.Sprintf("%s in %s", plain.Count(len(r.Problems), "problem"), plain.Count(r.Files, "file"))))
	return t.String(), nil
}
