package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/script"
)

var _ = add(graph.WithPorts(graph.Define("script.module",
	"Runs a Lua module, which declares the node's inputs and outputs. The module is sandboxed, and keeps no state between calls.",
	script.Run), script.Signature), "lua", "python", "code")
