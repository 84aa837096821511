package validate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/validate"
)

// A document with many schemas takes another way through kin-openapi.
func TestManySchemasChangeNoProblem(t *testing.T) {
	problems := func(schema string, others int) []validate.Problem {
		var text strings.Builder
		text.WriteString("openapi: 3.0.3\ninfo: {title: Things, version: '1'}\npaths: {}\ncomponents:\n  schemas:\n")
		fmt.Fprintf(&text, "    A: %s\n", schema)
		for i := range others {
			fmt.Fprintf(&text, "    B%d: {type: string}\n", i)
		}
		source := fixture.Files{"api.yaml": text.String()}.Source()
		return validate.Release(source.FS, fixture.Load(t, source)[0]).Problems
	}
	for schema, count := range map[string]int{
		"{type: string}":                 0,
		"{type: integer, default: one}":  1,
		"{type: string, description: 1}": 1,
		"{type: string, MinLength: 1}":   1,
	} {
		few, many := problems(schema, 1), problems(schema, 600)
		if len(few) != count || fmt.Sprint(few) != fmt.Sprint(many) {
			t.Errorf("%s: got %v, and among many %v", schema, few, many)
		}
	}
}
