// Package budget bounds the prover's work. It counts steps and never seconds, so that the same
// input gives the same answer on every machine.
package budget

// Steps is the work that is left for one question.
type Steps struct{ left, worked int }

// Of returns a budget of n steps.
func Of(n int) *Steps { return &Steps{left: n} }

// Spend takes n steps, and reports whether there were that many.
func (s *Steps) Spend(n int) bool {
	s.left -= n
	s.worked += n
	return s.left >= 0
}

// Reuse takes the steps of a result that was remembered, so that an answer does not depend on which question came first.
func (s *Steps) Reuse(n int) { s.left -= n }

// Worked returns the steps that were spent, and not reused.
func (s *Steps) Worked() int { return s.worked }

// Left returns the steps that remain.
func (s *Steps) Left() int { return s.left }

// Exhausted reports whether some work was cut short. Nothing computed since then can be trusted.
func (s *Steps) Exhausted() bool { return s.left < 0 }
