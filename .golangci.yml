version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        # These write to a terminal, or to a buffer that keeps its first error for Flush.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
        # These return their receiver, for chaining.
        - (*github.com/procgen/procgen/diag.Diagnostic).Hintf
        - (*github.com/procgen/procgen/diag.Diagnostic).Notef
        - (*github.com/procgen/procgen/diag.Diagnostic).Suggest
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allow-types-before: "*testing.T,testing.TB" }]
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disable-stuttering-check]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    rules:
      # Only the public packages must document every name.
      - path: (^|/)(internal|nodes)/
        linters: [revive]
        text: "^exported:"

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
