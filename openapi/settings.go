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
	urls := serverURLs(doc.Get("servers"))
	if b.swagger {
		urls = []string{doc.Get("basePath").String()}
		if host := doc.Get("host").String(); host != "" {
			urls[0] = "//" + host + urls[0]
		}
	}
	var hosts, bases []string
	schemes := doc.Get("schemes").Strings()
	for _, base := range urls {
		if scheme, rest, ok := strings.Cut(base, "//"); ok {
			if scheme != "" {
				schemes = append(schemes, strings.TrimSuffix(scheme, ":"))
			}
			var host string
			host, base, _ = strings.Cut(rest, "/")
			hosts = append(hosts, host)
		}
		bases = append(bases, "/"+strings.Trim(base, "/"))
	}
	servers := b.settings("servers", b.root.pos(cmp.Or(doc.Get("servers"), doc.Get("basePath"), doc)))
	servers.Keywords.Set(schema.Schemes, schema.SetOf(schemes))
	servers.Keywords.Set(schema.Hosts, schema.SetOf(hosts))
	servers.Keywords.Set(schema.BasePaths, cmp.Or(schema.SetOf(bases), `["/"]`))

	in, security := b.section("components", "securitySchemes")
	if b.swagger {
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

func serverURLs(servers *document.Node) []string {
	var urls []string
	for server := range servers.Each {
		url := server.Get("url").String()
		for variable := range server.Get("variables").Each {
			url = strings.ReplaceAll(url, "{"+variable.Key+"}", variable.Get("default").String())
		}
		urls = append(urls, url)
	}
	return urls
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
	for _, key := range []string{"authorizationUrl", "tokenUrl", "refreshUrl", "openIdConnectUrl"} {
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
