package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

type files = fixture.Files

// verdict is an edit and every change that it must give, each as "severity rule name", parted by "; ".
type verdict struct {
	name     string
	old, new files
	want     string
}

func allVerdicts() []verdict {
	return slices.Concat(kubernetesVerdicts(), tombstoneVerdicts(), crdVerdicts(), restVerdicts(), protobufVerdicts())
}

func listed(report *compare.Report) string {
	var lines []string
	for _, c := range report.Changes {
		lines = append(lines, c.Severity.String()+" "+c.Rule+" "+c.Name())
	}
	return strings.Join(lines, "; ")
}

func TestVerdicts(t *testing.T) {
	for _, v := range allVerdicts() {
		t.Run(v.name, func(t *testing.T) {
			options := compare.Options{Examples: true, Descriptions: strings.Contains(v.want, "description-changed")}
			if got := listed(fixture.Compare(t, v.old.Source(), v.new.Source(), options)); got != v.want {
				t.Errorf("\n got %s\nwant %s", got, v.want)
			}
			for _, side := range []files{v.old, v.new} {
				if got := listed(fixture.Compare(t, side.Source(), side.Source(), options)); got != "" {
					t.Errorf("a side differs from itself: %s", got)
				}
			}
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	for _, id := range compare.RuleIDs() {
		if !slices.ContainsFunc(allVerdicts(), func(v verdict) bool { return strings.Contains(v.want, " "+id+" ") }) {
			t.Errorf("no case gives %s", id)
		}
	}
}
