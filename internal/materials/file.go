package materials

import "github.com/procgen/procgen/internal/assets"

func (s Spec) withFile() (Spec, *assets.File, error) {
	if s.File.Name == "" {
		return s, nil, nil
	}
	return s, nil, s.File.At.Errorf("material files are not read yet")
}
