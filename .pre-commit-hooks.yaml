- id: tfplan-lint
  name: tfplan-lint
  description: Runs the checks that need no plan on the Terraform folders that changed.
  entry: tfplan-lint
  language: node
  files: \.(tf|tofu|tfvars)(\.json)?$
  exclude: (^|/)\.terraform/
  require_serial: true
