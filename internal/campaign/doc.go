// Package campaign hunts for false passes: pairs of schemas in which a real validator shows a break,
// and the report has no breaking change. It is all tests.
//
// It draws a schema at random, edits it, and lets the validators of its format judge a pool of values
// on both sides. It reaches apidelta only through load and compare, and must share no other code with it:
// a fault in shared code would hide itself.
//
//	go test ./internal/campaign -v -timeout 0 -format crd -seed 7 -pairs 100000 -out /tmp/found
//
// A pair depends only on its format, seed and number, so -first N -pairs 1 runs it alone.
package campaign
