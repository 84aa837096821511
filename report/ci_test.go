package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
)

// alike returns a report of changes that differ in nothing but their lines. The last is accepted.
func alike(count int) *compare.Report {
	r := &compare.Report{}
	for line := 1; line <= count; line++ {
		r.Changes = append(r.Changes, &compare.Change{
			Rule: "field-removed", Severity: compare.Breaking, Type: "Cart", Field: "note", Message: "Cart.note removed",
			Locations: []compare.Location{{Side: "new", Path: "api/shop.proto", Line: line}},
		})
	}
	r.Changes[count-1].Accepted, r.Changes[count-1].Reason = true, "never used"
	return r
}

func TestGitHubShowsEveryErrorWithinItsLimit(t *testing.T) {
	out := render(t, "github", alike(26))
	if errors := strings.Count(out, "::error "); errors != 10 || !strings.Contains(out, "::error title=16 more::") {
		t.Errorf("%d errors in\n%s", errors, out)
	}
	for line := 10; line <= 25; line++ {
		if !strings.Contains(out, fmt.Sprintf("api/shop.proto:%d: ", line)) {
			t.Errorf("line %d is not told of", line)
		}
	}
}

func TestJUnitNamesNoTwoTestsAlike(t *testing.T) {
	var junit struct {
		Cases []struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(render(t, "junit", alike(2))), &junit); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(junit.Cases); got != "[{Cart.note field-removed} {Cart.note field-removed:2}]" {
		t.Errorf("got %s", got)
	}
}

func TestSARIFHasWhatGitHubRequires(t *testing.T) {
	type text struct{ Text string }
	var sarif struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct{ FullDescription, Help text }
				}
			}
			Results []struct {
				Level               string
				PartialFingerprints struct{ PrimaryLocationLineHash string }
				Locations           []struct {
					PhysicalLocation struct{ Region map[string]int }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(render(t, "sarif", alike(2))), &sarif); err != nil {
		t.Fatal(err)
	}
	for _, rule := range sarif.Runs[0].Tool.Driver.Rules {
		if rule.Help.Text == "" || len(rule.FullDescription.Text) > 1024 {
			t.Errorf("GitHub would not take %+v", rule)
		}
	}
	failed, accepted := sarif.Runs[0].Results[0], sarif.Runs[0].Results[1]
	if failed.Level != "error" || accepted.Level != "note" || failed.PartialFingerprints == accepted.PartialFingerprints {
		t.Errorf("got %+v and %+v", failed, accepted)
	}
	region := fmt.Sprint(accepted.Locations[0].PhysicalLocation.Region)
	if region != "map[endColumn:2 endLine:2 startColumn:1 startLine:2]" {
		t.Errorf("got the region %s", region)
	}
}

func TestGitLabGetsAnIssueForEachChange(t *testing.T) {
	var issues []struct {
		Check                 string `json:"check_name"`
		Fingerprint, Severity string
		Location              struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	if err := json.Unmarshal([]byte(render(t, "gitlab", alike(2))), &issues); err != nil {
		t.Fatal(err)
	}
	failed, accepted := issues[0], issues[1]
	got := fmt.Sprintln(failed.Check, failed.Severity, accepted.Severity, accepted.Location)
	if got != "field-removed critical info {api/shop.proto {2}}\n" || failed.Fingerprint == accepted.Fingerprint {
		t.Errorf("got %+v", issues)
	}
	if empty := render(t, "gitlab", &compare.Report{}); strings.TrimSpace(empty) != "[]" {
		t.Errorf("no changes give %s", empty)
	}
}
