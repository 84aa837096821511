package compare_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// Each case of a peer's suite must get the peer's verdict, unless it is listed here with the reason.
// A listed case that comes to agree fails too, so that the lists stay true.
var (
	// By the new side's file.
	unlikeOasdiff = map[string]string{
		"nil_revision_subschema_base.yaml":                       "open items that get a schema reject requests",
		"request_param_nullable_to_array_31_base.yaml":           "a list parameter that becomes one value rejects requests",
		"request_param_scalar_to_constrained_array_31_base.yaml": "likewise",
		"request_xml_type_compatible_revision.yaml":              "an XML body of another type rejects requests",
		"response_optional_property_removed_revision.yaml":       "clients that read an optional field lose their data",
		"request_property_all_of_removed_base.yaml":              "an allOf part that changes no field leaves the same values valid",
		"transition_claims_enum_revision.yaml":                   "a type that only widens leaves every request valid",
	}
	// By case and type.
	unlikeBuf = map[string]string{
		"breaking_field_same_java_utf8_validation Other3Entry": "the entry type of a map is told as its message",
		"breaking_field_same_java_utf8_validation S3Entry":     "likewise",
	}
	// By case and property.
	unlikeCrdify = map[string]string{
		"maxvaluedecreased config": "an object that declares no field keeps none, so it meets any maxProperties",
	}
)

// hold fails where a case agrees with its peer and is listed, or disagrees and is not.
func hold(t *testing.T, agrees bool, listed map[string]string, key, got string) {
	t.Helper()
	if why, isListed := listed[key]; agrees && isListed {
		t.Errorf("%q now agrees, though it is listed because %s", key, why)
	} else if !agrees && !isListed {
		t.Errorf("%q does not agree: %s", key, got)
	}
}

func TestPeerOasdiff(t *testing.T) {
	dir := fixture.Shared(t, "peer-cases", "oasdiff")
	for _, row := range table(t, "peer-cases", "oasdiff.tsv") {
		old, new, breaks := row[0], row[1], row[2] == "breaking"
		t.Run(old+" to "+new, func(t *testing.T) {
			r := onDisk(t, filepath.Join(dir, old), filepath.Join(dir, new))
			hold(t, (r.Summary.Breaking > 0) == breaks, unlikeOasdiff, new, listed(r))
			if breaks && len(r.Failures(compare.Warning)) == 0 {
				t.Errorf("it breaks for oasdiff, and gives only: %s", listed(r))
			}
		})
	}
}

func TestPeerBuf(t *testing.T) {
	for _, row := range table(t, "peer-cases", "buf.tsv") {
		name, broken := row[0], row[1]
		t.Run(name+" "+broken, func(t *testing.T) {
			dir := fixture.Shared(t, "peer-cases", "buf", name)
			r := onDisk(t, dir+"/old", dir+"/new")
			isOfIt := func(c *compare.Change) bool { return slices.Contains(strings.Split(c.Type, "."), broken) }
			hold(t, slices.ContainsFunc(r.Failures(compare.Warning), isOfIt), unlikeBuf, name+" "+broken, listed(r))
		})
	}
}

func TestPeerCrdify(t *testing.T) {
	for _, row := range table(t, "peer-cases", "crdify.tsv") {
		name, property := row[0], row[1]
		t.Run(name+" "+property, func(t *testing.T) {
			dir := fixture.Shared(t, "peer-cases", "crdify", name)
			r := onDisk(t, dir+"/a.yaml", dir+"/b.yaml")
			failures := slices.DeleteFunc(r.Failures(compare.Warning), func(c *compare.Change) bool {
				return !slices.Contains(strings.Split(c.Field, "."), property)
			})
			hold(t, len(failures) > 0, unlikeCrdify, name+" "+property, listed(r))
			for _, c := range failures {
				if rule, _ := compare.RuleNamed(c.Rule); rule.Effect.Request == compare.Breaking && c.Example == "" {
					t.Errorf("%s has no example", c.Message)
				}
			}
		})
	}
}
