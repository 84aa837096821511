package prove

import (
	"strconv"
	"testing"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/schema"
)

func TestARunsStepsRunOut(t *testing.T) {
	gainsAValue := func(count int) Question {
		var values []schema.EnumValue
		for i := range count + 1 {
			values = append(values, schema.EnumValue{Value: schema.Quote(strconv.Itoa(i))})
		}
		old, new := &schema.Type{Kinds: schema.String, Enum: values[:count]}, &schema.Type{Kinds: schema.String, Enum: values}
		return Question{Way: []Pair{{Old: old, New: new}}, Concern: Enum, ProofOnly: true}
	}
	api := schema.NewAPI(schema.REST)
	p, hard, easy := Team(api, api, 1)[0], gainsAValue(5000), gainsAValue(3)
	if got := p.Decide(hard).Proof; got != Harmless || *p.steps == (budget.Run{}) {
		t.Errorf("a hard question is %s at first, and leaves %v", got, *p.steps)
	}
	p.steps = budget.Spent()
	if got := p.Decide(hard).Proof; got != Undecided {
		t.Errorf("a hard question is %s with no steps left", got)
	}
	if got := p.Decide(easy).Proof; got != Harmless {
		t.Errorf("an easy question is %s with no steps left", got)
	}
}
