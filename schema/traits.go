package schema

// Traits is what an API's files can say, and how the server behind them treats a value.
// A comparison asks these, and never which format an API came from.
type Traits struct {
	// Numbered says that fields travel by number, as in protobuf. A change then breaks the
	// wire, JSON or both, and every message is both written and read.
	Numbered bool

	// Incomplete says that a reference may name a type that is not at hand, as after a missing import.
	Incomplete bool

	// GuessesKinds says that its resources are told by their shape, which the files at hand can sway.
	GuessesKinds bool

	// ListsServed says that a Kubernetes server generated it from the kinds that it serves. A kind
	// that is missing is no longer served, and operations come and go with their kinds.
	ListsServed bool

	// OpaqueScalars says that a named scalar, such as Time or Quantity, has an encoding of its own.
	OpaqueScalars bool

	// Prunes says that the server drops the fields that the schema does not declare.
	Prunes bool

	// WrittenOut says that it has no named types to share, so one that many fields use stands at each of them.
	WrittenOut bool

	// Directed says that a schema matters only as a request or a response, where readOnly and writeOnly apply.
	Directed bool

	// AppliesDefaults says that the server fills in defaults before it validates.
	AppliesDefaults bool

	// ECMAPatterns says that patterns are those of ECMA 262, and not Go's.
	ECMAPatterns bool

	// Gated says that its fields can stand behind feature gates.
	Gated bool

	// Standalone says that it is one document of perhaps several, whose names belong to no package.
	Standalone bool
}

// Traits returns what holds for every API of the family.
func (f Family) Traits() Traits {
	switch f {
	case KubernetesV2, KubernetesV3:
		return Traits{ListsServed: true, OpaqueScalars: true, AppliesDefaults: true, Gated: true}
	case CRDs:
		return Traits{Prunes: true, WrittenOut: true, AppliesDefaults: true, Gated: true}
	case GoTypes:
		return Traits{Incomplete: true, OpaqueScalars: true, AppliesDefaults: true, Gated: true}
	case Protobuf:
		return Traits{Numbered: true, Incomplete: true, GuessesKinds: true, AppliesDefaults: true, Gated: true}
	}
	return Traits{Directed: true, ECMAPatterns: true, Standalone: true}
}

// EnumSwitch is what an API shows of its generator's switch for enums.
type EnumSwitch uint8

// The states of that switch.
const (
	EnumsAsWritten EnumSwitch = iota // there is no generator, or too few enums to tell
	EnumsOff                         // generated, and without a single enum
	EnumsOn                          // generated with enums throughout
)
