name: The action, on the examples
on: [push, pull_request]
permissions:
  contents: read
jobs:
  robots:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          file: examples/robots.txt
          intent: examples/intent.yaml
          fail-on: warning
