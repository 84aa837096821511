package rules

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// VersionsOf returns the versions that an API has of a kind.
func VersionsOf(api *schema.API, kind *schema.Resource) []*schema.Resource {
	var versions []*schema.Resource
	for _, other := range api.Resources {
		if other.Kind == kind.Kind && other.Group == kind.Group {
			versions = append(versions, other)
		}
	}
	return versions
}

// arrival is a kind that is new in an API version.
type arrival struct {
	Facts
	wasDefined bool // and only not served
	knownKind  bool // other versions had it
	unserved   bool
}

var _ = define(Rule[arrival]{
	ID:     "resource-added",
	Doc:    "A kind is new, or is newly served in an API version.",
	Kind:   Added,
	Effect: harmless,
	Find: on(func(r pair.Resource) (arrival, bool) {
		if r.OldResource != nil {
			return arrival{wasDefined: true}, r.IsNewlyServed()
		}
		return arrival{knownKind: len(VersionsOf(r.Graph.OldAPI, r.NewResource)) > 0, unserved: !r.NewResource.Served}, true
	}),
	Say: func(a arrival) Words {
		w := Words{Detail: "new kind", Several: "new kinds", Note: phrase("Added ", "").With("to")}
		if a.wasDefined {
			return Words{Detail: "now served", Note: phrase("Started serving ", "")}
		}
		if a.knownKind {
			w.Detail, w.Several = "new version", ""
		}
		if a.unserved {
			w.Detail, w.Several = w.Detail+", not served", ""
			w.Note = phrase("Defined ", " without serving it").Several("Defined ", " without serving them")
		}
		return w
	},
})

// timing is how a beta kind's removal stands to the release that its lifecycle markers name.
type timing uint8

const (
	unscheduled timing = iota
	onSchedule
	early
	releaseUnknown
)

// departure is a kind that leaves an API version.
type departure struct {
	Facts
	unserved, deleted bool // one of them, or both where the surfaces have been joined
	wasUnserved       bool
	timing            timing
	removal           int // NN of that release, 1.NN
	migration         migration
}

func departureOf(r pair.Resource) departure {
	d := departure{wasUnserved: !r.OldResource.Served}
	removal := declaredRemoval(r.Graph.OldRelease, r.OldResource.Type)
	if d.wasUnserved || removal == 0 || r.Stability != schema.Beta {
		return d
	}
	d.removal = removal
	switch release := r.Graph.NewRelease; {
	case release.KnownMinor() >= removal:
		d.timing = onSchedule
	case release.Minor > 0:
		d.timing = early
	default:
		d.timing = releaseUnknown
	}
	return d
}

// declaredRemoval returns the release that a kind's lifecycle markers give for its removal.
func declaredRemoval(release *schema.Release, typeName string) int {
	for _, resource := range release.Resources() {
		if resource.Type == typeName && resource.Removal > 0 {
			return resource.Removal
		}
	}
	return 0
}

var excusedDepartures = []Exception[departure]{
	where("that version was already not served", func(d departure) bool { return d.wasUnserved }, doubtful).
		because("it had no clients"),
	where("it is beta, at or after the release that its lifecycle markers name for removal",
		func(d departure) bool { return d.timing == onSchedule }, doubtful).
		because("its removal was due"),
}

func sayDeparture(d departure) Words {
	w := Words{
		Detail: "no longer served",
		Note:   phrase("Stopped serving ", ""),
		Advice: phrase("Move manifests and clients of ", "").With("off"),
	}
	if d.deleted && d.unserved {
		w.Detail += ", and deleted"
	} else if d.deleted {
		w.Detail = "deleted"
		w.Note = phrase("Removed ", "").With("from")
	}
	switch {
	case wasStored(d):
		w.Detail += ", though it is a stored version"
	case d.wasUnserved:
		w.Detail += "; it was not served"
	case d.timing == onSchedule:
		w.Detail += fmt.Sprintf(", as declared for 1.%d", d.removal)
	case d.timing == early:
		w.Detail += fmt.Sprintf(" before its declared removal in 1.%d", d.removal)
	case d.timing == releaseUnknown:
		w.Detail += fmt.Sprintf("; its removal is declared for 1.%d", d.removal)
	}
	return w
}

func helpDeparture(d departure) string {
	if d.timing == releaseUnknown {
		return "If the new side is that release or a later one, say so with --release."
	}
	return d.migration.help()
}

func wasStored(d departure) bool { return d.migration.certain }

var _ = define(Rule[departure]{
	ID:     "resource-unserved",
	Doc:    "A kind is no longer served in an API version, so its clients get 404.",
	Kind:   Removed,
	Effect: breaks,
	Find: on(func(r pair.Resource) (departure, bool) {
		isUnlisted := r.NewResource == nil && r.Graph.ListsServed
		if !isUnlisted && !r.IsUnserved() {
			return departure{}, false
		}
		d := departureOf(r)
		d.unserved = true
		return d, true
	}),
	Except: excusedDepartures,
	Say:    sayDeparture,
	Help:   helpDeparture,
})

var _ = define(Rule[departure]{
	ID:     "resource-deleted",
	Doc:    "A kind's definition is gone from an API version, so objects stored in it no longer decode.",
	Kind:   Removed,
	Effect: breaks,
	Breaks: Wire | JSON,
	Find: on(func(r pair.Resource) (departure, bool) {
		if r.NewResource != nil || r.Graph.ListsServed {
			return departure{}, false
		}
		d := departureOf(r)
		d.deleted, d.migration = true, migrationFor(r)
		return d, true
	}),
	Except: append([]Exception[departure]{
		where("it was a CRD's storage version, or is in its `status.storedVersions`; this holds in alpha too", wasStored, breaks).
			because("objects are stored in it").inAlphaToo(),
	}, excusedDepartures...),
	Say:  sayDeparture,
	Help: helpDeparture,
})

// JoinedWith adds to protobuf's finding of a kind that comes or goes what OpenAPI knows: whether it is served.
// It returns nil for any other findings.
func (f *Finding) JoinedWith(openAPI *Finding) *Finding {
	switch twin := openAPI.Statement.(type) {
	case statement[arrival]:
		if _, isKind := f.Statement.(statement[arrival]); isKind {
			return with(f, twin.facts)
		}
	case statement[departure]:
		if own, isKind := f.Statement.(statement[departure]); isKind && own.facts.deleted {
			twin.facts.deleted = true
			return with(f, twin.facts)
		}
	}
	return nil
}

var _ = define(Rule[Facts]{
	ID: "storage-version-new",
	Doc: "A version that is new is also the storage version, while an older one is served. " +
		"After a rollback, stored objects cannot be read.",
	Effect: doubtful,
	Find: on(func(r pair.Resource) (Facts, bool) {
		if r.OldResource != nil || !r.NewResource.Keywords.Has(schema.Storage) {
			return Facts{}, false
		}
		return Facts{}, slices.ContainsFunc(VersionsOf(r.Graph.OldAPI, r.NewResource), func(older *schema.Resource) bool {
			kept := r.Graph.NewAPI.Resources[older.ID()]
			return kept != nil && kept.Served
		})
	}),
	Say: always(Words{Detail: "is new, and already the storage version", Note: phrase("Started storing ", "")}),
})

var _ = define(Rule[Facts]{
	ID:     "storage-version-changed",
	Doc:    "Objects are now stored in another of the existing versions.",
	Effect: harmless,
	Find:   onKeyword(Facts.added, schema.Storage),
	Quiet:  quietAbout(schema.Storage), // the version that takes over tells of it
	Say:    always(Words{Detail: "is now the storage version", Note: phrase("Started storing ", "")}),
})

// drift is a field that other versions of its kind cannot hold.
type drift struct {
	Facts
	versions     string // those, listed for people
	ours, theirs string // its type here and in those; both empty where they lack it
	converts     bool   // code turns one version into another
}

var _ = define(Rule[drift]{
	ID: "versions-differ",
	Doc: "The served versions of a kind newly differ in a field, or in its type. " +
		"A client that updates an object through the other version loses the value.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Find: on(func(d pair.Drift) (drift, bool) {
		found := drift{versions: plain.List(d.Versions), converts: d.Converter != schema.NoConverter}
		if d.Theirs != nil {
			found.ours, found.theirs = d.New.String(), d.Theirs.String()
		}
		return found, true
	}),
	Pin: func(d drift) []string { return []string{d.versions, d.ours, d.theirs} },
	Say: func(d drift) Words {
		if d.theirs != "" {
			return Words{Detail: d.ours + " here and " + d.theirs + " in " + d.versions + ", so not every value makes a round trip"}
		}
		loss := " not in " + d.versions + ", so a round trip loses "
		if d.converts {
			loss = " not in " + d.versions + ", so a round trip can lose "
		}
		return Words{Detail: "is" + loss + "it", Several: "are" + loss + "them"}
	},
	Help: func(d drift) string {
		if d.converts {
			return "Declare it alike in each served version, or have the conversion keep its value, as in an annotation."
		}
		return "Declare it alike in each served version."
	},
})
