package load

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
)

// foreignFolders hold schemas that are not the source's own API.
var foreignFolders = []string{
	"third_party", "_output", "testdata", "node_modules",
	"zz_generated.featuregated-crd-manifests", // OpenShift merges these parts into the CRDs that it ships
}

// fixtureFolders hold the schemas of tests and examples, unless the source has no others.
var fixtureFolders = []string{"test", "tests", "e2e", "examples", "hack", "design"}

// vendorFolder holds other projects' files, or else is a package about vendors.
const vendorFolder = "vendor"

// entersFolder reports whether a search goes into the folder at a path.
func (found *Inventory) entersFolder(tree *files.Tree, folder string) bool {
	switch name := path.Base(folder); {
	case found.globs.spells(name):
		return true
	case name == vendorFolder:
		return !tree.Exists(folder+"/modules.txt") && !tree.Exists(folder+"/autoload.php") // Go's and Composer's
	default:
		return !slices.Contains(foreignFolders, name) && !strings.HasPrefix(name, ".")
	}
}

// isFixture reports whether a file lies in a folder of tests or examples that the user did not name.
func (found *Inventory) isFixture(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(found.below(name)), "/") {
		if slices.Contains(fixtureFolders, folder) && !found.globs.spells(folder) {
			return true
		}
	}
	return false
}

var (
	apiVersion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^v\d+(?:(?:alpha|beta)\d*)?$`)
	})
	vendorPackage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*package\s+(?:\w+\.)*vendor[.;\s]`)
	})
)

// isVendored reports whether a file is another project's. A package of the project's own called vendor
// shows itself by a version below it, by the package of its .proto files, or by documents right in it.
func (found *Inventory) isVendored(tree *files.Tree, name string) bool {
	_, inside, ok := strings.Cut("/"+found.below(name), "/"+vendorFolder+"/")
	if !ok || found.globs.spells(vendorFolder) {
		return false
	}
	first, _, isDeeper := strings.Cut(inside, "/")
	switch {
	case apiVersion().MatchString(first):
		return false
	case hasExtension(name, ".proto"):
		file, err := tree.Read(name)
		return err != nil || !vendorPackage().MatchString(file.Text)
	}
	return isDeeper
}
