package regular

import (
	"fmt"
	"regexp"
	"strings"
)

// Before returns a pattern for the strings that sort before one: its beginnings, alone or with a lesser character next.
func Before(bound string) string {
	options := []string{`[^\s\S]`}
	for i, r := range bound {
		start := regexp.QuoteMeta(bound[:i])
		if options = append(options, start+"$"); r > 0 {
			options = append(options, fmt.Sprintf(`%s[\x00-\x{%x}]`, start, r-1))
		}
	}
	return "^(?:" + strings.Join(options, "|") + ")"
}
