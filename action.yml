name: apidelta
description: Fails a pull request that breaks an API's OpenAPI, CRDs or protobuf.
inputs:
  base:
    description: The revision that the pull request merges into. The checkout needs its history.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
  path:
    description: The folder or file to check, relative to the repository.
    default: .
  released:
    description: The last release, or auto for its tag. Changes to what it never had are excused.
    default: ""
  fail-on:
    description: The mildest severity that fails (breaking, warning, info or never).
    default: breaking
  sarif:
    description: A file to write the SARIF report to, for code scanning.
    default: ""
runs:
  using: composite
  steps:
    # setup-go changes PATH and GOTOOLCHAIN for the rest of the job, so it runs only where there is no Go to disturb.
    - id: go
      shell: bash
      run: command -v go || echo missing=true >> "$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        CHECKED: ${{ inputs.path }}
        RELEASED: ${{ inputs.released }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
      run: |
        GOTOOLCHAIN=auto GOWORK=off GOFLAGS= GOOS= GOARCH= CGO_ENABLED=0 \
          go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/apidelta" ./cmd/apidelta
        "$RUNNER_TEMP/apidelta" check --base "$BASE" --released "$RELEASED" --fail-on "$FAIL_ON" \
          --format github --output "markdown=$GITHUB_STEP_SUMMARY" ${SARIF:+--output "sarif=$SARIF"} -- "$CHECKED"
