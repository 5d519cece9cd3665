package promises

import (
	"context"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket/wsjson"

	"github.com/procgen/procgen/internal/tool/editor"
	"github.com/procgen/procgen/internal/tool/editor/editortest"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

// members returns a line for a JSON value of a type, and for each value within it. within holds the structs around it.
func members(path string, t reflect.Type, within ...reflect.Type) []string {
	switch t.Kind() {
	case reflect.Pointer:
		return members(path, t.Elem(), within...)
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			return []string{path + " any"} // raw JSON
		}
		return members(path+"[]", t.Elem(), within...)
	case reflect.Map:
		return members(path+".*", t.Elem(), within...)
	case reflect.Struct:
		lines := []string{path + " object"}
		if slices.Contains(within, t) {
			return lines
		}
		for _, f := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
				lines = append(lines, members(path+"."+name, f.Type, append(within, t)...)...)
			} else if name == "" && f.IsExported() && !f.Anonymous {
				lines = append(lines, members(path+"."+f.Name, f.Type, append(within, t)...)...)
			}
		}
		return lines
	case reflect.Interface:
		return []string{path + " any"}
	case reflect.String, reflect.Bool:
		return []string{path + " " + t.Kind().String()}
	default:
		return []string{path + " number"}
	}
}

func TestEditorRoutesAndMessages(t *testing.T) {
	var offered []string
	for name, body := range editor.Protocol() {
		if offered = append(offered, name); body != nil {
			offered = append(offered, members(name+": body", reflect.TypeOf(body))...)
		}
	}
	record(t, "routes.txt", offered)
}

// The record is made from a table, so a real server must answer all that the table lists, and send each of its messages.
func TestTheEditorSpeaksItsProtocol(t *testing.T) {
	folder := t.TempDir()
	session := editortest.Open(t, filepath.Join(folder, "a.procGraph"))
	socket := session.Socket
	send := func(kind string, id int, body any) {
		graphtest.Must(t, wsjson.Write(t.Context(), socket, map[string]any{"kind": kind, "id": id, "body": body}))
	}
	awaited := map[string]bool{}
	for name := range editor.Protocol() {
		switch what, which, _ := strings.Cut(name, " "); what {
		case "message":
			awaited[which] = true
		case "request":
			send(which, 1, struct{}{})
		case http.MethodGet, http.MethodPost:
			request, err := http.NewRequestWithContext(t.Context(), what, session.URL(which), http.NoBody)
			graphtest.Must(t, err)
			response, err := http.DefaultClient.Do(request)
			graphtest.Must(t, err)
			graphtest.Must(t, response.Body.Close())
			if response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusMethodNotAllowed {
				t.Errorf("%s gives %s", name, response.Status)
			}
		}
	}
	graph := graphtest.File(`"nodes": {"out": {"type": "mesh.box", "size": "1 + $time"}, "quad": {"type": "mesh.quad"},
		"emit": {"type": "particles.emit", "rate": 1000, "lifetime": 1000}, "live": {"type": "particles.simulate", "particles": "emit"}},
		"outputs": {"out": {"value": "out"}, "map": {"image": "quad", "size": [4, 4]}, "live": {"geometry": "live"}}`)
	request := map[string]any{"graph": "a.procGraph", "editing": "a.procGraph", "drafts": map[string]string{"a.procGraph": graph},
		"width": 16, "height": 16, "playing": true, "end": 0.1, "sheet": map[string]any{"node": "out"},
		"selected": "outputs.map", "pick": map[string]any{"serial": 1}}
	send("wish", 0, request)
	graphtest.Must(t, os.WriteFile(filepath.Join(folder, "b.procGraph"), nil, 0o666))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for len(awaited) > 0 {
		var m struct{ Kind, Error string }
		err := wsjson.Read(ctx, socket, &m)
		if err == nil && m.Kind == "picture" {
			_, _, err = socket.Read(ctx)
			send("shown", 0, nil)
		}
		if err != nil || strings.Contains(m.Error, "there is no request") {
			t.Fatalf("while waiting for %v: %v %s", slices.Sorted(maps.Keys(awaited)), err, m.Error)
		}
		if delete(awaited, m.Kind); len(awaited) == 1 && awaited["progress"] && request["seek"] == nil { // Only a long seek reports that.
			request["playing"], request["end"], request["seek"] = false, 10000, map[string]any{"time": 10000, "serial": 1}
			send("wish", 0, request)
		}
	}
}
