name: Stand-in for actions/checkout
description: Does nothing, because act copies the repository into the workspace itself.
runs:
  using: composite
  steps: []
