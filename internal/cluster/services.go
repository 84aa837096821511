package cluster

import (
	"errors"

	"github.com/go-json-experiment/json"
)

// Unavailable is a version of a group whose APIService is registered, and does not answer.
type Unavailable struct{ Group, Version string }

func (u Unavailable) Error() string {
	return "the APIService " + u.Version + "." + u.Group + " is not available"
}

// unavailable finds the services that are down among those of which a server has published no schema.
// It asks discovery, which unlike the list of APIServices is open to every user.
func (c *Cluster) unavailable(published map[groupVersion]bool) []Unavailable {
	var discovery struct {
		Groups []struct {
			Name     string         `json:"name"`
			Versions []groupVersion `json:"versions"`
		} `json:"groups"`
	}
	// The schemas have been read by now, so a proxy that hides discovery is no reason to fail.
	if reply, err := c.get("/apis"); err != nil || json.Unmarshal(reply, &discovery) != nil {
		return nil
	}
	var down []Unavailable
	for _, group := range discovery.Groups {
		for _, v := range group.Versions {
			if published[groupVersion{group.Name, v.Version}] {
				continue
			}
			if _, err := c.get("/apis/" + group.Name + "/" + v.Version); err != nil && !errors.Is(err, ErrNotFound) {
				down = append(down, Unavailable{group.Name, v.Version})
			}
		}
	}
	return down
}
