name: Stand-in for actions/upload-artifact
description: Copies files or a directory's contents to $ARTIFACTS/<name>, and refuses the names that GitHub refuses.
inputs:
  name: { description: The artifact. }
  path: { description: One on each line. }
outputs:
  artifact-url:
    description: A link.
    value: ${{ github.server_url }}/artifacts/${{ inputs.name }}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        PATHS: ${{ inputs.path }}
      run: |
        if [[ $NAME == *[\":\<\>\|*?\\/]* ]]; then exit 1; fi
        mkdir "$ARTIFACTS/$NAME"
        while read -r path; do
          if [[ -d $path ]]; then path+=/.; fi
          if [[ -n $path ]]; then cp -R "$path" "$ARTIFACTS/$NAME"; fi
        done <<< "$PATHS"
