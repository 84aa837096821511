- id: apidelta
  name: apidelta
  description: Stops a commit that breaks an API's OpenAPI, CRDs or protobuf.
  language: golang
  entry: apidelta check
  args: [--base, HEAD]
  files: \.(json|ya?ml|proto|go)$
  pass_filenames: false
