package compare

import "github.com/apidelta/apidelta/schema"

// Rules about operations and their members. operations.go applies them.
var (
	operationAdded = define(Rule{
		ID: "operation-added", Kind: Added, Effect: harmless,
		Doc: "An operation, callback, webhook or RPC is new.",
	})
	operationRemoved = define(Rule{
		ID: "operation-removed", Kind: Removed, Effect: breaks, breaks: wireAndJSON,
		Doc: "An operation, callback, webhook or RPC is gone. Renaming a placeholder in its path is no change.",
	})
	parameterAdded = define(Rule{
		ID: "parameter-added", Effect: harmless,
		Doc: "An operation takes a new optional parameter or body, or returns a new header.",
	})
	parameterRemoved = define(Rule{
		ID: "parameter-removed", Effect: breaks,
		Doc: "A parameter, request body or response header is gone. A response header that was optional is a warning.",
	})
	parameterRequired = define(Rule{
		ID: "parameter-required", Effect: narrows,
		Doc: "A parameter, request body or response header, new or not, must now be sent.",
	})
	parameterOptional = define(Rule{
		ID: "parameter-optional", Effect: widens,
		Doc: "A parameter, request body or response header may now be left out.",
	})
	responseAdded = define(Rule{
		ID: "response-added", Effect: harmless,
		Doc: "An operation documents a new status code.",
	})
	responseRemoved = define(Rule{
		ID: "response-removed", Effect: breaks,
		Doc: "An operation no longer answers with a status code. It is info unless that code meant success.",
	})
	mediaTypeAdded = define(Rule{
		ID: "media-type-added", Effect: harmless,
		Doc: "A request or response can have another media type.",
	})
	mediaTypeRemoved = define(Rule{
		ID: "media-type-removed", Effect: breaks,
		Doc: "A request or response can no longer have a media type, and no wildcard covers it.",
	})
	payloadChanged = define(Rule{
		ID: "payload-changed", Effect: breaks,
		Doc: "A Kubernetes operation takes or returns another type of object.",
	})
	securityTightened = define(Rule{
		ID: "security-tightened", Effect: breaks,
		on: []schema.Keyword{schema.Credential, schema.Flows}, when: delta.lost,
		Doc: "Credentials that were enough no longer are: a scheme or scope is newly needed, an alternative is gone, or a scheme is sent differently.",
	})
	securityLoosened = define(Rule{
		ID: "security-loosened", Effect: harmless,
		Doc: "An operation accepts fewer or other credentials as well. It is a warning where it now needs none.",
	})
	_ = define(Rule{
		ID: "operation-id-changed", Effect: doubtful, on: []schema.Keyword{schema.OperationID},
		when: func(d delta) bool { return !d.added() },
		Doc:  "An `operationId` changed or is gone. Requests stay the same, but generated clients name their methods after it.",
	})
	_ = define(Rule{
		ID: "streaming-changed", Effect: breaks, breaks: wireAndJSON, on: []schema.Keyword{schema.Streaming},
		say: func(d delta) string {
			return map[bool]string{true: "now a stream", false: "no longer a stream"}[d.added()]
		},
		Doc: "An RPC's request or response became a stream or stopped being one.",
	})
	_ = define(Rule{
		ID: "style-changed", Effect: breaks, on: []schema.Keyword{schema.Style},
		Doc: "A parameter is written into the URL or header in another way (`style`, `explode` or `collectionFormat`).",
	})
	_ = define(Rule{
		ID: "server-changed", Effect: breaks, on: []schema.Keyword{schema.BasePaths, schema.Hosts, schema.Schemes, schema.Servers},
		when: func(d delta) bool {
			return d.lost() && (d.keyword != schema.Schemes || d.rewritten()) || d.keyword == schema.Servers && d.added()
		},
		Doc: "The API is no longer offered under a base path or URL scheme, so its URLs change. " +
			"A host that is gone is a warning, and so is an operation that gets or loses servers of its own.",
	})
)
