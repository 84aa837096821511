package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// maxServers bounds the URLs that the variables of one server make together.
const maxServers = 10_000

// documentServers returns where the operations that name no servers of their own are offered.
func (b *builder) documentServers() []schema.Server {
	doc := b.root.doc
	if b.dialect == swagger2 {
		host := doc.Get("host").String()
		server := schema.Server{Host: strings.ToLower(host), Base: basePath(doc.Get("basePath").String())}
		return withSchemes(server, doc.Get("schemes"))
	}
	if doc.Get("servers").Len() == 0 {
		return []schema.Server{{}}
	}
	return b.readServers(b.root, doc.Get("servers"))
}

// ownServers returns the servers that an operation or its path names, or nil.
func (b *builder) ownServers(item, op target) []schema.Server {
	if schemes := op.node.Get("schemes"); schemes.Len() > 0 {
		return withSchemes(b.servers[0], schemes)
	}
	if servers := op.node.Get("servers"); servers.Len() > 0 {
		return b.readServers(op.in, servers)
	}
	return b.readServers(item.in, item.node.Get("servers"))
}

func withSchemes(server schema.Server, schemes *document.Node) []schema.Server {
	if schemes.Len() == 0 {
		return []schema.Server{server}
	}
	var servers []schema.Server
	for scheme := range schemes.Each {
		server.Scheme = scheme.Text
		servers = append(servers, server)
	}
	return servers
}

// readServers returns a server for each value of each variable. One that may be anything counts as its default.
func (b *builder) readServers(in *origin, list *document.Node) []schema.Server {
	var servers []schema.Server
	for entry := range list.Each {
		urls := []string{entry.Get("url").String()}
		for variable := range entry.Get("variables").Each {
			if urls = substitute(urls, variable); len(urls) > maxServers {
				b.fail(in.pos(entry).Errorf("this server's variables make more than %d URLs", maxServers))
				return []schema.Server{{}}
			}
		}
		for _, url := range urls {
			server := parseServer(url)
			server.Listed = len(urls) > 1
			servers = append(servers, server)
		}
	}
	return servers
}

func substitute(urls []string, variable *document.Node) []string {
	placeholder := "{" + variable.Key + "}"
	if !strings.Contains(urls[0], placeholder) {
		return urls
	}
	values := variable.Get("enum").Strings()
	if fallback := variable.Get("default").String(); !slices.Contains(values, fallback) {
		values = append(values, fallback)
	}
	var filled []string
	for _, url := range urls {
		for _, value := range values {
			filled = append(filled, strings.ReplaceAll(url, placeholder, value))
		}
	}
	return filled
}

// parseServer splits a URL by hand, since it may still hold placeholders that net/url refuses.
func parseServer(url string) schema.Server {
	scheme, rest, absolute := strings.Cut(url, "//")
	if !absolute {
		return schema.Server{Base: basePath(url)}
	}
	scheme = strings.ToLower(strings.TrimSuffix(scheme, ":"))
	host, base, _ := strings.Cut(rest, "/")
	host = strings.TrimSuffix(strings.ToLower(host), usualPorts[scheme])
	return schema.Server{Scheme: scheme, Host: host, Base: basePath(base)}
}

var usualPorts = map[string]string{"http": ":80", "https": ":443"}

func basePath(path string) string { return strings.TrimSuffix("/"+strings.Trim(path, "/"), "/") }

// openServers returns the hosts and base paths that hold a variable with no enum, which has * in its place.
func openServers(list *document.Node) schema.Value {
	var patterns []string
	for entry := range list.Each {
		url := entry.Get("url").String()
		for variable := range entry.Get("variables").Each {
			if variable.Get("enum").Len() == 0 {
				url = strings.ReplaceAll(url, "{"+variable.Key+"}", "*")
			}
		}
		server := parseServer(url)
		patterns = append(patterns, server.Host, server.Base)
	}
	return schema.SetOf(slices.DeleteFunc(patterns, func(part string) bool { return !strings.Contains(part, "*") }))
}

// serverKeywords says where the document's operations are offered.
func serverKeywords(servers []schema.Server) schema.Keywords {
	var schemes, hosts, listed, bases []string
	for _, server := range servers {
		if server.Scheme != "" {
			schemes = append(schemes, server.Scheme)
		}
		if server.Host != "" {
			hosts = append(hosts, server.Host)
		}
		if server.Listed {
			listed = append(listed, server.Host)
		}
		bases = append(bases, cmp.Or(server.Base, "/"))
	}
	var keywords schema.Keywords
	keywords.Set(schema.Schemes, schema.SetOf(schemes))
	keywords.Set(schema.Hosts, schema.SetOf(hosts))
	keywords.Set(schema.BasePaths, schema.SetOf(bases))
	keywords.Set(schema.ListedHosts, schema.SetOf(listed))
	keywords.Set(schema.Servers, schema.URLsOf(servers))
	return keywords
}
