package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// autoReleased asks for the newest release that the old side has.
const autoReleased = "auto"

// openReleased adds the last release to the sides.
func (p *pair) openReleased() error {
	released, err := p.findReleased()
	if err != nil {
		return fmt.Errorf("--released: %w", err)
	}
	p.sides, err = p.open(append(p.sides, released))
	return err
}

func (p *pair) findReleased() (released side, err error) {
	old, name := p.sides[0], p.released
	if name == autoReleased {
		if old.Revision == "" {
			return released, errors.New("auto needs --base, or an old side that is a revision")
		}
		if name, err = p.repo.LastRelease(old.Revision); err != nil {
			return released, err
		}
	}
	released = side{role: "released", name: name}
	// A bare revision means the same part of the repository as the old side.
	if old.Revision != "" && !strings.Contains(name, ":") && p.repo.Has(name) {
		released.Source, err = p.opener().Revision(name, name, "/"+old.Path)
	}
	return released, err
}

// useReleased hands the last release to the comparison, and says which it is if the user did not.
func (p *pair) useReleased(released *schema.Release) {
	p.options.Released = released
	if p.released == autoReleased {
		old := p.releases[0]
		old.Notices = append(old.Notices, "The last release is "+released.Label+".")
	}
}
