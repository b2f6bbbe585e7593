# Tags the version in package.json. The tag's commit is the branch's plus the bundle, so the Action starts with
# nothing to install, and no branch ever holds the bundle.
name: Release

on: workflow_dispatch

permissions:
  contents: read

concurrency: release

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: npm ci --ignore-scripts
      - run: npm test
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  # The only job that can write runs no code from a dependency.
  tag:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - name: Tag the bundle, and move the major tag to it
        run: |
          version="v$(node -p 'require("./package.json").version')"
          chmod +x dist/tfplan-lint.js
          git switch --detach
          git add --force dist
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Release $version"
          refs=("HEAD:refs/tags/$version")
          if [[ $version != *-* ]]; then refs+=("+HEAD:refs/tags/${version%%.*}"); fi
          git push --atomic origin "${refs[@]}"
