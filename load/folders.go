package load

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// foreignFolders hold schemas that are not the source's own API.
var foreignFolders = []string{
	"third_party", "_output", "testdata", "node_modules",
	"zz_generated.featuregated-crd-manifests", // OpenShift merges these parts into the CRDs that it ships
}

// fixtureFolders hold the schemas of tests and examples, unless the source has no others.
var fixtureFolders = []string{"test", "tests", "e2e", "examples", "hack"}

// doubtfulFolders are fixture folders too, unless they turn out to be packages of the API.
var doubtfulFolders = []string{"design", "tools"}

// vendorFolder holds other projects' files, or else is a package about vendors.
const vendorFolder = "vendor"

// entersFolder reports whether a search goes into the folder at a path.
func (found *Inventory) entersFolder(tree *files.Tree, folder string) bool {
	switch name := path.Base(folder); {
	case found.globs.spells(name), name == ".well-known": // the one hidden folder that servers publish
		return true
	case name == vendorFolder:
		return !tree.Exists(folder+"/modules.txt") && !tree.Exists(folder+"/autoload.php") // Go's and Composer's
	default:
		return !slices.Contains(foreignFolders, name) && !strings.HasPrefix(name, ".")
	}
}

// isFixture reports whether a file lies in a folder of tests or examples that the user did not name.
func (found *Inventory) isFixture(tree *files.Tree, name string) bool {
	for folder := range strings.SplitSeq(path.Dir(found.below(name)), "/") {
		switch {
		case found.globs.spells(folder):
		case slices.Contains(fixtureFolders, folder):
			return true
		case slices.Contains(doubtfulFolders, folder) && !found.isOwnPackage(tree, name, folder):
			return true
		}
	}
	return false
}

// isVendored reports whether a file is another project's. No tool puts a document right in a vendor folder.
func (found *Inventory) isVendored(tree *files.Tree, name string) bool {
	_, inside, ok := strings.Cut("/"+found.below(name), "/"+vendorFolder+"/")
	if !ok || found.globs.spells(vendorFolder) || found.isOwnPackage(tree, name, vendorFolder) {
		return false
	}
	return strings.Contains(inside, "/") || hasExtension(name, ".proto")
}

var protoPackage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)`) })

// isOwnPackage reports whether a folder above a file is a package of the API that happens to have
// such a name. It shows that by an API version right below it, or by the package of a .proto file.
func (found *Inventory) isOwnPackage(tree *files.Tree, name, folder string) bool {
	_, inside, _ := strings.Cut("/"+found.below(name), "/"+folder+"/")
	next, _, _ := strings.Cut(inside, "/")
	if _, isVersion := schema.VersionStability(next); isVersion {
		return true
	}
	if !hasExtension(name, ".proto") {
		return false
	}
	file, _ := tree.Read(name) // one that cannot be read declares no package
	declared := protoPackage().FindStringSubmatch(file.Text)
	return declared != nil && slices.Contains(strings.Split(declared[1], "."), folder)
}
