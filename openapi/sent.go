package openapi

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// This file reads what an operation of a REST document says beyond its parameters, bodies and responses.

func (b *builder) readExtras(op *schema.Operation, own target) {
	// The references that lead nowhere have been noted with the members, and a link is compared by its name then.
	defer func(noted int) { b.unfollowed = b.unfollowed[:noted] }(len(b.unfollowed))
	if tags := own.node.Get("tags"); tags.Len() > 0 {
		op.Keywords.Set(schema.Tags, tags.Value())
	}
	in, body := b.follow(own.in, own.node.Get("requestBody"))
	b.readPartHeaders(op, &schema.Member{Role: schema.Parameter, Name: bodyName}, in, body)
	listIn, list := b.follow(own.in, own.node.Get("responses"))
	for entry := range list.Each {
		if response := op.Response(strings.ReplaceAll(entry.Key, "x", "X")); response != nil {
			in, n := b.follow(listIn, entry)
			b.readLinks(response, in, n.Get("links"))
			b.readPartHeaders(op, &schema.Member{Role: schema.ResponseHeader, Name: response.Name, Status: response.Status}, in, n)
		}
	}
}

// readPartHeaders adds a member for each header of each part of a form. Like gives their role, and starts their names.
func (b *builder) readPartHeaders(op *schema.Operation, like *schema.Member, in *origin, payload *document.Node) {
	in, content := b.follow(in, payload.Get("content"))
	for entry := range content.Each {
		if !strings.HasPrefix(b.mediaName(entry.Key), "multipart/") {
			continue
		}
		in, medium := b.follow(in, entry)
		for part := range medium.Get("encoding").Each {
			for header := range part.Get("headers").Each {
				if in, n := b.follow(in, header); n.Is(document.Map) && !strings.EqualFold(header.Key, "content-type") {
					m := b.value(in, n, "header")
					prefix := like.Name + "." + part.Key + ".headers."
					m.Name, m.Key = prefix+header.Key, prefix+strings.ToLower(header.Key)
					m.Role, m.Status, m.InPart, m.Required = like.Role, like.Status, true, false
					putMember(op, m)
				}
			}
		}
	}
}

// readLinks gives a response a keyword for each link.
func (b *builder) readLinks(response *schema.Member, in *origin, links *document.Node) {
	for entry := range links.Each {
		_, link := b.follow(in, entry)
		meant := document.Node{Kind: document.Map}
		for item := range link.Each {
			if slices.Contains([]string{"operationId", "operationRef", "parameters", "requestBody"}, item.Key) {
				meant.Items = append(meant.Items, *item)
			} else if item.Key == "server" {
				meant.Items = append(meant.Items, document.Node{Key: item.Key, Kind: document.String, Text: item.Get("url").String()})
			}
		}
		response.Keywords.Set(schema.LinkPrefix+schema.Keyword(entry.Key), meant.Value())
	}
}
