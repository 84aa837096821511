// Package judge has real validators confirm an example: the API server's code for a CRD, a validator
// of JSON Schema for a REST document, and kin-openapi for any other schema.
package judge

import "github.com/apidelta/apidelta/schema"

// Example is a value, and the one that it replaces if it is an update.
type Example struct{ Value, Stored schema.Value }

// Verdict is what the validators of two versions make of an example.
type Verdict uint8

// The verdicts.
const (
	Refuted  Verdict = iota // it shows nothing, or the validators cannot tell
	Rejected                // the first version accepts it and the second does not
	Spared                  // it cannot be created, but once it is stored the rest of it can be updated
	Stuck                   // it can neither be created nor updated
	Pruned                  // the second version drops a part that the first keeps
)
