package rules

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// daysUntil returns the days from a graph's date to a sunset, and reports whether that is a date at all.
func daysUntil(sunset schema.Value, g *pair.Graph) (int, bool) {
	day, err := time.Parse(time.DateOnly, sunset.Text())
	const secondsInADay = 24 * 60 * 60
	return int(day.Unix()/secondsInADay - g.Date.Unix()/secondsInADay), err == nil
}

// lapse is the sunset of something that is gone.
type lapse struct {
	Facts
	sunset string // empty where it had none
	isDue  bool
}

func lapseAt(p *pair.Place) lapse {
	if p.Old == nil {
		return lapse{}
	}
	sunset := p.Graph.OldAPI.Resolve(p.Old).Keywords.Get(schema.Sunset)
	days, isDate := daysUntil(sunset, p.Graph)
	if !isDate {
		return lapse{}
	}
	return lapse{sunset: sunset.Text(), isDue: days <= 0}
}

const sunsetHasCome = "its `x-sunset` has come"

// say returns what follows the words for a removal.
func (l lapse) say() string {
	switch {
	case l.sunset == "":
		return ""
	case l.isDue:
		return "after its sunset of " + l.sunset
	}
	return "before its sunset of " + l.sunset
}

// after adds the sunset to some words.
func (l lapse) after(detail string) string { return plain.Join(", ", detail, l.say()) }

// saySchedule tells of a day or a release that is set for something, such as its sunset. Verb is said of a first one.
func saySchedule(name, verb string, f Facts) Words {
	w := Words{
		Detail: name + " " + f.Old.Text() + " → " + f.New.Text(),
		Note:   phrase("Set the "+name+" of ", " to "+code(f.New)),
		Advice: phrase("Stop using ", " before "+code(f.New)),
	}
	if f.removed() {
		w.Detail, w.Note = name+" "+f.Old.Text()+" withdrawn", phrase("Withdrew the "+name+" of ", "")
	} else if f.added() {
		w.Detail = name + " " + f.New.Text() + " " + verb
	}
	return w
}

// sunset is a date of removal that comes, goes or moves.
type sunset struct {
	Facts
	earlier bool
	dubious bool // it is no date, or is announced only once it has passed
	notice  int  // the days that the settings demand, where it gives fewer
}

var _ = define(Rule[sunset]{
	ID: "sunset-changed",
	Doc: "An `x-sunset`, the day from which an operation, parameter or field may be removed, " +
		"is new, different or gone.",
	Effect: harmless,
	Find: on(func(k pair.Keyword) (sunset, bool) {
		s := sunset{Facts: factsOf(k)}
		if k.Name != schema.Sunset || s.removed() {
			return s, k.Name == schema.Sunset
		}
		promised, wasDate := daysUntil(s.Old, k.Graph)
		days, isDate := daysUntil(s.New, k.Graph)
		s.earlier = wasDate && isDate && days < promised
		s.dubious = !isDate || !wasDate && days < 0
		if notice := k.Graph.NoticeDays[k.Stability]; isDate && !wasDate && notice > 0 && days < notice {
			s.notice = notice
		}
		return s, true
	}),
	Except: []Exception[sunset]{
		where("it is brought forward", func(s sunset) bool { return s.earlier }, breaks),
		where("it gives less notice than `noticeDays` demands", func(s sunset) bool { return s.notice > 0 }, breaks),
		where("it is no date, or has passed when it is announced", func(s sunset) bool { return s.dubious }, doubtful).
			because("it is no future date"),
	},
	Say: func(s sunset) Words {
		w := saySchedule("sunset", "announced", s.Facts)
		if s.notice > 0 {
			w.Detail += fmt.Sprintf(", with less than %d days' notice", s.notice)
		}
		return w
	},
})

// promise returns the stability that a keyword's value states. Stable goes without saying.
func promise(v schema.Value) schema.Stability {
	return cmp.Or(schema.Stability(v.Text()), schema.Stable)
}

var _ = define(Rule[Facts]{
	ID: "stability-changed",
	Doc: "An operation, parameter or field is less stable than it was promised to be, " +
		"by `x-stability-level`, `x-internal`, `x-beta` or the version in its URL.",
	Effect: breaks,
	Find:   onKeyword(anyDifference, schema.StatedStability),
	Quiet:  quietAbout(schema.Internal), // the stability that it gives tells of it
	Except: []Exception[Facts]{
		where("it is more stable", func(f Facts) bool { return promise(f.New).Rank() > promise(f.Old).Rank() }, harmless),
	},
	Say: func(f Facts) Words {
		old, new := string(promise(f.Old)), string(promise(f.New))
		return Words{
			Detail: "stability " + old + " → " + new,
			Note:   changedFromTo("stability", old, new),
			Advice: phrase("Stop relying on ", " to stay unchanged"),
		}
	},
})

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
