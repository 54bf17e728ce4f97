"""One module a command, each with `run(options)`. `nbviz.cli` declares their arguments."""
