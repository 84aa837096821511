package rest

// memo remembers the breaks of each task. The zero value is ready for use.
type memo struct {
	known   map[task][]Break
	pending map[task]bool
	passed  []task // those that had no break by an assumption, in order
	assumed int    // how often a task was met again on the way down
}

// of runs a task once. One that is met again on the way down is taken to have no break: a value is finite,
// so its break shows before that.
func (m *memo) of(t task, run func(task) []Break) []Break {
	if m.known == nil {
		m.known, m.pending = map[task][]Break{}, map[task]bool{}
	}
	if m.pending[t] {
		m.assumed++
		return nil
	}
	if breaks, ok := m.known[t]; ok {
		if len(breaks) == 0 && len(m.passed) > 0 {
			m.assumed++ // it may itself rest on such an assumption
		}
		return breaks
	}
	earlier, assumed := len(m.passed), m.assumed
	m.pending[t] = true
	breaks := run(t)
	delete(m.pending, t)
	m.known[t] = breaks
	switch {
	case len(breaks) > 0:
		for _, doubtful := range m.passed[earlier:] {
			delete(m.known, doubtful)
		}
		m.passed = m.passed[:earlier]
	case len(m.pending) == 0:
		m.passed = nil
	case m.assumed > assumed:
		m.passed = append(m.passed, t)
	}
	return breaks
}
