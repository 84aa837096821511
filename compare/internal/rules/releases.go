package rules

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// schedule is a step of a kind's declared lifecycle that comes, goes or moves.
type schedule struct {
	Facts
	earlier bool
	hasty   bool // a beta kind is now removed too soon after its deprecation
}

// leastNotice is the number of releases for which Kubernetes' policy keeps a deprecated beta kind.
const leastNotice = 3

var lifecycleKeywords = []schema.Keyword{schema.RemovedIn, schema.DeprecatedIn, schema.ReplacedBy}

func scheduleOf(k pair.Keyword) (schedule, bool) {
	// A deprecation moves the removal with it, and one finding is enough.
	isImplied := k.Name == schema.DeprecatedIn && !k.Same(schema.RemovedIn)
	if !isAbout(k, lifecycleKeywords...) || isImplied || !k.KindHasGoSources() {
		return schedule{}, false
	}
	s := schedule{Facts: factsOf(k)}
	was, now := schema.ParseMinor(s.Old.Text()), schema.ParseMinor(s.New.Text())
	if k.Name == schema.RemovedIn && now > 0 {
		deprecation := schema.ParseMinor(k.Now.Keywords.Get(schema.DeprecatedIn).Text())
		s.earlier = now < was
		s.hasty = k.Stability != schema.Alpha && was == 0 && now < deprecation+leastNotice
	}
	return s, true
}

var _ = define(Rule[schedule]{
	ID:     "lifecycle-changed",
	Doc:    "The `+k8s:prerelease-lifecycle-gen` markers of a kind give it another deprecation, removal or replacement.",
	Effect: harmless,
	Find:   on(scheduleOf),
	Quiet:  quietAbout(lifecycleKeywords...),
	Except: []Exception[schedule]{
		where("the removal is brought forward", func(s schedule) bool { return s.earlier }, breaks),
		where("the removal is within three releases of the deprecation", func(s schedule) bool { return s.hasty }, doubtful),
	},
	Say: func(s schedule) Words {
		return saySchedule(string(s.Keyword), "declared", Facts{Old: spellReplacement(s.Old), New: spellReplacement(s.New)})
	},
})

// spellReplacement turns a marker's "apps,v1,Deployment" into "apps/v1 Deployment". It leaves a release as it is.
func spellReplacement(v schema.Value) schema.Value {
	parts := strings.Split(v.Text(), ",")
	if len(parts) != 3 {
		return v
	}
	return schema.Quote(strings.TrimPrefix(parts[0]+"/"+parts[1], "/") + " " + parts[2])
}
