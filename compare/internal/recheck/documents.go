package recheck

import "github.com/apidelta/apidelta/compare/internal/pair"

func ofDocuments(*pair.Graph, []Known) []Break { return nil }
