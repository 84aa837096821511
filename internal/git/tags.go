package git

import (
	"regexp"
	"strconv"
	"strings"
)

// versionTag is a tag that names a version.
type versionTag struct {
	name         string
	prefix       string // such as "api/" or "release-"; tags that share one are a series
	numbers      []int
	isPreRelease bool

	commit  string
	created int64 // in seconds since 1970
}

// line is a minor version of one series, which its patches share.
type line struct {
	prefix       string
	major, minor int
}

func (t versionTag) line() line { return line{t.prefix, t.numbers[0], t.numbers[1]} }

// tagSpelling takes more than semantic versions, since passing over a release excuses what it shipped.
// For that reason too, only a known word makes a pre-release.
type tagSpelling struct{ version, joined, preRelease *regexp.Regexp }

func newTagSpelling() tagSpelling {
	return tagSpelling{
		regexp.MustCompile(`^(.*?[/_@-])??([vVrR]?)(\d+(?:[._-]\d+)*)([^/]*)$`),
		regexp.MustCompile(`^([a-zA-Z]+)()(\d+(?:\.\d+)+)([^/]*)$`),
		regexp.MustCompile(`(?i)^([^+]*[^a-z+])?(alpha|beta|pre|dev|snapshot|nightly|canary|next|test|rc(\b|\d))|^[.-]?[abm]\d+$`),
	}
}

// parse reads tags such as v1.2.0, 2026.01.0, 2026-01-15, v3, release-1.2, go1.2 and api/v1.2.0-rc.1.
func (s tagSpelling) parse(name string) (versionTag, bool) {
	match := s.version.FindStringSubmatch(name)
	if match == nil {
		match = s.joined.FindStringSubmatch(name)
	}
	if match == nil {
		return versionTag{}, false
	}
	prefix, letter, suffix := match[1], match[2], match[4]
	tag := versionTag{name: name, prefix: prefix, isPreRelease: s.preRelease.MatchString(suffix)}
	for digits := range strings.FieldsFuncSeq(match[3], func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(digits) // too many digits give the largest number
		tag.numbers = append(tag.numbers, number)
	}
	if len(tag.numbers) > 1 {
		return tag, true
	}
	// One number alone may be that of a pull request, as in pr-12, or start a hash.
	tag.numbers = append(tag.numbers, 0)
	return tag, letter != "" || suffix == "" && (prefix == "" || strings.HasPrefix(prefix, "release"))
}
