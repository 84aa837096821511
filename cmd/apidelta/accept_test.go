package main

import (
	"strings"
	"testing"
)

// Whatever values a change has, its entry must read back as matching it.
func TestEveryBreakCanBeAccepted(t *testing.T) {
	for _, c := range verdictCases(t) {
		if c.header["verdict"] != "breaking" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			c.unpack(t)
			c.check("--examples=false", "--accept", "agreed")
			if code, report := c.check("--examples=false"); code != exitOK || strings.Contains(report, "--prune") {
				t.Errorf("after --accept:\n%s", report)
			}
		})
	}
}
