package exact

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"testing"
)

func difference(a, b float64) *big.Rat {
	return new(big.Rat).Sub(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
}

func TestSignsMatchRationalArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var p [4][3]float64 // in one plane, or one line, but for rounding
		u, v := float64(r.IntN(5))/3, float64(r.IntN(3))/2
		for k := range 3 {
			p[0][k], p[1][k], p[2][k] = r.Float64(), r.Float64(), r.Float64()
			p[3][k] = p[0][k] + u*(p[1][k]-p[0][k]) + v*(p[2][k]-p[0][k])
		}
		cross := func(m, n, i, j int) *big.Rat {
			left := new(big.Rat).Mul(difference(p[m][i], p[0][i]), difference(p[n][j], p[0][j]))
			return left.Sub(left, new(big.Rat).Mul(difference(p[m][j], p[0][j]), difference(p[n][i], p[0][i])))
		}
		volume := new(big.Rat)
		for k := range 3 {
			volume.Add(volume, new(big.Rat).Mul(cross(1, 2, (k+1)%3, (k+2)%3), difference(p[3][k], p[0][k])))
		}
		if got := Orient3(p[0], p[1], p[2], p[3]); cmp.Compare(got, 0) != volume.Sign() {
			t.Fatalf("Orient3%v is %g", p, got)
		}
		if got := Orient2([2]float64(p[0][:2]), [2]float64(p[1][:2]), [2]float64(p[3][:2])); cmp.Compare(got, 0) != cross(1, 3, 0, 1).Sign() {
			t.Fatalf("Orient2%v is %g", p, got)
		}
	}
}
