package apiserver

import (
	"cmp"
	"sort"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/apidelta/apidelta/schema"
)

// CEL grows with Kubernetes. This file asks the server's versioned environments which release a rule needs.
// A release is NN of 1.NN.

const (
	firstWithRules           = 25 // earlier servers drop a CRD's rules
	firstWithOptionalOldSelf = 30 // earlier ones drop that keyword, and so give oldSelf another type
)

// Need is a CEL rule that the older servers refuse.
type Need struct {
	Release int // the first that takes it
	Version string
	Path    schema.Path
	Rule    string
	Message string // of the release before
}

// NewNeeds returns the rules of a CRD that some release refuses, and that its earlier form, if any, did not have.
func NewNeeds(old, new *schema.CRD, release int) []Need {
	known := rulesByText(old)
	fresh := rulesByText(new)
	for key := range known {
		delete(fresh, key)
	}
	if len(fresh) == 0 {
		return nil
	}
	earlier := map[string]splitVersion{}
	if old != nil {
		for _, v := range split(old).versions {
			earlier[v.name()] = v
		}
	}
	var needs []Need
	for _, v := range split(new).versions {
		if len(fresh) == 0 || v.root == nil {
			continue
		}
		changed := (&edit{old: earlier[v.name()].root, new: v.root}).cut(nil, false)
		for _, rule := range rulesOfSchema(changed) {
			if key := keyOfRule(rule.ValidationRule); fresh[key] {
				delete(fresh, key)
				needs = append(needs, rule.needs(v.name(), max(release, firstWithRules))...)
			}
		}
	}
	return needs
}

// NeededRelease returns the first release that takes all of a CRD's rules. It returns 0 if the given release does.
func NeededRelease(crd *schema.CRD, release int) int {
	needed := 0
	for _, need := range NewNeeds(nil, crd, release) {
		needed = max(needed, need.Release)
	}
	return needed
}

// ruleKey is what decides whether a rule compiles.
type ruleKey struct {
	rule, messageExpression string
	optionalOldSelf         bool
}

func keyOfRule(r v1.ValidationRule) ruleKey {
	return ruleKey{r.Rule, r.MessageExpression, r.OptionalOldSelf != nil && *r.OptionalOldSelf}
}

// rulesByText finds a CRD's rules without decoding its schemas. The CRD may be nil.
func rulesByText(crd *schema.CRD) map[ruleKey]bool {
	if crd == nil {
		return nil
	}
	keys := map[ruleKey]bool{}
	for rest, found := string(crd.Manifest), true; found; {
		if _, rest, found = strings.Cut(rest, `"`+rulesKey+`":`); !found {
			break
		}
		var rules v1.ValidationRules
		_ = json.UnmarshalDecode(jsontext.NewDecoder(strings.NewReader(rest)), &rules) // malformed rules are refusals
		for _, rule := range rules {
			keys[keyOfRule(rule)] = true
		}
	}
	return keys
}

// rulesOfSchema returns nothing for a schema that no server takes.
func rulesOfSchema(text []byte) []placedRule {
	defer func() { _ = recover() }() // as in validateDefinition
	root, err := decodeSchema(text)
	if err != nil {
		return nil
	}
	return rulesIn(root, validation.RootCELContext(root), nil)
}

// needs returns one need if a release refuses the rule. One that every release refuses is a Refusal instead.
func (r placedRule) needs(inVersion string, release int) []Need {
	newest := int(environment.DefaultCompatibilityVersion().Minor()) + 1
	if release >= newest || r.complaintOf(release) == "" || r.complaintOf(newest) != "" {
		return nil
	}
	first := release + sort.Search(newest-release, func(i int) bool { return r.complaintOf(release+i) == "" })
	return []Need{{Release: first, Version: inVersion, Path: r.path, Rule: r.Rule, Message: r.complaintOf(first - 1)}}
}

// complaintOf returns why a release would not take the rule as a new one, or nothing.
func (r placedRule) complaintOf(release int) string {
	info, _ := r.at.TypeInfo() // it gave the rule
	holder, declared, rules := *info.Schema, info.DeclType, v1.ValidationRules{r.ValidationRule}
	if len(holder.Properties) > manyFields {
		holder = *typesIn(info.Schema, textOfRules(rules), &strings.Builder{})
		declared = model.SchemaDeclType(&holder, len(r.path) == 0 || holder.XEmbeddedResource)
	}
	holder.XValidations = rules
	if release < firstWithOptionalOldSelf {
		holder.XValidations[0].OptionalOldSelf = nil
	}
	// So that it can be rolled back, a server takes only what the release before it could run.
	base := environment.MustBaseEnvSet(version.MajorMinor(1, uint(release-1)))
	results, err := cel.Compile(&holder, declared, celconfig.PerCallLimit, base, cel.NewExpressionsEnvLoader())
	if err != nil {
		return err.Error()
	}
	failure := cmp.Or(results[0].Error, results[0].MessageExpressionError)
	if failure == nil {
		return ""
	}
	// It reads "compilation failed: ERROR: <input>:1:5: undeclared reference to 'isIP' (in container '')", and goes on.
	firstLine, _, _ := strings.Cut(failure.Detail, "\n")
	if _, located, ok := strings.Cut(firstLine, "<input>:"); ok {
		_, firstLine, _ = strings.Cut(located, " ")
	}
	return steady(strings.TrimSuffix(firstLine, " (in container '')"))
}
