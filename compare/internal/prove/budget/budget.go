// Package budget bounds the prover's work. It counts steps and never seconds, so that the same
// input gives the same answer on every machine.
package budget

// Steps is the work that is left for one question.
type Steps struct {
	left int
	run  *Run // that it draws on, if any
}

// Of returns a budget of n steps.
func Of(n int) *Steps { return &Steps{left: n} }

// Spend takes n steps, and reports whether there were that many.
func (s *Steps) Spend(n int) bool {
	s.left -= n
	if s.run != nil {
		s.run.spent += n
	}
	return s.left >= 0
}

// Reuse takes the steps of a result that was remembered, so that an answer does not depend on which question came first.
func (s *Steps) Reuse(n int) { s.left -= n }

// Left returns the steps that remain.
func (s *Steps) Left() int { return s.left }

// Exhausted reports whether some work was cut short. Nothing computed since then can be trusted.
func (s *Steps) Exhausted() bool { return s.left < 0 }

const (
	questionSteps = 4_000_000
	runSteps      = 30 * questionSteps
	leastSteps    = 50_000 // that each question adds to those, which is enough for an ordinary one
)

// Run is the work that is left for many questions together. The zero value is a whole run's.
// It is not safe for concurrent use.
type Run struct{ spent int }

// Share returns one of some equal parts of a run.
func Share(parts int) *Run { return &Run{spent: runSteps - runSteps/parts} }

// Spent returns a run that has only the least for each question.
func Spent() *Run { return &Run{spent: runSteps} }

// IsLow reports whether the next question gets less than the first did.
func (r *Run) IsLow() bool { return runSteps-r.spent < questionSteps }

// Question returns the budget of the next question.
func (r *Run) Question() *Steps {
	r.spent = min(r.spent, runSteps) - leastSteps
	return &Steps{left: min(runSteps-r.spent, questionSteps), run: r}
}

// Add takes from a run what another has spent, which began as a whole one.
func (r *Run) Add(other Run) { r.spent += other.spent }
