version: 2
project_name: apidelta
builds:
  - main: ./cmd/apidelta
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, README.md, CHANGELOG.md, docs, testdata/demo]
changelog:
  disable: true
