"""Arrays, threads, compiled kernels, checkpoints and progress."""
