package document

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/internal/files"
)

// ParseAsKubectl returns the documents of a file of manifests. Like kubectl, it lets a key come twice in YAML.
func ParseAsKubectl(file files.File) ([]Node, error) { return new(Arena).ParseAsKubectl(file) }

// ParseAsKubectl is the package's ParseAsKubectl, with nodes that last until Release.
func (a *Arena) ParseAsKubectl(file files.File) ([]Node, error) {
	docs, err := a.parse(file, lastKeyWins)
	for i := range docs {
		docs[i].ReadAsKubectl()
	}
	return docs, err
}

// oldBoolean returns what YAML 1.1 makes of a word that YAML 1.2 reads as a string.
func oldBoolean(word string) (value, ok bool) {
	switch word {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// isOldBoolean reports whether a node is such a word, without quotes or a tag.
func isOldBoolean(raw *yaml.Node) bool {
	_, ok := oldBoolean(raw.Value)
	return ok && raw.Kind == yaml.ScalarNode && raw.Style == 0
}

// ReadAsKubectl changes the tree to what kubectl and Helm would send. They read YAML 1.1, in which a bare
// on, off, yes, no, y or n is a boolean, as a key too.
func (n *Node) ReadAsKubectl() {
	if n.oldBoolean {
		value, _ := oldBoolean(n.Text)
		n.Kind, n.Text, n.oldBoolean = Bool, strconv.FormatBool(value), false
	}
	renamed := false
	for item := range n.Each {
		item.ReadAsKubectl()
		renamed = renamed || item.oldBooleanKey
	}
	if renamed {
		n.Items = withBooleanKeys(n.Items)
	}
}

// withBooleanKeys returns a new list, since an alias may share the old one. Of keys that become equal, the last wins.
func withBooleanKeys(members []Node) []Node {
	var kept keyedNodes
	for _, member := range slices.Backward(members) {
		if member.oldBooleanKey {
			value, _ := oldBoolean(member.Key)
			member.Key, member.oldBooleanKey = strconv.FormatBool(value), false
		}
		kept.add(member)
	}
	slices.Reverse(kept.nodes)
	return kept.nodes
}
