package numbered

import "testing"

func TestTheNumberReplacesThePattern(t *testing.T) {
	for pattern, want := range map[string]string{
		"a.png": "a_0012.png", "out/f%04d.png": "out/f0012.png", "%d.png": "12.png", "f.###.png": "f.012.png", "####.png": "0012.png",
		"take #2/a.png": "take #2/a_0012.png", "100%s.png": "100%s_0012.png", "#1_%03d.png": "#1_012.png", "#1_###.png": "#1_012.png",
	} {
		if got := Name(pattern, 12); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestOnlyASequencesOwnFilesHaveNumbers(t *testing.T) {
	for file, want := range map[string]int{"a_0012.vdb": 12, "a_12345.vdb": 12345, "a_-003.vdb": -3} {
		if got, ok := Number("a_####.vdb", file); !ok || got != want {
			t.Errorf("%s: got %d, %v", file, got, ok)
		}
	}
	for _, file := range []string{"a_012.vdb", "a_+012.vdb", "a_0012.png", "b_0012.vdb", "0012", "a_.vdb"} {
		if _, ok := Number("a_####.vdb", file); ok {
			t.Errorf("%s has a number", file)
		}
	}
}
