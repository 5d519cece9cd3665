package script_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/graphtest"
	"github.com/procgen/procgen/internal/script"
)

func TestGreedyScriptsAreRefusedByName(t *testing.T) {
	for body, limit := range map[string]string{
		`return ("x"):rep(1e10)`:                                                  "16 MiB in one string",
		`local s = "x" while true do s = s .. s end`:                              "16 MiB in one string",
		`local s = ("x"):rep(1e5) return (s:gsub(".", s))`:                        "16 MiB in one string",
		`local s = ("x"):rep(1e7) return table.concat({ s, s })`:                  "16 MiB in one string",
		`while true do pcall(string.rep, "x", 1e10) end`:                          "16 MiB in one string",
		`local t = {} t[6e7] = 1`:                                                 "places in one table",
		`local t = {} for i = 1, 1e3 do local u = {} u[2e6 + i] = 1 t[i] = u end`: "memory limit of 96 MiB",
		`return { [6e7] = 1 }`:                                                    "places in one table",
		`rawset({}, 6e7, 1)`:                                                      "places in one table",
		`table.insert({}, 6e7, 1)`:                                                "places in one table",
		`local t, s = {}, ("x"):rep(1e6) while true do t[#t + 1] = s .. #t end`:   "memory limit of 96 MiB",
		`local t while true do t = { before = t } end`:                            "memory limit of 96 MiB",
		`local function f() return 1 + f() end return f()`:                        "recursion limit of 200",
		`return unpack({}, 1, 1e9)`:                                               "stack limit",
		"return " + strings.Repeat("{", 5000) + strings.Repeat("}", 5000):         "nesting limit",
	} {
		t.Run(limit, func(t *testing.T) { running(body).Fails(t, "m.module:3:", limit) })
	}
}

func TestAnEndlessScriptIsStoppedAtTheTimeLimit(t *testing.T) {
	running(`while true do pcall(function() while true do end end) end`).Fails(t, "m.module:3:", "time limit of 5 s")
}

func TestCancellingStopsAnyWork(t *testing.T) {
	for _, text := range []string{
		`while true do end`,
		`local function f() return f() end f()`,
		`("a"):rep(200):find(("a*"):rep(20) .. "b")`,
		`while true do xpcall(function() while true do end end, function() while true do end end) end`,
	} {
		chunk, err := script.Compile(&diag.Source{Text: text})
		graphtest.Must(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		if _, err := script.NewState(chunk, 0).Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ends with %v", text, err)
		}
		cancel()
	}
}
