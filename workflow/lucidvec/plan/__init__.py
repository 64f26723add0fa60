"""From a config to jobs. The Snakefile and its rules ask this package, and decide nothing themselves."""
