package ast

// Reach returns the given names, and every name that their declarations mention, directly or through other declarations.
// It needs no Check. A local variable counts as the module's declaration of the same name.
func (m *Module) Reach(names ...string) map[string]bool {
	declared, reached := map[string]*Decl{}, map[string]bool{}
	for _, d := range m.Decls {
		declared[d.Name] = d
	}
	var visit func(name string)
	visit = func(name string) {
		d, again := declared[name], reached[name]
		if reached[name] = true; d == nil || again {
			return
		}
		for e := range d.Expressions() {
			if e.Kind == Name || e.Kind == Call {
				visit(e.Text)
			}
		}
	}
	for _, name := range names {
		visit(name)
	}
	return reached
}
