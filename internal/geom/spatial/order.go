package spatial

// Order returns the numbers of the mesh's triangles in the order of its tree, in which each half of a range lies together.
func (m *Mesh) Order() []int32 {
	order := make([]int32, len(m.faces))
	for i := range m.faces {
		order[i] = m.faces[i].index
	}
	return order
}
