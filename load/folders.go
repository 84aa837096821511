package load

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/helm"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// foreignFolders hold schemas that are not the source's own API.
var foreignFolders = []string{
	"third_party", "_output", "testdata", "node_modules",
	"zz_generated.featuregated-crd-manifests", // OpenShift merges these parts into the CRDs that it ships
}

// fixtureFolders hold the schemas of tests and examples, unless they turn out to be part of the API.
var fixtureFolders = []string{"test", "tests", "e2e", "examples", "hack", "design", "tools"}

// commonNouns are those of them that an API is often about, so that less is needed to show that.
var commonNouns = []string{"design", "tools", vendorFolder}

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
		if slices.Contains(fixtureFolders, folder) && !found.globs.spells(folder) && !found.isOwnPackage(tree, name, folder) {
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

// isOwnPackage reports whether a folder above a file is a part of the API that happens to have such a name.
// The API's own name then has the word too, or the folder stands among other APIs.
func (found *Inventory) isOwnPackage(tree *files.Tree, name, folder string) bool {
	above, inside, _ := strings.Cut("/"+found.below(name), "/"+folder+"/")
	next, _, _ := strings.Cut(inside, "/")
	_, isVersion := schema.VersionStability(next)
	isNoun := slices.Contains(commonNouns, folder)
	// A folder of tests mostly lies at the top, and has copies of what lies next to it.
	isLikely := isNoun || above != ""
	switch {
	case isVersion && (isNoun || slices.Contains([]string{"api", "apis"}, path.Base(above))):
		return true
	case isVersion && (isLikely || !hasExtension(name, documentExtensions...)) && hasSiblingWith(tree, path.Join(found.Dir, above), folder, next):
		return true
	case hasExtension(name, ".proto") && isNoun && folder != vendorFolder && found.modules.lists(path.Join(found.Dir, above, folder)):
		return true
	case hasExtension(name, ".proto"):
		file, _ := tree.Read(name) // one that cannot be read declares no package
		declared := protoPackage().FindStringSubmatch(file.Text)
		if declared == nil {
			return false
		}
		words := strings.Split(declared[1], ".")
		_, isVersioned := schema.VersionStability(words[len(words)-1])
		return slices.Contains(words, folder) && (isNoun || isVersioned && isLikely)
	case !isLikely || folder == vendorFolder || !hasExtension(name, documentExtensions...):
		return false
	}
	parent := path.Join(found.Dir, above)
	if isNoun && tree.Exists(path.Join(parent, folder, helm.ChartFile)) && hasSiblingWith(tree, parent, folder, helm.ChartFile) {
		return true
	}
	if strings.Count(inside, "/") > 1 && (!isNoun || above == "") {
		return false
	}
	file, _ := tree.Read(name) // one that cannot be read has no group
	if openapi.MentionsCRD(file.Text) {
		return strings.Contains(file.Text, "group: "+folder+".") && folder != "test"
	}
	return (strings.Contains(file.Text, "openapi") || strings.Contains(file.Text, "swagger")) &&
		hasSiblingWith(tree, parent, folder, inside)
}

// hasSiblingWith reports whether a folder of no fixtures, right below another, has something at a path.
// Where that path has one folder's name in it, the sibling's may have its own.
func hasSiblingWith(tree *files.Tree, parent, folder, inside string) bool {
	entries, _ := tree.List(parent) // it has been searched
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.IsDir() && !slices.Contains(fixtureFolders, entry.Name()) && !slices.Contains(foreignFolders, entry.Name()) &&
			(tree.Exists(path.Join(parent, entry.Name(), inside)) ||
				tree.Exists(path.Join(parent, entry.Name(), strings.ReplaceAll(inside, folder, entry.Name()))))
	})
}
