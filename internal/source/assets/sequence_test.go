package assets

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestASequenceIsNotKeptButItsChangesAreSeen(t *testing.T) {
	for name, change := range map[string]func(fstest.MapFS){
		"a new frame":     func(f fstest.MapFS) { f["c/a_11.vdb"] = &fstest.MapFile{} },
		"a changed frame": func(f fstest.MapFS) { f["c/a_02.vdb"].Data = []byte("longer") },
	} {
		folder := fstest.MapFS{"graph": {}, "c/a_02.vdb": {Data: []byte("two")}, "c/a_100.vdb": {}, "c/a_10.vdb": {}, "c/a_3.vdb": {}}
		p := New(Root{FS: folder})
		graph, err := p.Open("graph")
		if err != nil {
			t.Fatal(err)
		}
		frames, err := graph.Frames("c/a_##.vdb")
		if err != nil || !slices.EqualFunc(frames, []int{2, 10, 100}, func(f Frame, n int) bool { return f.Number == n }) {
			t.Fatalf("got %v, %v", frames, err)
		}
		whole, record, err := p.Stream(0, frames[0].File)
		if err != nil || string(whole.Data) != "two" || record.Key != whole.Key || !slices.Contains(p.Files(), record) {
			t.Fatalf("the frame was not read and recorded: %v", err)
		}
		if p.Changed() || slices.ContainsFunc(p.Files(), func(f *File) bool { return len(f.Data) > 0 }) {
			t.Error("the package has changed, or keeps the frame's data")
		}
		if change(folder); !p.Changed() {
			t.Errorf("%s went unseen", name)
		}
	}
}
