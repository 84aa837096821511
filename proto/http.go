package proto

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// takeRoutes returns the routes of an RPC's google.api.http. Which of them is the main one does not matter.
func (p *fileParser) takeRoutes(stated *options) schema.Value {
	main := stated.take(p.extension("google.api.http"))
	bindings := append(main.takeAll("additional_bindings"), option{fields: main})
	var routes []schema.Value
	for _, binding := range bindings {
		if route, ok := readRoute(binding.fields); ok {
			routes = append(routes, route.Value())
		}
	}
	if len(routes) == 0 {
		return ""
	}
	slices.Sort(routes)
	return schema.ListOf(slices.Compact(routes))
}

func readRoute(rule options) (schema.Route, bool) {
	route := schema.Route{Body: rule.get("body").Text(), ResponseBody: rule.get("response_body").Text()}
	custom := rule.take("custom")
	route.Method = custom.get("kind").Text()
	template := custom.get("path").Text()
	for _, method := range rule.takeAll("get", "put", "post", "delete", "patch") {
		route.Method, template = strings.ToUpper(method.name), method.value.Text()
	}
	var ends []int
	for template != "" {
		literal, rest, hasVariable := strings.Cut(template, "{")
		route.Path += literal
		if !hasVariable {
			break
		}
		var variable string
		variable, template, _ = strings.Cut(rest, "}")
		field, segments, _ := strings.Cut(variable, "=")
		route.Spans = append(route.Spans, [2]int{strings.Count(route.Path, "/") - 1})
		route.Path += cmp.Or(segments, "*")
		route.Variables = append(route.Variables, field)
		ends = append(ends, strings.Count(route.Path, "/"))
	}
	for i, end := range ends {
		route.Spans[i][1] = strings.Count(route.Path, "/") - end
	}
	return route, route.Path != ""
}
