package bench

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// startupFrames is how far into an effect its first image lies, unless Options.Count says otherwise.
const startupFrames = 30

// shaderCaches are the variables that name the folder of a driver's shader cache: NVIDIA's and Mesa's.
var shaderCaches = []string{"__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR"}

// A Startup is the time from the start of a process until it has written its first image.
type Startup struct {
	Workload string  `json:"workload"`
	Cold     float64 `json:"cold_ms"` // with an empty shader cache
	Warm     float64 `json:"warm_ms"` // with the cache that the cold process has left
}

// RunStartup times two new processes of this program that render one PNG of a showcase graph or scene.
// Their shader cache is a temporary folder, so the user's own is neither read nor changed.
func RunStartup(ctx context.Context, name string, options Options) (r Startup, err error) {
	r.Workload = name
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	folder, err := os.MkdirTemp("", "procgen-bench-")
	if err != nil {
		return r, err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(folder)) }()
	env := append(os.Environ(), "__GL_SHADER_DISK_CACHE=1") // NVIDIA's cache is off by default for root.
	for _, variable := range shaderCaches {
		env = append(env, variable+"="+folder)
	}
	for i, took := range []*float64{&r.Cold, &r.Warm} {
		file := filepath.Join(folder, fmt.Sprint(i, ".png"))
		render := exec.CommandContext(ctx, self, "render", name, "-o", file, "--backend", string(cmp.Or(options.Backend, "auto")),
			"--size", fmt.Sprintf("%dx%d", options.Size.X, options.Size.Y), "--time", fmt.Sprint(float64(cmp.Or(options.Count, startupFrames))/frameRate))
		render.Env = env
		elapsed, err := timeUntilWritten(render, file)
		if err != nil {
			return r, fmt.Errorf("rendering %s: %w", name, err)
		}
		*took = milliseconds(elapsed)
	}
	return r, nil
}

// timeUntilWritten runs a command to its end, and returns how long it took for a file to appear. The render command gives a file
// its name only once it is complete.
func timeUntilWritten(command *exec.Cmd, file string) (elapsed time.Duration, err error) {
	var log bytes.Buffer
	command.Stderr = &log
	began, ended := time.Now(), make(chan error, 1)
	go func() { ended <- command.Run() }()
	for len(ended) == 0 {
		if _, err := os.Stat(file); err == nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	elapsed = time.Since(began)
	if err := <-ended; err != nil {
		return 0, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(log.Bytes()))
	}
	return elapsed, nil
}
