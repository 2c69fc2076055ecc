"""What knows no game: compiling kernels, columns, printing, atomic writes."""
