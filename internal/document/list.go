package document

import (
	"cmp"

	"github.com/apidelta/apidelta/internal/files"
)

// ParseList parses a file that must be one list. Items says of what, for the error.
func ParseList(file files.File, items string) (*Node, error) {
	docs, err := Parse(file)
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 || docs[0].Kind != List {
		return nil, cmp.Or(file.Damage(), file.Pos(1).Errorf("expected a list of %s", items))
	}
	return &docs[0], nil
}
