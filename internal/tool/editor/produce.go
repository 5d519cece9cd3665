package editor

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/procgen/procgen"
)

// Site is the Format of a Job that publishes the graph. Its Output is a folder.
const Site = "site"

// A Job is a render, an export, a flipbook or a site that a page has asked for.
type Job struct {
	Format      string    `json:"format"`
	Node        string    `json:"node"`
	Seed        int32     `json:"seed"`
	Time        float64   `json:"time"`
	AutoStart   bool      `json:"autoStart"` // replaces Time by the start of the first pass of the loop that is full of particles
	Duration    float64   `json:"duration"`
	Width       int       `json:"width"`
	Height      int       `json:"height"`
	Camera      *camera   `json:"camera"`
	Transparent bool      `json:"transparent"`
	Instances   string    `json:"instances"`
	Images      bool      `json:"images"`   // a PNG is an export of the image outputs, and not a render
	Flipbook    *flipbook `json:"flipbook"` // the job is a bake, whose Width and Height are those of one frame

	Output   string                                          `json:"-"` // the file to write, in a folder of its own
	Warnings io.Writer                                       `json:"-"`
	Load     func(*procgen.Engine) (*procgen.Program, error) `json:"-"` // reads the graph, with its unsaved changes
}

type flipbook struct {
	Frames  int      `json:"frames"`
	Passes  []string `json:"passes"`
	Framing string   `json:"framing"`
	Loop    bool     `json:"loop"`
}

// A produceRequest asks for a render or an export of a graph with its unsaved texts.
type produceRequest struct {
	Job
	Graph  string            `json:"graph"`
	Drafts map[string]string `json:"drafts"`
}

// IsRender reports whether the job is a render rather than an export or a bake.
func (j Job) IsRender() bool {
	return !j.Images && j.Flipbook == nil && slices.Contains([]string{"png", "gif", "mp4"}, j.Format)
}

// check refuses what the command line would, but in the words of the page's dialogs.
func (j Job) check() error {
	switch {
	case j.Flipbook != nil && j.Flipbook.Frames < 1:
		return errors.New("a flipbook must have at least 1 frame")
	case (j.IsRender() || j.Flipbook != nil) && min(j.Width, j.Height) < 1:
		return errors.New("the width and the height must be at least 1 pixel")
	case j.Duration < 0 || j.Duration == 0 && j.IsRender() && j.Format != "png":
		return errors.New("a clip must last more than 0 seconds")
	case j.Time < 0:
		return errors.New("a clip cannot start before 0 seconds")
	}
	return nil
}

// produce answers with the file that a job makes, or a zip if it makes several. It writes nothing in the package.
func (s *Server) produce(w http.ResponseWriter, r *http.Request) {
	folder, err := os.MkdirTemp("", "procgen-")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = os.RemoveAll(folder) }()
	job, err := s.readJob(r, folder)
	var warnings strings.Builder
	if job.Warnings = &warnings; err == nil {
		err = s.options.Produce(r.Context(), job)
	}
	if warnings.Len() > 0 {
		w.Header().Set("Procgen-Warnings", url.PathEscape(fmt.Sprintf("%.2000s", strings.TrimSpace(warnings.String()))))
	}
	if err != nil {
		refuse(w, err)
	} else if made, _ := os.ReadDir(folder); len(made) == 1 {
		http.ServeFile(w, r, filepath.Join(folder, made[0].Name()))
	} else {
		w.Header().Set("Content-Type", "application/zip")
		if archive := zip.NewWriter(w); archive.AddFS(os.DirFS(folder)) != nil || archive.Close() != nil {
			panic(http.ErrAbortHandler) // so that the page does not accept a truncated archive
		}
	}
}

func (s *Server) readJob(r *http.Request, folder string) (Job, error) {
	var asked produceRequest
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		return Job{}, err
	}
	job := asked.Job
	if !job.IsRender() && !slices.Contains([]string{"glb", "obj", "ply", "vdb", "png", "exr", "r16", Site}, job.Format) {
		return job, fmt.Errorf("there is no format %q", job.Format)
	}
	job.Output = filepath.Join(folder, strings.TrimSuffix(path.Base(asked.Graph), path.Ext(asked.Graph))+"."+job.Format)
	if job.Format == Site {
		job.Output = folder
	}
	job.Load = func(engine *procgen.Engine) (*procgen.Program, error) {
		return s.workspace().load(r.Context(), engine, asked.Graph, asked.Drafts)
	}
	return job, cmp.Or(editable(asked.Graph), job.check())
}

// load is Engine.Load for the package with its drafts.
func (w *workspace) load(ctx context.Context, engine *procgen.Engine, name string, drafts map[string]string) (*procgen.Program, error) {
	file, err := w.unsaved(drafts).Open(name)
	if err != nil {
		return nil, err
	}
	loaded, _, problems := internals(engine).Compile(ctx, file)
	if err := w.located(problems).Err(); err != nil {
		return nil, err
	}
	return (*procgen.Program)(loaded), nil
}
