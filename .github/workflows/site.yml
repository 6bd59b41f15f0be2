# Publishes the manual from main. In the repository's settings, Pages must have GitHub Actions as its
# source. A pull request only builds it.
name: Site

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install ".[docs]"
      - run: sphinx-build -W -c docs . build/site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/site

  publish:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-24.04
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    permissions:
      pages: write
      id-token: write
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
