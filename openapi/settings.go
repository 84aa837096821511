package openapi

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// readSettings reads what holds for every operation: where it is served and how callers authenticate.
func (b *builder) readSettings() {
	doc := b.root.doc
	if version := doc.Get("info", "version"); version != nil {
		b.settings("info", b.root.pos(version)).Keywords.Set(schema.InfoVersion, schema.Quote(version.Text))
	}
	b.servers = b.documentServers()
	servers := b.settings("servers", b.root.pos(cmp.Or(doc.Get("servers"), doc.Get("basePath"), doc)))
	servers.Keywords = serverKeywords(b.servers)
	servers.Keywords.Set(schema.OpenServers, openServers(doc.Get("servers")))

	in, security := b.section("components", "securitySchemes")
	if b.dialect == swagger2 {
		in, security = b.section("securityDefinitions")
	}
	for entry := range security.Each {
		if in, scheme := b.follow(in, entry); b.expect(in, scheme, document.Map) {
			t := b.settings("security scheme "+entry.Key, in.pos(scheme))
			b.api.Schemes[entry.Key] = t
			readScheme(&t.Keywords, scheme)
		}
	}
}

func (b *builder) settings(name string, pos schema.Position) *schema.Type {
	t := &schema.Type{Name: name, Role: schema.Settings, Pos: pos}
	b.api.Types["#"+name] = t // no schema's name starts so
	return t
}

var schemeURLs = []string{
	"authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl", "openIdConnectUrl", "oauth2MetadataUrl",
}

func readScheme(keywords *schema.Keywords, scheme *document.Node) {
	credential := scheme.Get("type").String()
	switch credential {
	case "basic":
		credential = "http basic"
	case "http":
		credential += " " + strings.ToLower(scheme.Get("scheme").String())
	case "apiKey":
		place, name := scheme.Get("in").String(), scheme.Get("name").String()
		if place == "header" {
			name = strings.ToLower(name)
		}
		credential += " in " + place + " " + name
	}
	keywords.Set(schema.Credential, schema.Quote(credential))
	var flows []string
	if flow := scheme.Get("flow").String(); flow != "" {
		flows = []string{cmp.Or(map[string]string{"application": "clientCredentials", "accessCode": "authorizationCode"}[flow], flow)}
	}
	for flow := range scheme.Get("flows").Each {
		flows = append(flows, flow.Key)
	}
	keywords.Set(schema.Flows, schema.SetOf(flows))
	keywords.Flag(schema.Deprecated, scheme.Get("deprecated").True())
	for _, key := range schemeURLs {
		var urls []string
		if url := scheme.Get(key); url != nil {
			urls = append(urls, url.Text)
		}
		for flow := range scheme.Get("flows").Each {
			if url := flow.Get(key); url != nil {
				urls = append(urls, url.Text)
			}
		}
		keywords.Set(schema.Keyword(key), schema.SetOf(urls))
	}
}
