package document

import (
	"regexp"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// signOfSecret matches the kind of a Kubernetes Secret. It also matches the keys of its values
// near the left margin, since kubectl prints them first and the file may be cut short.
const signOfSecret = `(?m)kind["']?\s*:\s*["']?Secret|^[ -]{0,4}"?(data|stringData)"?:`

// syntaxError keeps back a cause that might quote a Secret.
func syntaxError(file files.File, pos schema.Position, format, cause string) error {
	if regexp.MustCompile(signOfSecret).MatchString(file.Text) {
		return pos.Errorf("invalid %s; the text is not shown, since it may be a Secret's", format)
	}
	return pos.Errorf("invalid %s: %s", format, cause)
}
