package editor

import (
	"encoding/json"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/tool/reference"
	"github.com/procgen/procgen/vec"
)

// These are the messages between the page and the server. All are JSON, and each "picture" is followed by its JPEG in a
// binary message. The names in the JSON are public, so some differ from the Go names.
//
// "make docs" generates editor/src/protocol.ts from these types. A ts tag gives a field a narrower type there.

// The routes, as patterns of net/http.
const (
	pagesRoute   = "GET /"
	sessionRoute = "GET /api/session"
	produceRoute = "POST /api/produce"
	importRoute  = "POST /api/import"
)

// Protocol returns a value of the JSON type of each route and of each message's body. Later releases only add to it.
func Protocol() map[string]any {
	return map[string]any{
		pagesRoute: nil, sessionRoute: message{}, produceRoute: produceRequest{}, importRoute: imported{},

		"request wish": previewRequest{}, "request shown": nil,
		"request read": fileRequest{}, "request save": fileRequest{}, "request convert": fileRequest{}, "request copy": fileRequest{},
		"answer read": fileContent{}, "answer save": fileContent{}, "answer convert": conversion{}, "answer copy": nil,
		"request backup": backupRequest{}, "answer backup": nil, "request discard": discardRequest{},

		"message hello": hello{}, "message files": []string{}, "message backups": []backup{},
		"message checked": checked{}, "message picture": previewImage{}, "message status": status{}, "message sheet": spreadsheet{},
		"message handles": []handle{}, "message picked": picks{}, "message thumbnail": thumbnail{}, "message progress": progress{},
		"message settled": 0, "message ended": nil, "message error": nil,
	}
}

// A request comes from the page. If it has an ID, the answer has the same ID.
type request struct {
	Kind string          `json:"kind"`
	ID   int             `json:"id"`
	Body json.RawMessage `json:"body"`
}

// A message comes from the server.
type message struct {
	Kind  string `json:"kind"`
	ID    int    `json:"id,omitempty"`
	Body  any    `json:"body"`
	Error string `json:"error,omitempty"`
}

// A hello is the first message of a session.
type hello struct {
	Folder   string   `json:"folder"` // the package's folder; empty for the showcase, which is in the binary
	Files    []string `json:"files"`
	Open     string   `json:"open"` // the file that was named on the command line
	Registry registry `json:"registry"`
	Backups  []backup `json:"backups"` // those that no open page owns, newest first
}

// A fileRequest is the body of "read", "save", "convert" and "copy".
type fileRequest struct {
	Path string `json:"path"`
	fileContent
	Drafts map[string]string `json:"drafts"`
}

type fileContent struct {
	Text     string `json:"text"`
	Version  string `json:"version"`            // a hash of the bytes on disk; empty if there is no such file
	Conflict bool   `json:"conflict,omitempty"` // a save wrote nothing, and this is what it found on disk
}

// A conversion is the graph for a .vfx.ron file, and a free path to save it under.
type conversion struct {
	Path     string    `json:"path"`
	Text     string    `json:"text"`
	Warnings diag.List `json:"warnings"`
}

// An imported is the answer to an import.
type imported struct {
	Path string `json:"path"` // of the copy, from the graph's folder
}

// A draft is the unsaved text of one file.
type draft struct {
	Text    string `json:"text"`
	Version string `json:"version"` // of the file on disk that the text was edited from
	Graph   string `json:"graph"`   // the graph that was open when the text was edited
}

// A backupRequest replaces the page's own backup of a file.
type backupRequest struct {
	Path  string `json:"path"`
	Draft *draft `json:"draft"` // null deletes the backup
}

// A backup is a draft that was left unsaved when its page closed.
type backup struct {
	draft
	ID   string `json:"id"`
	Path string `json:"path"`
	Time int64  `json:"time"` // of the last edit, in milliseconds since 1970
}

// A discardRequest deletes a backup that no open page owns.
type discardRequest struct {
	ID string `json:"id"`
}

// A previewRequest says what a page wants to be shown. The page sends only the members that change.
type previewRequest struct {
	source
	Drafts map[string]string `json:"drafts"` // the unsaved texts, by path
	viewport
	Playing  bool     `json:"playing"`
	Loop     bool     `json:"loop"`
	End      float64  `json:"end"`   // the length of the preview, in seconds
	Sweep    bool     `json:"sweep"` // the generator moves in a figure of eight
	Seek     seek     `json:"seek"`
	Rows     rowRange `json:"sheet"`
	Within   string   `json:"within"`   // the path within Editing to the inline subgraph on the canvas, such as "USER/"
	Selected string   `json:"selected"` // the id on the canvas of the node whose handles are wanted
	Pick     click    `json:"pick"`
	Serial   int      `json:"serial"` // comes back in "settled" once the preview is up to date with this request

	revision int // increases when Drafts or the files on disk change
}

// A source says what is evaluated.
type source struct {
	Graph   string `json:"graph"`   // the file that plays
	Editing string `json:"editing"` // the file on the canvas, which is Graph or a subgraph of it
	Solo    string `json:"solo"`    // a node of Editing to show instead of Graph; USER/NAME is within a subgraph
	Seed    int32  `json:"seed"`
}

// A viewport is the size of the image, its camera and its view mode.
type viewport struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Camera *camera `json:"camera"` // null uses the graph's view
	Fit    int     `json:"fit"`    // each increase from 0 frames the bounds instead of using the graph's view

	Mode      string `json:"mode" ts:"\"\" | \"wireframe\" | \"normals\" | \"uv\" | \"attribute\""` // empty draws the materials
	Attribute string `json:"attribute"`                                                             // what the mode "attribute" shows
}

type camera struct {
	Eye         vec.Vec3 `json:"eye"`
	Target      vec.Vec3 `json:"target"`
	FieldOfView float32  `json:"fov"`
	OrthoHeight float32  `json:"orthoHeight"`
}

type seek struct {
	Time   float64 `json:"time"`
	Serial int     `json:"serial"` // distinguishes two seeks to the same time
}

// A rowRange is the visible rows of a node's spreadsheet.
type rowRange struct {
	Node   string `json:"node"`   // a node on the canvas, as NAME or NAME.OUTPUT, or outputs.NAME
	Prefix string `json:"prefix"` // the path to Editing within Graph
	First  int    `json:"first"`
	Rows   int    `json:"rows"`
	Faces  bool   `json:"faces"` // the rows are faces, if there are any, and not points
}

// A checked message follows each compilation of the graph on the canvas.
type checked struct {
	Graph      string               `json:"graph"`
	Signatures map[string]signature `json:"signatures"`
	// Inlines has the signatures within each entry of the file's "graphs".
	Inlines map[string]map[string]signature `json:"inlines"`
}

// A signature is the ports that a node gets from the files that it names.
type signature struct {
	Tables  map[string][]reference.Port `json:"tables,omitempty"`
	Outputs []reference.Port            `json:"outputs"`
	Files   map[string]string           `json:"files,omitempty"` // the path of each editable file, by port
}

// A previewImage describes the JPEG that follows it.
type previewImage struct {
	Time   float64 `json:"time"`  // the playhead's time within the loop
	Clock  float64 `json:"clock"` // the time since the start
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Final  bool    `json:"final"` // the image is exact, and no other will come until something changes
	Camera camera  `json:"camera"`
	Legend *legend `json:"legend,omitempty"`
}

type status struct {
	Problems       diag.List             `json:"problems"`
	Stale          bool                  `json:"stale"` // the image shows an earlier text, because the latest has errors
	Nodes          map[string]nodeStatus `json:"nodes"`
	Counts         []count               `json:"counts"`
	FullEmitters   []string              `json:"shortPools"` // the emitters that have dropped particles for lack of capacity
	Adapter        string                `json:"adapter"`
	ShaderCompiles int                   `json:"shaderCompiles"`
}

type nodeStatus struct {
	Milliseconds float64 `json:"ms"` // host time for one run or step
	RanOn        string  `json:"place" ts:"\"cpu\" | \"gpu\" | \"cached\""`
	Stepped      bool    `json:"stepped,omitempty"`
	Fused        bool    `json:"fused,omitempty"`
	ReadsBack    bool    `json:"readsBack,omitempty"`
}

type count struct {
	Output string `json:"output"`
	Count  int    `json:"count"`
	Unit   string `json:"unit"`
}

type spreadsheet struct {
	Node     string   `json:"node"`
	Total    int      `json:"total"`
	First    int      `json:"first"`
	Summary  string   `json:"summary"`
	Columns  []column `json:"columns"`
	HasFaces bool     `json:"hasFaces"`
}

type column struct {
	Name   string     `json:"name"`
	Type   string     `json:"type"`
	Values [][]string `json:"values"` // as text, because JSON has no NaN
}
