package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// gracePeriod is how long work may continue after a newer request has replaced it. Without it, a drag would show nothing.
const gracePeriod = time.Second

// maxUnshown is how many images may be on their way to a page.
const maxUnshown = 2

// A page is one browser tab's connection.
type page struct {
	server *Server
	files  *workspace
	ctx    context.Context
	socket *websocket.Conn
	wake   chan struct{} // something that the preview waits for has changed

	backups    *backupSet
	announcing sync.Mutex // keeps lists of backups in order

	mu      sync.Mutex
	latest  previewRequest
	unshown int       // the images that were sent and that the page has not shown yet
	began   time.Time // when the preview's current work began
	cancel  func()    // cancels that work
}

// session serves a page until it leaves. serverCtx ends with the server.
func (s *Server) session(serverCtx context.Context, w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(maxRequest)
	ctx, stop := context.WithCancel(serverCtx)
	p := &page{server: s, ctx: ctx, socket: socket, wake: make(chan struct{}, 1), cancel: func() {}}
	defer stop()
	if !s.join(p) {
		_ = socket.Close(websocket.StatusTryAgainLater, "too many pages are open")
		return
	}
	defer s.leave(p)
	p.backups = p.files.backups.open(func(err error) {
		fmt.Fprintf(s.options.Log, "warning: %v\n", err)
		p.write(message{Kind: "error", Error: err.Error()})
	})
	defer func() {
		if p.backups.close() {
			s.announceBackups()
		}
	}()
	p.greet(p.files)
	s.working.Go(newPreview(p).run)
	for {
		var r request
		if wsjson.Read(ctx, socket, &r) != nil {
			return
		}
		body, err := p.answer(serverCtx, r)
		if err != nil {
			p.write(message{Kind: "error", ID: r.ID, Error: err.Error()})
		} else if r.ID != 0 {
			p.write(message{Kind: r.Kind, ID: r.ID, Body: body})
		}
		if files := s.workspace(); r.Kind == "copy" && err == nil {
			p.backups.clear()                                    // the copy holds these texts
			s.eachPage(func(other *page) { other.greet(files) }) // each page then reloads
		}
	}
}

func (s *Server) join(p *page) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.files = s.files; len(s.pages) >= maxPages {
		return false
	}
	s.pages[p] = true
	return true
}

func (s *Server) leave(p *page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.pages, p)
}

func (p *page) greet(files *workspace) {
	p.send("hello", hello{files.folder, files.list(), files.open, p.server.registry, files.backups.orphans()})
}

func (p *page) send(kind string, body any) { p.write(message{Kind: kind, Body: body}) }

// write drops its error: a failure closes the socket, which ends the session.
func (p *page) write(m message) { _ = wsjson.Write(p.ctx, p.socket, m) }

func (p *page) sendImage(about previewImage, jpeg []byte) {
	p.update(func() { p.unshown++ })
	p.send("picture", about)
	_ = p.socket.Write(p.ctx, websocket.MessageBinary, jpeg)
}

func (p *page) answer(serverCtx context.Context, r request) (any, error) {
	switch r.Kind {
	case "wish":
		return nil, p.updateRequest(r.Body)
	case "shown":
		p.update(func() { p.unshown = max(p.unshown-1, 0) })
		return nil, nil
	case "backup":
		var asked backupRequest
		if err := json.Unmarshal(r.Body, &asked); err != nil {
			return nil, err
		}
		return nil, p.backups.put(asked.Path, asked.Draft)
	case "discard":
		var asked discardRequest
		if err := json.Unmarshal(r.Body, &asked); err != nil {
			return nil, err
		}
		defer p.server.announceBackups()
		return nil, p.backups.discard(asked.ID)
	}
	var asked fileRequest
	if err := json.Unmarshal(r.Body, &asked); err != nil {
		return nil, err
	}
	switch r.Kind {
	case "read":
		_, found, err := p.files.read(asked.Path)
		return found, err
	case "save":
		return p.files.save(asked.Path, asked.fileContent)
	case "convert":
		return p.files.convert(asked.Path)
	case "copy":
		return nil, p.server.copyShowcase(serverCtx, asked.Path, asked.Drafts)
	}
	return nil, fmt.Errorf("there is no request %q", r.Kind)
}

// update makes a change under the lock, and wakes the preview.
func (p *page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	was := p.latest
	change()
	if now := p.latest; now.source != was.source || now.revision != was.revision || now.Seek != was.Seek {
		time.AfterFunc(gracePeriod-time.Since(p.began), p.cancel)
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// updateRequest applies the members of a preview request that the page has sent.
func (p *page) updateRequest(body json.RawMessage) (err error) {
	p.update(func() {
		next := p.latest
		if next.Drafts = nil; next.Camera != nil {
			next.Camera = new(*next.Camera) // the preview may be reading the old one
		}
		if err = json.Unmarshal(body, &next); err != nil {
			return
		}
		if min(next.Width, next.Height, next.Rows.First, next.Rows.Rows) < 0 || min(next.End, next.Seek.Time) < 0 {
			err = errors.New("a size or a time cannot be negative")
			return
		}
		if !slices.Contains(viewModes, next.Mode) {
			err = fmt.Errorf("there is no view mode %q", next.Mode)
			return
		}
		if next.Drafts == nil {
			next.Drafts = p.latest.Drafts
		} else {
			next.revision++
		}
		p.latest = next
	})
	return err
}

func (p *page) diskChanged(files []string) {
	p.update(func() { p.latest.revision++ })
	p.send("files", files)
}

// peek returns the latest request, and whether the page can take another image.
func (p *page) peek() (previewRequest, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest, p.unshown < maxUnshown
}

// begin returns the context for the next piece of work, the latest request, and whether the page can take another image.
func (p *page) begin() (context.Context, previewRequest, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancel()
	ctx, cancel := context.WithCancel(p.ctx)
	p.began, p.cancel = time.Now(), cancel
	return ctx, p.latest, p.unshown < maxUnshown
}
