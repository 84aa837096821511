package main

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// checkServices names each APIService of a cluster that is down. That is an error where another side has its
// group, which would else seem to be new or gone.
func checkServices(sides []side, releases []*schema.Release) error {
	for i, s := range sides {
		for _, down := range s.Server.Unavailable {
			hasGroup := func(api *schema.API) bool {
				for _, r := range api.Resources {
					if r.Group == down.Group && r.Version == down.Version {
						return true
					}
				}
				return false
			}
			if slices.ContainsFunc(releases, func(r *schema.Release) bool { return slices.ContainsFunc(r.APIs, hasGroup) }) {
				return fmt.Errorf("%s: %w, so its kinds cannot be compared", s.Label, down)
			}
			releases[i].Notices = append(releases[i].Notices, fmt.Sprintf("Not read from %s: %v.", s.Label, down))
		}
	}
	return nil
}
