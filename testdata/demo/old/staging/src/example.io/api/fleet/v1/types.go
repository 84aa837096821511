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
	Ports []Port `json:"ports,omitempty" protobuf:"bytes,2,rep,name=ports"`

	// draft is how deep the hull lies, in centimetres.
	// +optional
	Draft int32 `json:"draft,omitempty" protobuf:"varint,3,opt,name=draft"`

	// flag is the country of registration.
	// +optional
	Flag string `json:"flag,omitempty" protobuf:"bytes,4,opt,name=flag"`
}

// ShipStatus is a voyage so far.
type ShipStatus struct {
	// phase is Docked or Sailing.
	// +optional
	Phase string `json:"phase,omitempty" protobuf:"bytes,1,opt,name=phase"`

	// eta is the expected arrival. This is an alpha field.
	// +optional
	// +featureGate=ShipTracking
	Eta string `json:"eta,omitempty" protobuf:"bytes,2,opt,name=eta"`
}
