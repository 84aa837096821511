package proto

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/schema"
)

func (p *fileParser) readService(service *ast.ServiceNode, in scope) {
	before := len(p.operations)
	inherited := p.readOptions(service, &in.features).keywords()
	for _, decl := range service.Decls {
		n, ok := decl.(*ast.RPCNode)
		if !ok {
			continue
		}
		stated := p.readOptions(n, &in.features)
		routes := p.takeRoutes(&stated)
		op := &schema.Operation{
			Name:        in.qualify(service.Name.Val + "." + n.Name.Val),
			Description: strings.Join(p.comment(n), "\n"),
			Stability:   schema.StabilityOf(p.pkg),
			Keywords:    stated.keywords().Over(inherited),
			Pos:         p.pos(n),
		}
		op.Keywords.Set(schema.Routes, routes)
		op.Members = []*schema.Member{
			rpcMember(schema.RequestBody, "request", n.Input, op.Pos),
			rpcMember(schema.Response, "response", n.Output, op.Pos),
		}
		p.operations = append(p.operations, op)
	}
	p.services = append(p.services, schema.Declaration{
		Sort: schema.ServiceDeclaration, Name: in.qualify(service.Name.Val), Line: p.pos(service).Line,
		IsEmptyService: len(p.operations) == before,
	})
}

func rpcMember(role schema.MemberRole, name string, n *ast.RPCTypeNode, pos schema.Position) *schema.Member {
	message := &schema.Type{Ref: string(n.MessageType.AsIdentifier()), Pos: pos}
	m := &schema.Member{Role: role, Key: name, Name: name, Pos: pos, Content: []schema.Content{{Type: message}}}
	m.Keywords.Flag(schema.Streaming, n.Stream != nil)
	return m
}
