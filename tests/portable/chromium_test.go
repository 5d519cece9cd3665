package portable

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/platform"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

//go:embed testdata/compile.html
var page []byte

// A shader is a module that the native compiler has accepted.
type shader struct {
	Label   string   `json:"label"`
	Code    string   `json:"code"`
	Kernels []string `json:"kernels"` // the compute entry points that were used
}

// A recorder is a back end that notes the shaders made through it.
type recorder struct {
	gpu.Backend
	mu       sync.Mutex
	shaders  []*shader
	byHandle map[gpu.Handle]*shader
}

// recordShaders records those of the next device that the test opens.
func recordShaders(t *testing.T) *recorder {
	r, connect := &recorder{byHandle: map[gpu.Handle]*shader{}}, platform.Connect
	t.Cleanup(func() { platform.Connect = connect })
	platform.Connect = func() (_ gpu.Backend, err error) {
		r.Backend, err = connect()
		return r, err
	}
	return r
}

func (r *recorder) CreateShader(device sync.Locker, label, wgsl string) (gpu.Handle, error) {
	handle, err := r.Backend.CreateShader(device, label, wgsl)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		i := slices.IndexFunc(r.shaders, func(s *shader) bool { return s.Code == wgsl })
		if i < 0 {
			i, r.shaders = len(r.shaders), append(r.shaders, &shader{label, wgsl, []string{}})
		}
		r.byHandle[handle] = r.shaders[i]
	}
	return handle, err
}

func (r *recorder) CreateComputePipeline(desc gpu.ComputeDesc) (gpu.Handle, gpu.Compile, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.byHandle[desc.Shader.Handle()]; !slices.Contains(s.Kernels, desc.Entry) {
		s.Kernels = append(s.Kernels, desc.Entry)
	}
	return r.Backend.CreateComputePipeline(desc)
}

// keep drops the shaders that lack a word.
func (r *recorder) keep(t *testing.T, word string) {
	if r.shaders = slices.DeleteFunc(r.shaders, func(s *shader) bool { return !strings.Contains(s.Code, word) }); len(r.shaders) == 0 {
		t.Fatalf("no shader uses %s", word)
	}
}

// checkInChromium compiles the shaders on a device with the default limits and the given features. Chromium checks what the native
// compiler does not: that barriers are in uniform control flow, that extensions are enabled, and the size of workgroup memory.
func (r *recorder) checkInChromium(t *testing.T, features ...string) {
	type report struct {
		Compiled int      `json:"compiled"`
		Problems []string `json:"problems"`
	}
	reports, routes := make(chan report, 1), http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	routes.HandleFunc("GET /job", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"shaders": r.shaders, "features": append([]string{}, features...)})
	})
	routes.HandleFunc("POST /report", func(_ http.ResponseWriter, request *http.Request) {
		var got report
		if err := json.NewDecoder(request.Body).Decode(&got); err != nil {
			got.Problems = []string{err.Error()}
		}
		reports <- got
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
	defer cancel()
	browser := exec.CommandContext(ctx, cmp.Or(os.Getenv("CHROMIUM"), "chromium"), "--headless", "--no-sandbox", "--user-data-dir="+t.TempDir(),
		"--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage", "--disable-gpu-watchdog",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", server.URL)
	var log strings.Builder
	browser.Stderr, browser.WaitDelay, browser.Cancel = &log, 10*time.Second, func() error { return browser.Process.Signal(os.Interrupt) }
	graphtest.Must(t, browser.Start())
	ended := make(chan string, 1)
	go func() { ended <- fmt.Sprint(browser.Wait()) }()
	select {
	case how := <-ended:
		t.Fatalf("Chromium ended with %s:\n%s", how, &log)
	case got := <-reports:
		cancel()
		<-ended
		if len(got.Problems) > 0 || got.Compiled != len(r.shaders) {
			t.Errorf("Chromium compiled %d of %d shaders:\n%s", got.Compiled, len(r.shaders), strings.Join(got.Problems, "\n"))
		}
		t.Logf("%d shaders", got.Compiled)
	}
}
