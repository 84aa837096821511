package report

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// renderGitHub prints workflow commands, which GitHub Actions shows as annotations.
func renderGitHub(r *compare.Report, o Options) (string, error) {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, c := range r.Changes {
		level := "notice"
		if c.Fails(min(o.line(), compare.Breaking)) {
			level = "error"
		} else if c.Fails(compare.Warning) {
			level = "warning"
		}
		fmt.Fprintf(&b, "::%s ", level)
		if place, ok := placeOf(c); ok {
			fmt.Fprintf(&b, "file=%s,", property.Replace(plain.Line(place.Path)))
			// A line of the old side would point at something else in the new file.
			if place.Side == "new" {
				fmt.Fprintf(&b, "line=%d,", place.Line)
			}
		}
		fmt.Fprintf(&b, "title=%s (%s)::%s\n", c.Rule, c.Severity, data.Replace(fullMessage(c)))
	}
	for _, notice := range r.Notices {
		fmt.Fprintf(&b, "::notice title=apidelta::%s\n", data.Replace(plain.Line(notice)))
	}
	return b.String() + summary(r) + "\n", nil
}
