package pair

import "github.com/apidelta/apidelta/schema"

// regenerated matches the protobuf of two releases as their Go has it, if that says more than the
// generated files do. It returns no graph or one.
func (p *Plan) regenerated() []*Graph {
	generated := p.family(schema.Protobuf)[0]
	old, new := generated.OldAPI, generated.NewAPI
	if old.Ungenerated == nil && new.Ungenerated == nil {
		return nil
	}
	g := p.graph(old.Regenerated(new), new.Regenerated(old))
	g.Regenerated = true
	return []*Graph{g}
}

// lacksAllGo reports whether the new side is without the Go surface only because it is a copy of the
// generated files, with no Go beside them either.
func (p *Plan) lacksAllGo(surface schema.Surface) bool {
	if surface != schema.Go {
		return false
	}
	protobuf := p.family(schema.Protobuf)
	return protobuf != nil && protobuf[0].OldAPI.HasGoSources() && !protobuf[0].NewAPI.HasGoSources()
}
