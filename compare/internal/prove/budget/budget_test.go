package budget

import "testing"

func TestQuestionsShareARun(t *testing.T) {
	var run Run
	whole := 0
	for ; !run.IsLow(); whole++ {
		if steps := run.Question(); !steps.Spend(questionSteps) {
			t.Fatalf("question %d has only %d steps", whole, steps.Left()+questionSteps)
		}
	}
	if whole != runSteps/questionSteps {
		t.Errorf("a run has %d whole questions", whole)
	}
	run.Question().Spend(questionSteps)
	if left := run.Question().Left(); left != leastSteps {
		t.Errorf("a question of a spent run has %d steps, want %d", left, leastSteps)
	}
}

func TestARunPaysForAnother(t *testing.T) {
	var run, other Run
	other.Question().Spend(runSteps)
	if run.Add(other); !run.IsLow() {
		t.Error("the run still has steps for a whole question")
	}
}
