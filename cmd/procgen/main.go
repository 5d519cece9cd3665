// Command procgen checks, evaluates and renders procedural graphs.
package main

import "github.com/procgen/procgen/cli"

func main() { cli.Main() }
