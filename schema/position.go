package schema

import "fmt"

// Position is a line of a file. Line is 0 when the whole file is meant.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Error is a fault in an input file.
type Error struct {
	Pos     Position
	Cause   string
	Invalid bool     // the file could be read, and breaks a rule of its language
	Other   Position // what it conflicts with, if anything
}

// Errorf returns an *Error at p.
func (p Position) Errorf(format string, args ...any) error {
	return &Error{Pos: p, Cause: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Other.File != "" {
		return fmt.Sprintf("%s: %s (the other is at %s)", e.Pos, e.Cause, e.Other)
	}
	return e.Pos.String() + ": " + e.Cause
}
