package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// cases matches what markers say of a value under a condition, or of a part of it. Each case is
// compared as a value of its own, so that every rule about keywords holds there too.
func (w *walker) cases(p *Place) {
	if len(p.Old.Cases)+len(p.New.Cases) == 0 {
		return
	}
	all := slices.Concat(p.Old.Cases, p.New.Cases)
	var steps []schema.Step
	var gated []schema.Keyword
	for _, c := range all {
		if !isOfGate(c.Keyword) {
			steps = append(steps, schema.Step{Kind: schema.PartStep, Name: c.Name, Keyword: c.Keyword})
			continue
		}
		steps = append(steps, schema.Step{Kind: schema.PartStep, Name: c.Name, Keyword: schema.IfEnabled}, schema.Step{Kind: schema.PartStep, Name: c.Name, Keyword: schema.IfDisabled})
		for _, setting := range c.Type.Keywords {
			gated = append(gated, setting.Keyword)
		}
	}
	for _, step := range sets.Unique(steps) {
		w.descend(p, step, inCase(p.Old, step, gated), inCase(p.New, step, gated))
	}
	// A gate is either on or off, so the keywords that it sways have now been compared in full.
	p.Old, p.New = withoutKeywords(p.Old, gated), withoutKeywords(p.New, gated)
}

func isCase(s schema.Step) bool {
	return s.Kind == schema.PartStep && slices.Contains(schema.CaseKeywords, s.Keyword)
}

// Case returns the step to a place that is a case, or the zero Step.
func (p *Place) Case() schema.Step {
	if isCase(p.Step) {
		return p.Step
	}
	return schema.Step{}
}

func isOfGate(keyword schema.Keyword) bool {
	return keyword == schema.IfEnabled || keyword == schema.IfDisabled
}

// inCase returns what holds of a value in one case. Gated are the keywords that any gate sways.
func inCase(t *schema.Type, step schema.Step, gated []schema.Keyword) *schema.Type {
	held := &schema.Type{Description: t.Description, Pos: t.Pos}
	if isOfGate(step.Keyword) {
		for _, keyword := range gated {
			held.Keywords.Put(t.Keywords.Lookup(keyword))
		}
	}
	hasModes := false
	for _, c := range t.Cases {
		hasModes = hasModes || c.Keyword == schema.IfMode
		if c.Keyword == step.Keyword && c.Name == step.Name {
			held.Cases = c.Type.Cases
			for _, setting := range c.Type.Keywords {
				held.Keywords.Restrict(setting)
			}
			return held
		}
	}
	if step.Keyword == schema.IfMode && hasModes {
		held.Keywords.Put(schema.Setting{Keyword: schema.PresenceMarker, Value: schema.Forbidden, Marker: true})
	}
	return held
}

func withoutKeywords(t *schema.Type, keywords []schema.Keyword) *schema.Type {
	if len(keywords) == 0 {
		return t
	}
	rest := *t
	rest.Keywords = sets.Filter(t.Keywords, func(s schema.Setting) bool { return !slices.Contains(keywords, s.Keyword) })
	return &rest
}
