name: Stand-in for actions/download-artifact
description: Copies one artifact's contents, or a directory for each of several, from $ARTIFACTS.
inputs:
  name: { description: One artifact. }
  pattern: { description: Several artifacts. }
  path: { description: The destination., default: . }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.pattern || inputs.name }}
        DESTINATION: ${{ inputs.path }}
      run: |
        found=("$ARTIFACTS"/$PATTERN)
        if (( ${#found[@]} == 1 )); then found=("$found/."); fi
        mkdir -p "$DESTINATION"
        cp -R "${found[@]}" "$DESTINATION"
