- id: tfplan-lint
  name: tfplan-lint
  description: Runs the checks that need no plan on the Terraform folders that changed.
  entry: .ci/pre-commit
  language: script
  files: \.(tf|tofu|tfvars)(\.json)?$
  exclude: (^|/)\.terraform/
  require_serial: true
