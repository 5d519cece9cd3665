package platform

import (
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/browser"
)

func connect() (gpu.Backend, error) { return browser.Connect() }
