// Package editor serves the browser editor: its pages, a package's files, and a preview that the engine draws.
//
// The page holds the document, as text. It sends preview requests, which carry its unsaved texts and its viewport.
// Each page has its own preview, which renders the latest request.
package editor

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/procgen/procgen"
)

const (
	maxRequest = 32 << 20 // bytes in a message or a request's body
	maxPages   = 16
	maxUploads = 1000 // files in one import
)

// Options configure a Server.
type Options struct {
	File    string // a graph, which need not exist yet, a .vfx.ron or a folder; empty for the showcase
	Engine  procgen.Options
	Pages   fs.FS
	Host    string    // a name that the server may be reached by, besides localhost and addresses
	Folder  string    // absolute; the showcase is copied into it
	Log     io.Writer // for messages that cannot be sent to a page
	Backups string    // the folder where unsaved work is kept between sessions
	Produce func(context.Context, Job) error
}

// A Server edits one package.
type Server struct {
	options  Options
	token    string
	engine   *procgen.Engine
	registry registry
	working  sync.WaitGroup // the requests that may be using the engine

	mu    sync.Mutex
	files *workspace
	pages map[*page]bool
}

// New returns a server with a new token.
func New(options Options) (*Server, error) {
	files, err := openWorkspace(options.File, options.Engine.Paths)
	if err != nil {
		return nil, err
	}
	files.backups = newBackupStore(options.Backups, files.folder)
	engine, err := procgen.New(options.Engine)
	if err != nil {
		return nil, err
	}
	types := internals(engine).Registry()
	types.Editing = true
	return &Server{options: options, token: rand.Text(), engine: engine, registry: describeRegistry(types), files: files, pages: map[*page]bool{}}, nil
}

// URL returns where to open the editor. The token is in the fragment, which browsers send nowhere.
func (s *Server) URL(host string) string { return "http://" + host + "/#token=" + s.token }

// Serve answers on the listener until ctx ends, and then closes the engine.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer s.engine.Close()
	defer s.working.Wait()
	defer stop()
	s.watch(ctx, s.files)

	routes := http.NewServeMux()
	routes.Handle(pagesRoute, http.FileServerFS(s.options.Pages))
	routes.Handle(sessionRoute, s.authorised(func(w http.ResponseWriter, r *http.Request) { s.session(ctx, w, r) }))
	routes.Handle(produceRoute, s.authorised(s.produce))
	routes.Handle(importRoute, s.authorised(s.importFiles))
	server := &http.Server{
		Handler: http.MaxBytesHandler(s.guard(routes), maxRequest), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10,
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	context.AfterFunc(ctx, s.engine.Close) // nothing else ends a wait for the GPU
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard refuses requests from other sites, and host names that DNS rebinding could point here.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		name := (&url.URL{Host: r.Host}).Hostname()
		_, notAddress := netip.ParseAddr(name)
		switch origin := r.Header.Get("Origin"); {
		case notAddress != nil && !strings.EqualFold(name, "localhost") && (name == "" || !strings.EqualFold(name, s.options.Host)):
			http.Error(w, "The editor does not answer to that host name.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The editor does not answer other sites.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// authorised asks for the token, which a browser's WebSocket can give only in its address.
func (s *Server) authorised(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok {
			token = r.URL.Query().Get("token")
		}
		if subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 {
			http.Error(w, "Open the whole address that procgen edit printed.", http.StatusUnauthorized)
			return
		}
		s.working.Add(1)
		defer s.working.Done()
		next(w, r)
	}
}

// refuse answers a request that has failed.
func refuse(w http.ResponseWriter, err error) {
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		http.Error(w, fmt.Sprintf("The request is over the limit of %d MiB.", maxRequest>>20), http.StatusRequestEntityTooLarge)
	} else {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (s *Server) watch(ctx context.Context, files *workspace) {
	err := files.watch(ctx, func() {
		listed := files.list()
		s.eachPage(func(p *page) { p.diskChanged(listed) })
	})
	if err != nil {
		fmt.Fprintf(s.options.Log, "warning: some files that change on disk will not reload: %v\n", err)
	}
}

func (s *Server) eachPage(visit func(*page)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for p := range s.pages {
		go visit(p) // a page that has stopped reading does not block the others
	}
}

// announceBackups tells each page which backups it may now restore.
func (s *Server) announceBackups() {
	s.eachPage(func(p *page) {
		p.announcing.Lock()
		defer p.announcing.Unlock()
		p.send("backups", p.files.backups.orphans())
	})
}

func (s *Server) workspace() *workspace {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files
}

// copyShowcase puts the showcase on disk, and edits it there from then on.
func (s *Server) copyShowcase(ctx context.Context, name string, drafts map[string]string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files.folder != "" {
		return fmt.Errorf("this package is on disk already, in %s", s.files.folder)
	}
	files, err := s.files.copyTo(s.options.Folder, name, drafts)
	if err != nil {
		return err
	}
	files.backups = newBackupStore(s.options.Backups, files.folder)
	s.files = files
	s.watch(ctx, files)
	fmt.Fprintf(s.options.Log, "Copied the showcase to %s\n", files.folder)
	return nil
}
