package schema

import (
	"cmp"

	"github.com/apidelta/apidelta/internal/sets"
)

// Endpoint is where a REST operation answers.
type Endpoint struct {
	Method     string
	Path       string // without the names of its placeholders
	Servers    []Server
	OwnServers bool // they are not those of the whole document
}

// Request is a method and the whole path that is sent with it.
type Request struct{ Method, Path string }

// Requests joins the path to each base. A nil Endpoint has none.
func (e *Endpoint) Requests() []Request {
	if e == nil {
		return nil
	}
	return sets.Map(e.Servers, func(server Server) Request { return Request{e.Method, server.Base + e.Path} })
}

// Server is a URL that an operation's path is joined to. A part that is not stated is empty.
type Server struct {
	Scheme, Host string
	Base         string // such as "/v1", with no slash at its end
	Listed       bool   // it is one of several that the values of a variable make
}

func (s Server) String() string {
	switch {
	case s.Scheme != "":
		return s.Scheme + "://" + s.Host + s.Base
	case s.Host != "":
		return "//" + s.Host + s.Base
	}
	return cmp.Or(s.Base, "/")
}

// URLsOf returns some servers as the value of the keyword Servers.
func URLsOf(servers []Server) Value {
	return SetOf(sets.Map(servers, Server.String))
}
