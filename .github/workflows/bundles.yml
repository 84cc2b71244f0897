name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs on systems as new as the one that built it, so this is the oldest on offer.
          - os: ubuntu-22.04
          - os: windows-latest
            program: dist/evaldesk/evaldesk-console.exe
          - os: macos-latest
            program: dist/evaldesk.app/Contents/MacOS/evaldesk
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: bash .ci/install-packages
      - run: python packaging/bundle.py
      - if: runner.os == 'Linux'
        run: echo "EVALDESK_ARCHIVE=$(realpath dist/*.tar.gz)" >> "$GITHUB_ENV"
      - run: python packaging/start.py --test tests/packaging/test_bundle.py
        env:
          EVALDESK_PROGRAM: ${{ matrix.program && format('{0}/{1}', github.workspace, matrix.program) || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: evaldesk-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
