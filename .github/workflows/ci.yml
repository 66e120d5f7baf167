name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: .ci/run --all

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install -q -e ".[dev]"
      - run: python .ci/check_lowest.py

  # The README's test command and the wheel. The browser tests use the runner's Chrome or Edge.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, commands: .venv/Scripts }
          - { os: macos-latest, commands: .venv/bin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      # One command a step, since PowerShell goes on after one that fails.
      - run: python -m venv .venv
      - run: ${{ matrix.commands }}/pip install -q -e ".[test]"
      # The static site's tools are installed only on Linux.
      - run: ${{ matrix.commands }}/pytest -n 3 --no-skips -k "not test_site and not test_live_report"
      - run: ${{ matrix.commands }}/python .ci/check_wheel.py
