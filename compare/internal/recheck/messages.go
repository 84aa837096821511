package recheck

import "github.com/apidelta/apidelta/compare/internal/pair"

func ofMessages(*pair.Graph, []Known) []Break { return nil }
