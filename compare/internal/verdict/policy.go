package verdict

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// This file has every way in which a severity can move. First decide judges each finding by itself.
// Along says where it is milder. Where several files show one edit, Outranks and AcrossSurfaces say whose
// verdict stands. Unreleased comes last. An accepted change keeps its severity, and only stops failing the gate.

// decide starts from the rule's own severity. Below is the worst verdict inside a swapped type, if any.
func decide(f *rules.Finding, proof evidence.Evidence, below *Verdict, settings Settings) Verdict {
	if f.At().OuterUse == 0 || isAboutFilesOnly(f) {
		return Verdict{Finding: f, Severity: rules.Ignore} // nothing uses the place, or no level promises it
	}
	if f.Rule == rules.ExtensionChanged && settings.IgnoresExtension(string(f.Facts().Keyword)) {
		return Verdict{Finding: f, Severity: rules.Ignore}
	}
	v := OnItsMerits(f, proof)
	if chosen, ok := settings.Severities[f.Rule.ID]; ok {
		v.bySetting(chosen)
	} else {
		v.byRoutine()
		v.byStability()
		v.byProtobufValidation()
		v.byLevel()
		v.byDeclaredAlpha()
		v.bySource()
		v.byContents(below)
		v.byStaleCRD()
	}
	v.byDirectedSetting(settings.DirectedSeverities)
	return v.explainedBy(below)
}

// OnItsMerits judges a finding by what it does, before anything excuses it.
func OnItsMerits(f *rules.Finding, proof evidence.Evidence) Verdict {
	v := Verdict{Finding: f, Evidence: proof, Severity: f.Rule.Effect.Object, Breakage: f.Breaks}
	v.byException()
	v.byDirection()
	v.byProof()
	return v
}

// byException takes the effect of the rule's first exception that applies. Each rule lists its own.
func (v *Verdict) byException() {
	e := v.Exception
	if e == nil {
		return
	}
	if use := v.use(); e.Effect.Object != v.Severity || met(e.Effect, use).Worst() != met(v.Rule.Effect, use).Worst() {
		v.Severity = e.Effect.Object
		v.Reasons = []Reason{{ByException, v.Severity, e.Because}}
	}
}

// byDirection keeps the severities of the directions in which the place is used.
func (v *Verdict) byDirection() {
	if to := met(v.Effect(), v.use()); to.Worst() == v.Severity {
		v.ByDirection = to
	} else {
		v.move(to, ByDirection, sayUse(v.At(), v.use(), to, v.Severity))
	}
}

// use is how the place is used. A field that has just become readOnly still counts as part of requests.
func (v *Verdict) use() pair.Use {
	if v.Rule == rules.AccessChanged {
		return v.At().OuterUse
	}
	return v.At().Use
}

// met returns what is left of an effect for some uses. A schema that no operation uses gets at most a warning.
// One that is never sent, such as a readOnly field of a request, gets info.
func met(effect rules.Effect, use pair.Use) rules.Effect {
	if use.Has(pair.Unused) && !use.Has(pair.Reached) {
		return rules.Effect{Object: min(effect.Object, rules.Warning)}
	}
	var left rules.Effect
	if use.Has(pair.AsObject) {
		left.Object = effect.Object
	}
	if use.Has(pair.InRequest) {
		left.Request = effect.Request
	}
	if use.Has(pair.InResponse) {
		left.Response = effect.Response
	}
	return cmp.Or(left, rules.Effect{Object: rules.Info})
}

// byProof lowers a direction that is proved harmless to info, and raises one with an example, or without
// an answer, to breaking. An object that rejects nothing and takes new values keeps a warning.
func (v *Verdict) byProof() {
	effect := proved(v.Effect(), v.Evidence)
	if v.Evidence.Negated {
		// Under a not, a keyword's own direction says little, so only the answers count.
		severity := met(proved(rules.Everywhere(rules.Breaking), v.Evidence), v.Evidence.OuterUse).Worst()
		if v.Proving == rules.Illustrated {
			severity = max(severity, v.Severity)
		}
		effect = rules.Everywhere(severity)
	}
	v.move(met(effect, v.use()), ByProof, sayProof(v.Evidence.Proof))
	v.Direction = worseDirection(effect, v.At().Use)
}

func proved(effect rules.Effect, proof evidence.Evidence) rules.Effect {
	switch {
	case proof.Written == prove.Harmless && proof.Widens:
		effect.Object, effect.Request = rules.Warning, rules.Info
	case proof.Written == prove.Harmless:
		effect.Object, effect.Request = rules.Info, rules.Info
	case proof.Written != "":
		effect.Object, effect.Request = rules.Breaking, rules.Breaking
	}
	if proof.Read == prove.Harmless {
		effect.Response = rules.Info
	} else if proof.Read != "" {
		effect.Response = rules.Breaking
	}
	return effect
}

// bySetting gives the user's choice for a rule the last word, so no other reason is left.
func (v *Verdict) bySetting(chosen rules.Severity) {
	v.Severity, v.Reasons = v.Rule.Effect.Object, nil
	v.set(chosen, BySetting, "the settings say so")
}

// byDirectedSetting takes the user's choice for a rule in one direction, where the finding is met in it.
// A protobuf message is an object, and also a request or a response where an RPC reaches it.
// Under a not, growing in one direction is shrinking in the other, so no such choice holds there.
func (v *Verdict) byDirectedSetting(chosen map[Directed]rules.Severity) {
	choose := func(direction Direction, severity rules.Severity) rules.Severity {
		for _, id := range []string{v.Rule.ID, v.GrowthRule()} {
			if own, ok := chosen[Directed{id, direction}]; ok && severity != rules.Ignore {
				return own
			}
		}
		return severity
	}
	from := v.ByDirection
	to := rules.Effect{
		Object: choose(Object, from.Object), Request: choose(Request, from.Request), Response: choose(Response, from.Response),
	}
	switch use := v.At().OuterUse; {
	case use.Has(pair.Called) && use.Has(pair.Answered):
		to.Object = max(choose(Request, to.Object), choose(Response, to.Object))
	case use.Has(pair.Called):
		to.Object = choose(Request, to.Object)
	case use.Has(pair.Answered):
		to.Object = choose(Response, to.Object)
	}
	if to != from && !v.At().IsNegated() {
		v.move(to, BySetting, "the settings say so")
		v.Direction = worseDirection(to, v.At().Use)
	}
}

// byRoutine lowers to a warning what breaks on paper, and is everyday work. The tests are in routine.go.
func (v *Verdict) byRoutine() {
	switch {
	case v.Severity < rules.Breaking:
	case leavesKubernetesType(v.Finding):
		v.atMostWarning(ByRoutine, "it leaves a type of Kubernetes' own, as only alpha fields do")
	case removesGatedAlphaField(v.Finding):
		v.atMostWarning(ByRoutine, "it was alpha, and needed a feature gate")
	case declaresStatusField(v.Finding):
		v.atMostWarning(ByRoutine, "only the controller writes the status")
	case widensWithinBounds(v.Finding):
		v.atMostWarning(ByRoutine, "its bounds still fit the old type")
	case spellsOutInt64(v.Finding):
		v.atMostWarning(ByRoutine, "int64 has that bound anyway")
	case dropsIdleWebhook(v.Finding):
		v.atMostWarning(ByRoutine, "one version leaves nothing to convert")
	}
}

// byStability lowers breaking to a warning where few can be hurt: in alpha, and in a kind that was not served.
func (v *Verdict) byStability() {
	at := v.At()
	v.AsBeta = v.Severity == rules.Breaking && !v.Rule.Always && at.IsOnlyAlphaVersion()
	if v.holdsInAlpha() {
		return
	}
	exposure := at.Exposure()
	// The values of a Go enum are strings on the wire.
	breaksWire := at.Graph.Numbered && v.Breaks&rules.Wire != 0 && v.Facts().Keyword != schema.EnumKeyword
	stability := at.Stability
	// A broken number or a newly required field also hurts those who never turned the field's own gate on.
	if breaksWire || v.Rule.Topic == rules.Requiring {
		stability = cmp.Or(exposure.HolderStability, stability)
	}
	switch {
	case exposure.Unserved && (!breaksWire || stability == schema.Alpha):
		v.atMostWarning(ByServing, "its kind was not served")
	case stability != schema.Alpha, exposure.WorkInProgress, exposure.ChosenAlpha: // the last two are byDeclaredAlpha's
	case exposure.Gated && exposure.HolderStability == schema.Alpha:
		v.atMostWarning(ByGateAbove, "it lies below an alpha field")
	case exposure.Gated:
		v.atMostWarning(ByOwnGate, "the field is alpha")
	case at.Graph.Preview:
		v.atMostWarning(ByAlpha, "only a preview has it")
	default:
		v.atMostWarning(ByAlpha, "it counts as alpha")
	}
}

func (v *Verdict) holdsInAlpha() bool {
	return v.Rule.Always || v.Exception != nil && v.Exception.Always
}

// byProtobufValidation lowers a change of validation rules or field behaviors to a warning in a message
// that is only ever an answer. Only a server enforces those, on what it is sent.
func (v *Verdict) byProtobufValidation() {
	at := v.At()
	if !at.Graph.Numbered || !at.Enclosing().IsPlainProto() {
		return
	}
	_, isDefinition := v.Match.(pair.Definition)
	if _, isStructural := checksOf(v.Finding); isStructural || isDefinition {
		return
	}
	v.Breakage = 0 // the message decodes, and is then refused
	if at.OuterUse.Has(pair.Answered) && !at.OuterUse.Has(pair.Called) {
		v.atMostWarning(ByDirection, "it is only in responses")
	}
}

// byLevel applies --compat and buf.yaml. What that file ignores is info. For a change of structure the level
// decides, in alpha too, as it does in buf: what it forbids is breaking, and the rest is at most a warning.
// It leaves alone validation rules, and the breaks that buf has no check for, such as a lost HTTP route.
// The exception is a level that ignores JSON: that one also excuses such a break if only JSON suffers.
func (v *Verdict) byLevel() {
	policy, file := v.At().Policy()
	if file == nil {
		return
	}
	if policy.Ignores(file) {
		v.set(rules.Info, ByBufIgnore, "buf.yaml ignores it")
		return
	}
	if len(policy.Checks) == 0 {
		return
	}
	failed, isStructural := checksOf(v.Finding)
	if isUnknownToBuf(v.Finding) {
		isStructural = v.Breaks == rules.JSON && !slices.Contains(policy.Checks, "FIELD_SAME_JSON_NAME")
	}
	if !isStructural {
		return
	}
	if v.Forbidden = firstForbidden(policy, file, failed); v.Forbidden == "" {
		v.atMostWarning(ByLevel, "this level of compatibility allows it")
		return
	}
	v.Breakage = cmp.Or(v.Breakage, rules.Code)
	v.set(rules.Breaking, ByLevel, "it fails "+string(v.Forbidden))
}

// IsAllowedByLevel reports whether a level of compatibility lets a finding pass, whatever is proved of it.
func IsAllowedByLevel(f *rules.Finding) bool {
	if !f.At().Graph.Numbered {
		return false
	}
	v := Verdict{Finding: f, Severity: rules.Breaking, ByDirection: rules.Effect{Object: rules.Breaking}}
	v.byLevel()
	return v.Severity == rules.Warning
}

// byDeclaredAlpha lowers to a warning, at any level, the protobuf that its authors or the settings call unfinished.
// In work in progress, that holds even for a number that is used again.
func (v *Verdict) byDeclaredAlpha() {
	switch exposure := v.At().Exposure(); {
	case exposure.WorkInProgress:
		v.Forbidden = ""
		v.atMostWarning(ByUnfinished, "it is marked as work in progress")
	case exposure.ChosenAlpha && !v.holdsInAlpha():
		v.Forbidden = ""
		v.atMostWarning(ByAlpha, "the settings make it alpha")
	}
}

// isAboutFilesOnly reports whether a finding is about the layout of .proto files, and no level forbids it.
func isAboutFilesOnly(f *rules.Finding) bool {
	switch f.Match.(type) {
	case pair.LostProtoFile, pair.FileSetting, pair.Departure:
		policy, file := f.At().Policy()
		failed, _ := checksOf(f)
		return file == nil || firstForbidden(policy, file, failed) == ""
	}
	return false
}

// bySource lowers a change to what is not the API itself. Only what would be breaking is worth a warning.
func (v *Verdict) bySource() {
	lower := func(s rules.Severity) rules.Severity {
		if s == rules.Breaking {
			return rules.Warning
		}
		return rules.Ignore
	}
	if g := v.At().Graph; g.Fixture {
		v.each(lower, ByFixture, "it is in a test or example")
	} else if g.Derived {
		v.each(lower, ByGeneration, "it is generated from the protobuf")
	} else if g.Repeated {
		v.each(lower, ByRepetition, "the new release only follows the plain CRD")
	}
}

// byContents makes a swap of types as severe as the worst difference between them.
func (v *Verdict) byContents(below *Verdict) {
	if below != nil && below.Severity > v.Severity {
		v.move(below.ByDirection, ByContents, "the two types differ")
	}
}

// byStaleCRD makes a warning of a harmless edit to Go that its CRD lacks, since the server goes by the CRD.
func (v *Verdict) byStaleCRD() {
	if v.Severity == rules.Info && v.At().Graph.CRDSources && pair.IsUngenerated(v.Match) {
		v.set(rules.Warning, ByStaleCRD, "its CRD was not regenerated")
	}
}

// Along returns the severity on one way to the change, which goes by that way's direction.
// Under a not, the two directions are not told apart.
func (v *Verdict) Along(way pair.Way) rules.Severity {
	isAnswer := len(way) > 1 && way[1].Seed.Has(pair.Answered)
	switch direction := way.Direction(); {
	case isAnswer && v.Breakage == 0 && v.Effect().Response < rules.Breaking:
		return min(v.Severity, rules.Warning) // a server validates only what an RPC is sent
	case direction == 0 || v.ByDirection.Object != rules.Ignore || way.IsNegated():
		return v.Severity
	case direction == pair.InRequest:
		return max(v.ByDirection.Request, rules.Info)
	}
	return max(v.ByDirection.Response, rules.Info)
}

// Outranks reports whether the verdict stands in place of another, where files of one surface show one edit.
// The API goes before a fixture, a copy that something uses before one that nothing does, and then the worse.
func (v *Verdict) Outranks(other *Verdict) bool {
	at, otherAt := v.At(), other.At()
	if at.Graph.Fixture != otherAt.Graph.Fixture {
		return otherAt.Graph.Fixture
	}
	if isUsed := at.Use.Has(pair.Reached); isUsed != otherAt.Use.Has(pair.Reached) {
		return isUsed
	}
	return v.Severity > other.Severity
}

// AcrossSurfaces returns the verdict that stands where protobuf and OpenAPI show one edit, and whether it is
// OpenAPI's as a whole. Only OpenAPI knows whether a kind is served, and only protobuf knows of tombstones and
// numbers. On all else, the surface that sees more harm is right.
func AcrossSurfaces(proto, openAPI Verdict) (v Verdict, isOpenAPIs bool) {
	if joined := proto.JoinedWith(openAPI.Finding); joined != nil {
		proto.Finding = joined
		proto.ByDirection, proto.Severity, proto.Reasons = openAPI.ByDirection, openAPI.Severity, openAPI.Reasons
		return proto, false
	}
	isSameSwap := proto.Rule == rules.TypeSwapped && proto.Statement == openAPI.Statement
	if proto.Kind == rules.Tombstoned || proto.Kind == rules.Renamed || isSameSwap || openAPI.Severity <= proto.Severity {
		return proto, false
	}
	return openAPI, true
}

// Unreleased lowers to info a change that hurts nobody who comes from a release.
func Unreleased(v Verdict, release string) Verdict {
	v.set(rules.Info, ByRelease, "it was not released in "+release)
	return v
}
