package pair

// NewerServer is a CEL rule for which a CRD needs a newer Kubernetes than it did.
// The walk notes none: package evidence asks the server.
type NewerServer struct {
	*Place
	Rule, Complaint   string
	Needed, Supported int // NN of 1.NN; Supported is 0 unless that release is known, and took the old side
}
