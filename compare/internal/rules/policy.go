package rules

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// Ruling is how a team's policy for protobuf has changed a finding's severity.
type Ruling struct {
	Forbidden schema.Check // the check that makes it breaking
	Allowed   bool         // it would be breaking, and the level lets it pass
	Ignored   bool         // it would be a warning or worse, and buf.yaml leaves its file or package out
}

// underPolicy returns the severity of a finding in protobuf. A level of compatibility takes the place of
// the verdicts about structure, in alpha too, as it does in buf. It says nothing of annotations.
func (f *Finding) underPolicy(severity Severity) Severity {
	at := f.At()
	checks, isStructural := checksOf(f)
	if !isStructural && f.isAboutValues() {
		f.Breaks = 0 // the message decodes, and is then refused
		if at.OuterUse.Has(pair.Answered) && !at.OuterUse.Has(pair.Called) {
			severity = min(severity, Warning)
		}
	}
	policy, file := at.Policy()
	switch {
	case file == nil:
		return severity
	case policy.Ignores(file.Path), policy.IgnoreUnstable && schema.StabilityOf(file.Package) != schema.Stable:
		f.Ignored = severity > Info
		return Info
	case len(policy.Checks) == 0 || !isStructural && !f.isAboutUnpromisedRoutes(policy):
		return severity
	}
	if f.Forbidden = firstForbidden(policy, file, checks); f.Forbidden != "" {
		f.Breaks = cmp.Or(f.Breaks, Code)
		return Breaking
	}
	f.Allowed = severity == Breaking
	return min(severity, Warning)
}

func firstForbidden(policy schema.Policy, file *schema.ProtoFile, checks []schema.Check) schema.Check {
	for _, check := range checks {
		if policy.Forbids(check, file.Path) {
			return check
		}
	}
	return ""
}

// isAboutValues reports whether a finding that is not about structure comes from a validation rule or
// a field behavior. Only a server enforces those, on what it is sent.
func (f *Finding) isAboutValues() bool {
	if f.At().Enclosing().IsPlainProto() {
		_, isDefinition := f.Match.(pair.Definition)
		return !isDefinition
	}
	return false
}

// isAboutUnpromisedRoutes reports whether a finding is about HTTP routes, under a policy that leaves JSON out.
func (f *Finding) isAboutUnpromisedRoutes(policy schema.Policy) bool {
	return f.Facts().Keyword == schema.Routes && !slices.Contains(policy.Checks, "FIELD_SAME_JSON_NAME")
}
