package recheck

import "github.com/apidelta/apidelta/compare/internal/pair"

func ofCRDs(*pair.Graph, []Known) []Break { return nil }
