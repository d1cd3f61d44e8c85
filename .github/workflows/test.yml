# Not yet run on GitHub. It has only been checked with actionlint.
name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the libraries and the font that Qt lacks
        if: runner.os == 'Linux'
        run: sudo python3 -B -c "import run; run.install_system_packages('test')"
      - run: python run.py test
      - run: python run.py bundle
