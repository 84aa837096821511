package load

// The tests' projects are small.
func init() { worthDeferring = 0 }
