package headroom

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// measure takes the least that the caps on address space and on data, and a container's, leave.
func measure() int64 {
	status, _ := os.ReadFile("/proc/self/status") // Without it, nothing counts as used.
	room := int64(Unlimited)
	for field, most := range map[string]int64{"VmSize:": capOn(syscall.RLIMIT_AS), "VmData:": capOn(syscall.RLIMIT_DATA), "VmRSS:": containerCap()} {
		if most != Unlimited {
			_, line, _ := strings.Cut(string(status), field)
			var kibibytes int64
			_, _ = fmt.Sscan(line, &kibibytes)
			room = min(room, max(most-kibibytes<<10, 0))
		}
	}
	return room
}

func capOn(resource int) int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return Unlimited
	}
	return int64(min(limit.Cur, Unlimited))
}

// containerCap reads the control group that a container sees as its top one, in version 2 and then version 1.
func containerCap() int64 {
	for _, name := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(name)
		var most int64
		// No cap is "max" in the one, and nearly the largest number in the other.
		if _, err := fmt.Sscan(string(text), &most); err == nil && most < Unlimited/2 {
			return most
		}
	}
	return Unlimited
}

// SpareAddresses starts the program again if its address space is capped, with the C library's allocator held to one arena.
// That otherwise sets 64 MiB aside for each thread, from before main, and Go's runtime has taken 1.2 GiB already.
// It returns if there is no need or no way.
func SpareAddresses() {
	const arenas = "MALLOC_ARENA_MAX"
	if _, set := os.LookupEnv(arenas); set || capOn(syscall.RLIMIT_AS) == Unlimited {
		return
	}
	if self, err := os.Executable(); err == nil {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), arenas+"=1"))
	}
}
