name: Stand-in for hashicorp/setup-terraform
description: Puts a terraform on PATH that replays a recorded case.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/bin"
        install "$GITHUB_ACTION_PATH/terraform" "$RUNNER_TEMP/bin"
        echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
