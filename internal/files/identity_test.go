package files

import "testing"

func TestObjectIDsAreGits(t *testing.T) {
	// From git hash-object, in a repository of each format.
	for _, id := range []ObjectID{
		"51047503645803f909ff3801d304ffecfd903b12",
		"e6a169bf3a769094f970eff33bb7a68128e641b1e4ba9a36ba7af93e29470f42",
	} {
		if !id.Names([]byte("kind: A\n")) || id.Names([]byte("kind: B\n")) {
			t.Errorf("%s does not tell the files apart", id)
		}
	}
}
