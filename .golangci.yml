version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # The rows of docs/architecture.md. Each rule names a row, and keeps it from the files of the rows below.
    depguard:
      rules:
        tools:
          files:
            - "!$test"
            - "!${config-path}/{cmd,cli,graph/nodetest,examples,tests}/**"
            - "!${config-path}/internal/{command,editor,bench,scene,bake,report,reference,picture,install,graphtest}/**"
          deny:
            - pkg: github.com/procgen/procgen/cmd
            - pkg: github.com/procgen/procgen/cli
            - pkg: github.com/procgen/procgen/graph/nodetest
            - pkg: github.com/procgen/procgen/internal/command
            - pkg: github.com/procgen/procgen/internal/editor
            - pkg: github.com/procgen/procgen/internal/bench
            - pkg: github.com/procgen/procgen/internal/scene
            - pkg: github.com/procgen/procgen/internal/bake
            - pkg: github.com/procgen/procgen/internal/report
            - pkg: github.com/procgen/procgen/internal/reference
            - pkg: github.com/procgen/procgen/internal/picture
            - pkg: github.com/procgen/procgen/internal/install
            - pkg: github.com/procgen/procgen/internal/graphtest
        root:
          files:
            - "!$test"
            - "!${config-path}/{cmd,cli,graph/nodetest,examples,tests}/**"
            - "!${config-path}/internal/{command,editor,bench,scene,bake,report,reference,picture,install,graphtest}/**"
            - "!${config-path}/*.go"
          deny:
            - pkg: github.com/procgen/procgen$
        nodes:
          files:
            - "!$test"
            - "!${config-path}/{cmd,cli,graph/nodetest,nodes,examples,tests}/**"
            - "!${config-path}/internal/{command,editor,bench,scene,bake,report,reference,picture,install,graphtest}/**"
            - "!${config-path}/*.go"
          deny:
            - pkg: github.com/procgen/procgen/nodes
        evaluator:
          files:
            - "!$test"
            - "!${config-path}/{cmd,cli,graph/nodetest,nodes,examples,tests}/**"
            - "!${config-path}/internal/{command,editor,inside,bench,scene,bake,report,reference,picture,install,graphtest,compose,eval,program}/**"
            - "!${config-path}/*.go"
          deny:
            - pkg: github.com/procgen/procgen/internal/compose
            - pkg: github.com/procgen/procgen/internal/eval
            - pkg: github.com/procgen/procgen/internal/program
        features:
          files:
            - "!$test"
            - "!${config-path}/{cmd,cli,graph/nodetest,nodes,graph,examples,tests}/**"
            - "!${config-path}/internal/{command,editor,bench,scene,bake,report,reference,picture,install,graphtest,compose,eval,program,looks,formats,script,sim,render,materials}/**"
            - "!${config-path}/*.go"
          deny:
            - pkg: github.com/procgen/procgen/graph$
            - pkg: github.com/procgen/procgen/internal/looks
            - pkg: github.com/procgen/procgen/internal/formats
            - pkg: github.com/procgen/procgen/internal/script
            - pkg: github.com/procgen/procgen/internal/sim
            - pkg: github.com/procgen/procgen/internal/render
            - pkg: github.com/procgen/procgen/internal/materials
        languages:
          files:
            - "!$test"
            - "!${config-path}/{cmd,cli,graph/nodetest,nodes,graph,field,frame,examples,tests}/**"
            - "!${config-path}/internal/{command,editor,bench,scene,bake,report,reference,picture,install,graphtest,compose,eval,program,looks,formats,script,sim,render,materials,node,shaders,expr,model,instances,resident}/**"
            - "!${config-path}/*.go"
          deny:
            - pkg: github.com/procgen/procgen/field
            - pkg: github.com/procgen/procgen/frame
            - pkg: github.com/procgen/procgen/internal/node$
            - pkg: github.com/procgen/procgen/internal/shaders
            - pkg: github.com/procgen/procgen/internal/expr
            - pkg: github.com/procgen/procgen/internal/model
            - pkg: github.com/procgen/procgen/internal/instances
            - pkg: github.com/procgen/procgen/internal/resident
        webgpu:
          files: ["!${config-path}/internal/gpu/**"]
          deny:
            - pkg: github.com/ebitengine/purego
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
