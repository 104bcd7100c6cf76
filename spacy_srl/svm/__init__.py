"""One-versus-all SVMs with the kernel (x.y + 1)^2, expanded into linear ones."""
