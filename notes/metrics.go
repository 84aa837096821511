package notes

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// MetricLists are where a Kubernetes checkout lists its stable and beta metrics, or once did.
var MetricLists = []string{
	"hack/tools/instrumentation/testdata/stable-metrics-list.yaml",
	"test/instrumentation/testdata/stable-metrics-list.yaml",
}

// Metrics is such a list, by the metrics' full names.
type Metrics map[string]Metric

// Metric is what the list says of one metric.
type Metric struct {
	Type         string       // such as counter or histogram
	Stability    string       // stable or beta
	DeprecatedIn string       // a release; empty while it is not deprecated
	Labels       schema.Value // a sorted list
	Buckets      schema.Value // a list, for a histogram
}

// ReadMetrics reads the list of the checkout in a folder. It returns nil where there is none.
func ReadMetrics(fsys fs.FS, dir string) (Metrics, error) {
	tree := files.In(fsys)
	i := slices.IndexFunc(MetricLists, func(list string) bool { return tree.Exists(path.Join(dir, list)) })
	if i < 0 {
		return nil, nil
	}
	file, err := tree.Read(path.Join(dir, MetricLists[i]))
	if err != nil {
		return nil, err
	}
	list, err := document.ParseList(file, "metrics")
	if err != nil {
		return nil, err
	}
	metrics := Metrics{}
	for entry := range list.Each {
		text := func(key string) string { return entry.Get(key).String() }
		if text("name") == "" {
			return nil, file.Pos(int(entry.Line)).Errorf("a metric needs a `name`")
		}
		metric := Metric{
			Type: strings.ToLower(text("type")), Stability: strings.ToLower(text("stabilityLevel")),
			DeprecatedIn: text("deprecatedVersion"), Labels: schema.SetOf(entry.Get("labels").Strings()),
		}
		if buckets := entry.Get("buckets"); buckets.Len() > 0 {
			metric.Buckets = buckets.Value()
		}
		metrics[plain.Join("_", text("namespace"), text("subsystem"), text("name"))] = metric
	}
	return metrics, nil
}

// ChangedMetrics returns the metrics in which two lists differ. Both sides need one.
func ChangedMetrics(old, new Metrics) []string {
	if old == nil || new == nil {
		return nil
	}
	return slices.DeleteFunc(sets.Keys(old, new), func(name string) bool {
		was, inOld := old[name]
		now, inNew := new[name]
		return inOld == inNew && was == now
	})
}

// metricNotes writes a note for each sort of change that one pull request made.
func metricNotes(old, new Metrics, credit creditor) []Note {
	pullOf := func(name string) *PullRequest { return credit.metrics[name] }
	var notes []Note
	for _, names := range sets.GroupBy(ChangedMetrics(old, new), pullOf) {
		var told sentences
		for _, name := range names {
			for _, p := range sayOfMetric(name, old, new) {
				told.add(p.Then("."), named(name))
			}
		}
		note := Note{PullRequest: *cmp.Or(pullOf(names[0]), &PullRequest{})}
		notes = append(notes, told.asNotes(note)...)
	}
	sortNotes(notes)
	return notes
}

// sayOfMetric tells of each difference. The list has no alpha metrics, so one that is new in it may have been one of those.
func sayOfMetric(name string, old, new Metrics) []plain.Phrase {
	was, inOld := old[name]
	now, inNew := new[name]
	if !inOld {
		return []plain.Phrase{plain.NewPhrase("Added ", " to the "+plain.Markdown(now.Stability)+" metrics")}
	}
	if !inNew {
		return []plain.Phrase{plain.NewPhrase("Removed ", " from the "+plain.Markdown(was.Stability)+" metrics")}
	}
	var phrases []plain.Phrase
	say := func(before, after string) { phrases = append(phrases, plain.NewPhrase(before, after).Noun("metric")) }
	switch {
	case was.DeprecatedIn == now.DeprecatedIn:
	case now.DeprecatedIn == "":
		say("Took back the deprecation of ", "")
	default:
		say("Deprecated ", " as of "+plain.Markdown(now.DeprecatedIn))
	}
	if was.Stability != now.Stability {
		say("Moved ", " from "+plain.Markdown(was.Stability)+" to "+plain.Markdown(now.Stability))
	}
	if was.Type != now.Type {
		say("Changed the type of ", " from "+plain.Markdown(was.Type)+" to "+plain.Markdown(now.Type))
	}
	if gained := sets.Without(now.Labels.Items(), was.Labels.Items()); len(gained) > 0 {
		say("Added "+sayLabels(gained)+" to ", "")
	}
	if lost := sets.Without(was.Labels.Items(), now.Labels.Items()); len(lost) > 0 {
		say("Removed "+sayLabels(lost)+" from ", "")
	}
	if was.Buckets != now.Buckets && was.Type == now.Type {
		say("Changed the buckets of ", "")
	}
	return phrases
}

func sayLabels(labels []schema.Value) string {
	return plain.Plural(len(labels), "the label") + " " + plain.CodeList(sets.Map(labels, schema.Value.Text))
}
