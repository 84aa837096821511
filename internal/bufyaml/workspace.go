package bufyaml

import (
	"path"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
)

// WorkspaceName is the file in which version v1 lists the folders of several modules.
const WorkspaceName = "buf.work.yaml"

// ParseWorkspace returns those folders. Its error is a *schema.Error.
func ParseWorkspace(file files.File) ([]string, error) {
	docs, err := document.Parse(file)
	if err != nil || len(docs) == 0 {
		return nil, err
	}
	return pathsBelow(path.Dir(file.Name), docs[0].Get("directories")), nil
}
