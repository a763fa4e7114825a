name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    # .ci/run installs Debian's packages, whose versions the tests are written for.
    container: python:3.11-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      # Entries are named by their content, so an old cache is never wrong.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/YoWASP
            ~/.cache/cipherbench
            .cipherbench/cache
          key: steps-${{ hashFiles('requirements/run.txt') }}-${{ github.sha }}
          restore-keys: steps-${{ hashFiles('requirements/run.txt') }}-
      - name: Lint, test and gate
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
      - name: Summarise the gate
        if: ${{ !cancelled() && hashFiles('build/gate/*.md') != '' }}
        run: cat build/gate/*.md >> "$GITHUB_STEP_SUMMARY"

  site:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site
      - id: deployment
        uses: actions/deploy-pages@v4
