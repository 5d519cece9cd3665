//go:build race

package gpu_test

// raceDetector makes sync.Pool, which purego calls through, drop items at random.
const raceDetector = true
