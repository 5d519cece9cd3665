module example.com/plugin

go 1.26.0

require github.com/procgen/procgen v0.0.0

replace github.com/procgen/procgen => ../..
