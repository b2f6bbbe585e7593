name: Stand-in for github/codeql-action/upload-sarif
description: Copies the file to $ARTIFACTS/code-scanning.sarif.
inputs:
  sarif_file: { description: The file. }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FILE: ${{ inputs.sarif_file }}
      run: cp "$FILE" "$ARTIFACTS/code-scanning.sarif"
