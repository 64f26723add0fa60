"""All that knows of Snakemake. `WORKFLOW` is the Snakefile that a working folder's own Snakefile includes."""

from lucidvec.io.home import HOME

WORKFLOW = str(HOME / "Snakefile")
DOTTED_KEYS = "set"  # the `--config` key that holds assignments such as `sparse.dims: 64`
