package helm

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// These look at a chart's text, to tell which of its parts can bear on a CRD.

func mentionsCRD(text string) bool {
	return strings.Contains(text, "ResourceDefinition") || strings.Contains(text, "openAPIV3Schema")
}

func isTemplate(name string) bool { return strings.Contains("/"+name, "/templates/") }
func isValues(name string) bool   { return path.Base(name) == "values.yaml" }

func (c *Chart) findCRDs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.files)), func(name string) bool {
		text := c.files[name].Text
		if isValues(name) && mentionsCRD(text) {
			text = regexp.MustCompile(`(?m)^\s*#.*`).ReplaceAllString(text, "")
		}
		return !mentionsCRD(text) || strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".md.gotmpl") ||
			path.Base(name) == "values.schema.json" || path.Base(name) == "NOTES.txt" || path.Base(name) == ChartFile
	})
}

// FilesWithCRDs returns the files that may have the text of a CRD, under their names in the tree.
func (c *Chart) FilesWithCRDs() []files.File {
	var all []files.File
	for _, name := range c.withCRDs {
		all = append(all, c.files[name])
	}
	return all
}

func (c *Chart) has(test func(name, text string) bool) bool {
	for name, file := range c.files {
		if test(name, file.Text) {
			return true
		}
	}
	return false
}

func (c *Chart) hasArchive() bool {
	return c.has(func(name, _ string) bool { return path.Ext(name) == ".tgz" })
}

// MayHaveCRDs is a quick test that spares most charts from being rendered.
func (c *Chart) MayHaveCRDs() bool { return len(c.withCRDs) > 0 || c.hasArchive() }

// templatesMayGiveCRDs is false for the many charts that have theirs in the crds folder alone.
func (c *Chart) templatesMayGiveCRDs() bool {
	return c.hasArchive() || slices.ContainsFunc(c.withCRDs, func(name string) bool { return isTemplate(name) || isValues(name) }) ||
		c.has(func(name, text string) bool { return isTemplate(name) && strings.Contains(text, ".Files") })
}

// signsOfCRDs returns what a template must have, to give a CRD: its kind, or a way to a helper or file that has it.
func (c *Chart) signsOfCRDs() []string {
	signs := []string{"ResourceDefinition", "openAPIV3Schema"}
	if slices.ContainsFunc(c.withCRDs, func(name string) bool { return !isTemplate(name) && !isValues(name) }) {
		signs = append(signs, ".Files")
	}
	helpers := map[string]string{}
	definition := regexp.MustCompile(`\{\{-?\s*define\s+("[^"]*")`)
	for name, file := range c.files {
		if isTemplate(name) && strings.Contains(file.Text, "define") {
			bodies := definition.Split(file.Text, -1)
			for i, match := range definition.FindAllStringSubmatch(file.Text, -1) {
				helpers[match[1]] += bodies[i+1]
			}
		}
	}
	for i := 0; i < len(signs); i++ {
		for name, body := range helpers {
			if strings.Contains(body, signs[i]) {
				signs = append(signs, name)
				delete(helpers, name)
			}
		}
	}
	return signs
}

func hasAny(text string, signs []string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// leavesOutCRDs reports whether the chart's files have more CRDs than were rendered. A dependency from elsewhere
// in the tree does not count, since it is a chart by itself too, and nor do the tests of helm-unittest.
func (c *Chart) leavesOutCRDs(release *Release) bool {
	count := func(name, text string) int {
		if !schema.LiesIn(name, []string{c.dir}) || schema.LiesIn(name, []string{path.Join(c.dir, "tests")}) {
			return 0
		}
		return strings.Count(text, "ResourceDefinition")
	}
	missing := 0
	for _, file := range c.FilesWithCRDs() {
		missing += count(file.Name, file.Text)
	}
	for _, file := range c.packedManifests() {
		missing += count(file.Name, file.Text)
	}
	for _, file := range release.CRDs {
		missing -= count(file.Name, file.Text)
	}
	for _, output := range release.Templates {
		missing -= count(output.Template.Name, output.Text)
	}
	return missing > 0
}

// packedManifests returns the templates and CRDs of the subcharts that are archives, enabled or not.
func (c *Chart) packedManifests() (manifests []files.File) {
	if !c.hasArchive() {
		return nil
	}
	loaded, err := c.load()
	if err != nil {
		return nil // rendering tells of it
	}
	visit(loaded, func(owner *chart.Chart) {
		for _, file := range slices.Concat(owner.Templates, owner.Files) {
			if text := string(file.Data); (isTemplate(file.Name) || strings.HasPrefix(file.Name, "crds/")) && mentionsCRD(text) {
				if source := c.fileOf(owner, file.Name, file.Data); path.Ext(source.Name) == ".tgz" {
					manifests = append(manifests, source)
				}
			}
		}
	})
	return manifests
}

// Identity stands for what the CRDs of a chart that cannot be rendered depend on: their files, the helpers, and
// the values that those files name. So a new image tag is no change to them.
func (c *Chart) Identity() string {
	var texts, keys []string
	withCRDs := c.withCRDs
	for _, name := range withCRDs {
		for _, match := range regexp.MustCompile(`\.Values\.(\w+)`).FindAllStringSubmatch(c.files[name].Text, -1) {
			keys = append(keys, match[1])
		}
	}
	readsFiles := slices.ContainsFunc(withCRDs, func(name string) bool { return strings.Contains(c.files[name].Text, ".Files") })
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		file := c.files[name]
		mayBeRead := readsFiles && !isTemplate(name) && path.Base(name) != ChartFile && path.Ext(name) != ".md"
		var values map[string]any
		if isValues(name) && !slices.Contains(withCRDs, name) && yaml.Unmarshal(file.Bytes(), &values) == nil {
			for _, key := range keys {
				texts = append(texts, fmt.Sprint(values[key]))
			}
		} else if mayBeRead || slices.Contains(withCRDs, name) || isValues(name) || path.Ext(name) == ".tpl" || path.Ext(name) == ".tgz" {
			texts = append(texts, name, strings.ReplaceAll(file.Text, "\r\n", "\n"))
		}
	}
	texts = append(texts, c.options.text())
	return fmt.Sprint(files.Hash(texts...))
}
