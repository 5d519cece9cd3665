package main

// #include "bridge.h"
import "C"

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/procgen/procgen"
)

//export procgen_generator_save
func procgen_generator_save(handle C.procgen_generator, out **C.const_char) C.procgen_status {
	return with(handle, func(g *generator) error {
		if out == nil {
			return errNull
		}
		give(out, nil)
		snapshot, err := g.Save(context.Background())
		if err != nil {
			return err
		}
		text, err := json.Marshal(snapshot)
		if g.loan.end(); err == nil {
			give(out, g.loan.text(string(text)))
		}
		return err
	})
}

//export procgen_generator_restore
func procgen_generator_restore(handle C.procgen_generator, text *C.const_char) C.procgen_status {
	return with(handle, func(g *generator) error {
		if text == nil {
			return errNull
		}
		var snapshot procgen.Snapshot
		if err := json.Unmarshal([]byte(C.GoString(text)), &snapshot); err != nil {
			return fmt.Errorf("this is not a saved generator: %w", err)
		}
		return g.Restore(context.Background(), &snapshot)
	})
}
