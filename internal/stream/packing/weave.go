package packing

// Weave copies element i of each of four or more planes to record rows[i], which must lie within records.
// If several elements have the same row, the last one wins.
func Weave(records []float32, rows []int32, planes [][]float32) {
	stride, done := len(planes), weaveVectors(records, rows, planes)
	rows = rows[done:]
	// It goes four words at a time, and the last four may overlap those before.
	for word := 0; word < stride && len(rows) > 0; word += 4 {
		start := min(word, stride-4)
		to, a, b, c, d := records[start:], planes[start][done:], planes[start+1][done:], planes[start+2][done:], planes[start+3][done:]
		for i, row := range rows {
			*(*[4]float32)(to[int(row)*stride:]) = [4]float32{a[i], b[i], c[i], d[i]}
		}
	}
}
