package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const GroupName = "fleet.example.io"

// Port is a harbour.
type Port struct {
	// name identifies the harbour.
	// +default=""
	Name string `json:"name,omitempty" protobuf:"bytes,1,opt,name=name"`
}

// Ship is a vessel of the fleet.
type Ship struct {
	metav1.TypeMeta `json:",inline"`

	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty" protobuf:"bytes,1,opt,name=metadata"`

	// spec is the intended voyage.
	// +optional
	Spec ShipSpec `json:"spec,omitempty" protobuf:"bytes,2,opt,name=spec"`

	// status is the voyage so far.
	// +optional
	Status ShipStatus `json:"status,omitempty" protobuf:"bytes,3,opt,name=status"`
}

// ShipSpec is an intended voyage.
type ShipSpec struct {
	// captain names who is in command.
	// +optional
	Captain string `json:"captain,omitempty" protobuf:"bytes,1,opt,name=captain"`

	// ports lists the harbours on the route, in order.
	// +optional
	// +patchStrategy=merge
	// +patchMergeKey=name
	// +listType=map
	// +listMapKey=name
	Ports []Port `json:"ports,omitempty" protobuf:"bytes,2,rep,name=ports"`

	// draft is how deep the hull lies, with a unit such as 4.5m.
	// +optional
	Draft string `json:"draft,omitempty" protobuf:"bytes,3,opt,name=draft"`

	// autopilot lets the ship steer itself between ports.
	// +optional
	// +featureGate=ShipAutopilot
	Autopilot *bool `json:"autopilot,omitempty" protobuf:"varint,5,opt,name=autopilot"`
}

// ShipStatus is a voyage so far.
type ShipStatus struct {
	// phase is Docked or Sailing.
	// +optional
	Phase string `json:"phase,omitempty" protobuf:"bytes,1,opt,name=phase"`

	// Eta is tombstoned, and was replaced by arrivalTime.
	// Eta string `json:"eta,omitempty" protobuf:"bytes,2,opt,name=eta"`

	// arrivalTime is when the ship should reach its next port.
	// +optional
	ArrivalTime string `json:"arrivalTime,omitempty" protobuf:"bytes,3,opt,name=arrivalTime"`
}
