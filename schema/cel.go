package schema

import "strings"

// OneLine drops a CEL rule's comments and layout, and leaves its string literals as they are.
func OneLine(rule string) string {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(rule); i++ {
		switch c := rule[i]; {
		case quote != 0 && c == '\\' && i+1 < len(rule):
			b.WriteString(rule[i : i+2])
			i++
		case quote != 0:
			if b.WriteByte(c); c == quote {
				quote = 0
			}
		case strings.HasPrefix(rule[i:], "//"):
			i += strings.IndexByte(rule[i:]+"\n", '\n') - 1
		case c > ' ':
			if b.WriteByte(c); c == '"' || c == '\'' {
				quote = c
			}
		case !strings.HasSuffix(b.String(), " "):
			b.WriteByte(' ')
		}
	}
	return strings.TrimSpace(b.String())
}
