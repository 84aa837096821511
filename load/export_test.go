package load

// The tests' projects are small.
func init() { maxHeld = 0 }
