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
    description: The last release. Changes to what it never had are excused.
    default: ""
  fail-on:
    description: The mildest severity that fails (breaking, warning, info or never).
    default: breaking
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        CHECKED: ${{ inputs.path }}
        RELEASED: ${{ inputs.released }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/apidelta" ./cmd/apidelta
        check=("$RUNNER_TEMP/apidelta" check --base "$BASE" --released "$RELEASED")
        "${check[@]}" --fail-on never --format markdown -- "$CHECKED" >> "$GITHUB_STEP_SUMMARY"
        "${check[@]}" --fail-on "$FAIL_ON" --format github -- "$CHECKED"
