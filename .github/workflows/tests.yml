name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Everything, with a virtual screen
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: The tests that need no window
        if: runner.os != 'Linux'
        run: python scripts/test.py -m "not window"
