package load

import "github.com/apidelta/apidelta/schema"

// refuseDifferingCopies makes a fault of each copy that the comparison, which sees only the first, would miss.
func (s *side) refuseDifferingCopies() {
	for _, api := range s.release.APIs {
		for _, copies := range api.Copies {
			for _, another := range copies {
				for name, t := range another.Types {
					if first := api.Types[name]; !schema.Equal(first, t) {
						err := t.Pos.Errorf("%s has two different definitions", name)
						s.own.faults = append(s.own.faults, s.faultOf(err))
					}
				}
			}
		}
	}
}
