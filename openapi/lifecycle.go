package openapi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

var stabilityLevels = map[string]schema.Stability{
	"draft": schema.Alpha, "alpha": schema.Alpha, "beta": schema.Beta, "stable": schema.Stable,
}

// promise is what a node's extensions say of an operation, parameter or field.
type promise struct {
	stability schema.Stability // empty where they state none
	internal  bool
}

func statedStability(n *document.Node) promise {
	if internal := n.Get("x-internal").True(); internal || n.Get("x-beta").True() {
		return promise{schema.Alpha, internal}
	}
	return promise{stability: stabilityLevels[strings.ToLower(n.Get("x-stability-level").String())]}
}

// lifecycleKeys are the extensions that readLifecycle gives their meaning.
var lifecycleKeys = []string{"x-sunset", "x-stability-level", "x-internal", "x-beta"}

// readLifecycle adds a sunset, a stability that is less than stable and the mark of internal API
// to the keywords of an operation, parameter or field.
func readLifecycle(keywords *schema.Keywords, sunset *document.Node, stated promise) {
	if sunset != nil {
		keywords.Set(schema.Sunset, schema.Quote(dayOf(sunset.Text)))
	}
	if stated.stability != "" && stated.stability != schema.Stable {
		keywords.Set(schema.StatedStability, schema.Quote(string(stated.stability)))
	}
	if stated.internal {
		keywords.Set(schema.Internal, schema.True)
	}
}

// dayOf spells a date as 2006-01-02, and leaves any other text as it is. The last layout is that of the Sunset header.
func dayOf(text string) string {
	for _, layout := range []string{time.RFC3339, time.DateTime, time.RFC1123} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.Format(time.DateOnly)
		}
	}
	return text
}

// versionDepth is how far into a path the API's version can stand: /apis/group/version.
const versionDepth = 3

// urlVersion returns the most stable version under which a path is offered. It is empty for none, which is stable.
func urlVersion(servers []schema.Server, path string) string {
	own := pathVersion(path)
	if len(servers) == 0 {
		return own
	}
	var versions []string
	for _, server := range servers {
		versions = append(versions, cmp.Or(firstVersion(strings.Split(server.Base, "/")), own))
	}
	return slices.MaxFunc(versions, func(a, b string) int {
		return cmp.Compare(schema.StabilityOf(a).Rank(), schema.StabilityOf(b).Rank())
	})
}

// pathVersion reads the API's own version, which leads the path. A later word is only a name.
func pathVersion(path string) string {
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	leading := segments[:max(min(versionDepth, len(segments)-1), 1)]
	if i := slices.IndexFunc(leading, func(s string) bool { return strings.HasPrefix(s, "{") }); i >= 0 {
		leading = leading[:i]
	}
	return firstVersion(leading)
}

func firstVersion(segments []string) string {
	for _, segment := range segments {
		if _, ok := schema.VersionStability(segment); ok {
			return segment
		}
	}
	return ""
}
