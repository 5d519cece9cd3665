package bench

import (
	"image"
	"testing"
)

// BenchmarkGeometry is for profiles; procgen bench gives the figures.
func BenchmarkGeometry(b *testing.B) {
	for _, name := range []string{"terrain", "scatter", "realize", "tubes", "subdivide", "edit", "boolean", "sponge"} {
		b.Run(name, func(b *testing.B) {
			r, err := Run(b.Context(), name, Options{Runs: b.N})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(r.Least*1e6, "ns/op")
			b.ReportMetric(r.Median, "median-ms")
			b.ReportMetric(float64(r.PeakBytes>>20), "peak-MiB")
		})
	}
}

// BenchmarkCrowd is for profiles too, and needs a real GPU.
func BenchmarkCrowd(b *testing.B) {
	r, err := Run(b.Context(), crowdName, Options{Runs: b.N, Size: image.Pt(320, 180)})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(r.Host*1e6, "ns/op")
}
