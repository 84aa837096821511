package compare_test

import (
	"encoding/csv"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/report"
	"github.com/apidelta/apidelta/schema"
)

var releaseSteps = [][2]string{{"v1.27", "v1.28"}, {"v1.28", "v1.29"}, {"v1.29", "v1.30"}, {"v1.33", "v1.34"}}

func table(t *testing.T, parts ...string) [][]string {
	t.Helper()
	data, err := os.ReadFile(fixture.Shared(t, parts...))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(data)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func onDisk(t *testing.T, old, new string) *compare.Report {
	t.Helper()
	return fixture.Compare(t, fixture.OnDisk(old), fixture.OnDisk(new), compare.Options{Examples: true})
}

func releaseStep(t *testing.T, step [2]string, part string) *compare.Report {
	t.Helper()
	return onDisk(t, fixture.Shared(t, "kubernetes", step[0], part), fixture.Shared(t, "kubernetes", step[1], part))
}

// fieldRows lists the changes that the expected tables cover: no renames, and nothing below a swapped type.
func fieldRows(r *compare.Report, surface string) []string {
	var rows []string
	for _, c := range r.Changes {
		if c.Field != "" && !c.Context.Swapped && c.Kind != compare.Changed && c.Kind != compare.Renamed && slices.Contains(c.Surfaces, schema.Surface(surface)) {
			rows = append(rows, string(c.Kind)+" "+c.Type+" "+c.Field)
		}
	}
	slices.Sort(rows)
	return rows
}

func TestKubernetesReleases(t *testing.T) {
	for _, step := range releaseSteps {
		t.Run(step[0], func(t *testing.T) {
			expected := table(t, "kubernetes", "expected", step[0]+"-"+step[1]+".tsv")
			both := releaseStep(t, step, "")
			for surface, part := range map[string]string{"openapi": "api/openapi-spec/swagger.json", "proto": "staging"} {
				var want []string
				for _, row := range expected {
					if row[0] == surface { // there are no Go sources here
						want = append(want, strings.Replace(strings.Join(row[1:], " "), "tombstoned", "removed", 1))
					}
				}
				slices.Sort(want)
				if got := fieldRows(releaseStep(t, step, part), surface); !slices.Equal(got, want) {
					t.Errorf("%s alone:\n got %q\nwant %q", surface, got, want)
				}
				if got := fieldRows(both, surface); len(got) != len(want) || surface == "openapi" && !slices.Equal(got, want) {
					t.Errorf("%s with the other surface:\n got %q\nwant %q", surface, got, want)
				}
			}
			var text strings.Builder
			if err := report.Write(&text, "text", both, report.Options{}); err != nil || strings.Count(text.String(), "\n") > 200 {
				t.Errorf("the text report has %d lines (%v)", strings.Count(text.String(), "\n"), err)
			}
			for _, c := range both.Failures(compare.Warning) {
				if name := c.Subject(); !strings.Contains(text.String(), name[strings.LastIndexAny(name, ". ")+1:]) {
					t.Errorf("the text report hides %s", c.Message)
				}
			}
		})
	}
}

func TestSwapShowsWhatItLoses(t *testing.T) {
	if got := listed(releaseStep(t, releaseSteps[1], "")); !strings.Contains(got, "breaking field-removed PersistentVolumeClaimSpec.resources.claims") {
		t.Errorf("resources.claims is not among: %s", got)
	}
}

func TestDeclaredListTypesAreQuiet(t *testing.T) {
	var got []string
	for _, c := range releaseStep(t, releaseSteps[2], "api").Changes {
		if strings.Contains(c.Rule, "list") {
			got = append(got, c.Name())
		}
	}
	if want := []string{"ResourceClaimStatus.reservedFor"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// sameWithoutSharing fails unless one loader for both sides, which parses a shared file once, gives what two loaders give.
func sameWithoutSharing(t fixture.T, old, new load.Source) {
	t.Helper()
	apart, err := compare.Releases(fixture.Load(t, old)[0], fixture.Load(t, new)[0], compare.Options{Descriptions: true})
	if err != nil {
		t.Fatalf("%v", err)
	}
	var texts [2]strings.Builder
	for i, r := range []*compare.Report{apart, fixture.Compare(t, old, new, compare.Options{Descriptions: true})} {
		if err := report.Write(&texts[i], "json", r, report.Options{}); err != nil {
			t.Fatalf("%v", err)
		}
	}
	if texts[0].String() != texts[1].String() {
		t.Fatalf("sharing files changes the report:\n%.2000s\n%.2000s", &texts[0], &texts[1])
	}
}

func TestSharingFilesChangesNothingInReleases(t *testing.T) {
	for _, step := range append(releaseSteps, [2]string{"v3/v1.33", "v3/v1.34"}) {
		sameWithoutSharing(t, load.Source{FS: os.DirFS(fixture.Shared(t, "kubernetes", step[0]))}, load.Source{FS: os.DirFS(fixture.Shared(t, "kubernetes", step[1]))})
	}
}

func TestGatewayAPI(t *testing.T) {
	r := onDisk(t, fixture.Shared(t, "crds/gateway-api/v1.2.0/standard"), fixture.Shared(t, "crds/gateway-api/v1.3.0/standard"))
	for _, want := range []string{"warning bound-loosened GRPCRoute.spec.rules[].matches", "info field-added GRPCRoute.spec.rules[].filters[].requestMirror.percent"} {
		if got := listed(r); !strings.Contains(got, want) || r.Summary.Breaking > 0 || len(r.Changes) > 8 {
			t.Errorf("want a few changes, none breaking, with %q; got %s", want, got)
		}
	}
}
