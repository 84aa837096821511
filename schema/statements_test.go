package schema

import (
	"fmt"
	"testing"
)

func described(text string) *Type { return &Type{Description: text} }

func TestStage(t *testing.T) {
	for text, want := range map[string]Stability{
		"This is an alpha field and requires enabling X.":          Alpha,
		"This field is alpha-level.":                               Alpha,
		"Limit is an optional, alpha field that caps it.":          Alpha,
		"The holder. (Alpha) Using this field requires a gate.":    Alpha,
		"A bundle. Alpha, gated by the Bundles feature gate.":      Alpha,
		"This is an alpha field. This field is beta.":              Beta,
		"This is a stable field but needs a gate.":                 Stable,
		"This field is GA.":                                        Stable,
		"The alpha field is the opacity of the colour.":            "",
		"The opacity (alpha) of the colour.":                       "",
		"It may be 0 if the alpha feature gate X is enabled.":      "",
		"The fourth channel is alpha.":                             "",
		"A source. (Alpha) Using the namespace field needs a gate": "",
	} {
		if got := described(text).Stage(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDeprecation(t *testing.T) {
	for text, want := range map[string]bool{
		"The host.\nDeprecated: use address.":                                    true,
		"The type:\n* IPv4: An address.\n* FQDN: A name. (Deprecated)\nThe end.": false,
		"The type: * IPv4: An address. * FQDN: A name. (Deprecated) The end.":    false,
		"One of:\n- \"Old\": Deprecated: use New.\n- \"New\": The way.":          false,
		"One of:\n- \"Old\": The way.\n\nDeprecated: use mode.":                  true,
		"One of:\n- \"Old\": The way.\nDeprecated: use mode.":                    true,
		"It replaces the deprecated host field.":                                 false,
	} {
		if _, got := described(text).Deprecation(); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestSaysRequired(t *testing.T) {
	for text, want := range map[string]bool{
		"The name.\nRequired.":                    true,
		"It is ignored Required.":                 true,
		"Required: the monitors.":                 true,
		"The name. This field is required.":       true,
		"Required when the type is Local.":        false,
		"If it is local, this field is required.": false,
		"The name is not required.":               false,
		"The policy defaults to Required.":        false,
		"The time required by a job.":             false,
	} {
		if got := described(text).SaysRequired(); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestSaidDefault(t *testing.T) {
	for text, want := range map[string]string{
		"The wait.\nDefault: \"4h\"":                     "4h",
		"Defaults to 10 seconds. Minimum value is 1.":    "10 seconds",
		"The default value is 1.5.":                      "1.5",
		"Defaults to PreemptLowerPriority if unset.":     "PreemptLowerPriority",
		"Defaults to the wildcard host.":                 "",
		"Defaults to 1 for jobs, and defaults to 2 else": "",
	} {
		if got, _ := described(text).SaidDefault(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if !SameDefault("1m0s", "60 seconds") || !SameDefault("30", "30s") || SameDefault("1m", "1h") {
		t.Error("durations are not compared by their length")
	}
}

func TestSaidLimits(t *testing.T) {
	for _, c := range []struct {
		text  string
		bound Keyword
		want  string
	}{
		{"The maximum number of counters in all sets is 32.", MaxItems, "[32]"},
		{"At least 1 address but no more than 1,000. See v1.2.", MaxItems, "[1000]"},
		{"At least 1 address but no more than 100.", MinItems, "[1]"},
		{"Each is at most 63 characters.", MaxItems, "[]"},
		{"Must not be longer than 256 characters.", MaxBytes, "[256]"},
		{"At most 10 Ki.", MaxBytes, "[]"},
		{"It defaults to 5.", Maximum, "[]"},
	} {
		if got := fmt.Sprint(described(c.text).SaidLimits(c.bound)); got != c.want {
			t.Errorf("%s of %q: got %s, want %s", c.bound, c.text, got, c.want)
		}
	}
}
