package message

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// A proof takes each test of a string to be its formats, and each format to imply its pattern.
func TestFormatsAgreeWithProtovalidate(t *testing.T) {
	pieces := []string{
		"a", "f", "Z", "0", "1", "01", "25", "255", "256", "1.2.3.4", "::", ":", "::1", ".", "-", "_", "/", "/0", "/8", "/128",
		"@", "%", "%20", "[", "]", "?", "#", "//", "a:", ":80", " ", "\n", "é", "|", "~", "v1.", strings.Repeat("a", 63) + ".",
	}
	for name, variants := range textTests {
		for arguments, test := range variants {
			whole := format{call: name + strings.NewReplacer("[", "(", "]", ")", " ", ", ").Replace(arguments)}
			var seeds []string
			patterns := map[string]*regexp.Regexp{}
			for _, f := range slices.Concat(test...) {
				patterns[f.call] = regexp.MustCompile("^" + f.pattern + "$")
				for _, sample := range f.samples {
					if seeds = append(seeds, sample.Text()); !f.holds(sample.Text()) {
						t.Errorf("%s is no sample of %s", sample, f.call)
					}
				}
			}
			lacks := func(text string) func(format) bool {
				return func(f format) bool {
					isTooLong := f.longest > 0 && utf8.RuneCountInString(text) > f.longest
					return isTooLong || !patterns[f.call].MatchString(text) || !f.holds(text)
				}
			}
			t.Run(whole.call, rapid.MakeCheck(func(t *rapid.T) {
				parts := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(seeds, pieces)), 0, 6).Draw(t, "parts")
				for i := range parts {
					text := strings.Join(parts[i:], "")
					got := slices.ContainsFunc(test, func(all []format) bool { return !slices.ContainsFunc(all, lacks(text)) })
					if want := whole.holds(text); got != want {
						t.Fatalf("%q: the formats say %v, and protovalidate %v", text, got, want)
					}
				}
			}))
		}
	}
}
