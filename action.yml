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
    # The key is a digest of the sources, since a copy of this repository need not have a version or a commit.
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -type f \( -name '*.go' -o -name 'go.mod' -o -name 'go.sum' -o -path './report/page/*' \) |
          LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "key=apidelta-$RUNNER_OS-$RUNNER_ARCH-$digest" >> "$GITHUB_OUTPUT"
        command -v go > /dev/null || echo lacks-go=true >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/apidelta
        key: ${{ steps.sources.outputs.key }}
    # setup-go changes PATH and GOTOOLCHAIN for the rest of the job, so it runs only where there is no Go to disturb.
    - if: steps.cache.outputs.cache-hit != 'true' && steps.sources.outputs.lacks-go
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        GOTOOLCHAIN=auto GOWORK=off GOFLAGS= GOOS= GOARCH= CGO_ENABLED=0 \
          go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/apidelta" ./cmd/apidelta
    # It is saved before the check, since actions/cache itself saves nothing in a job that fails.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/apidelta
        key: ${{ steps.sources.outputs.key }}
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        CHECKED: ${{ inputs.path }}
        RELEASED: ${{ inputs.released }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
      run: |
        "$RUNNER_TEMP/apidelta" check --base "$BASE" --released "$RELEASED" --fail-on "$FAIL_ON" \
          --format github --output "markdown=$GITHUB_STEP_SUMMARY" ${SARIF:+--output "sarif=$SARIF"} -- "$CHECKED"
