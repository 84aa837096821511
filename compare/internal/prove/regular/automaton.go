// Package regular treats patterns as sets of strings. It finds the shortest strings that match some
// patterns and not others, or shows that there are none.
package regular

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
)

// Language is the set of strings in which a pattern finds a match.
type Language struct {
	Pattern string // in Go's syntax

	matcher  *regexp.Regexp
	parsed   *syntax.Regexp
	program  *syntax.Prog
	anchored bool // no match starts after the first character
}

// Compile reads a pattern in Go's syntax, which is that of CRDs and CEL.
func Compile(pattern string) (*Language, error) {
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	l := &Language{Pattern: pattern, matcher: matcher, parsed: parsed, program: program}
	waiting, matched := l.follow([]uint32{uint32(program.Start)}, ^syntax.EmptyBeginText)
	l.anchored = len(waiting) == 0 && !matched
	return l, nil
}

// Contains reports whether the pattern finds a match in s.
func (l *Language) Contains(s string) bool { return l.matcher.MatchString(s) }

// follow takes every step that reads no character. It returns the instructions that then wait for
// one, and whether a match ends here.
func (l *Language) follow(threads []uint32, context syntax.EmptyOp) (waiting []uint32, matched bool) {
	seen := make(map[uint32]bool, len(threads))
	for stack := slices.Clone(threads); len(stack) > 0; {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &l.program.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstMatch:
			matched = true
		case syntax.InstFail:
		default:
			waiting = append(waiting, pc)
		}
	}
	return waiting, matched
}

// progress is how far a pattern has got in a string: one state of its deterministic automaton.
type progress struct {
	threads []uint32
	matched bool // for good, whatever follows
}

func (l *Language) start() progress { return progress{threads: []uint32{uint32(l.program.Start)}} }

// hopeless reports whether no continuation can match.
func (p progress) hopeless() bool { return !p.matched && len(p.threads) == 0 }

// advance takes the steps that read nothing, given what is known of the characters on both sides.
func (l *Language) advance(p progress, context syntax.EmptyOp) progress {
	if p.matched {
		return p
	}
	waiting, matched := l.follow(p.threads, context)
	if matched {
		return progress{matched: true}
	}
	return progress{threads: waiting}
}

// read moves advanced progress over one character.
func (l *Language) read(p progress, r rune) progress {
	if p.matched {
		return p
	}
	var threads []uint32
	if !l.anchored {
		threads = l.start().threads
	}
	for _, pc := range p.threads {
		if inst := &l.program.Inst[pc]; inst.MatchRune(r) {
			threads = append(threads, inst.Out)
		}
	}
	slices.Sort(threads)
	return progress{threads: slices.Compact(threads)}
}

func (p progress) appendKey(key []byte) []byte {
	if p.matched {
		return append(key, 0)
	}
	key = binary.AppendUvarint(key, uint64(len(p.threads)+1))
	for _, pc := range p.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	return key
}
