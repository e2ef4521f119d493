version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
  disable:
    # make lint runs go vet itself.
    - govet
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Templates are called by the generated code that they are copied beside.
      - path: ^templates/
        linters: [unused]
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-serial-runners: true
