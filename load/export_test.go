package load

// The tests' projects are small, and would never be read a second time.
func init() { maxHeld = 0 }
