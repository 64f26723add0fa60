"""All that knows of Snakemake. `WORKFLOW` is the Snakefile that a working folder's own Snakefile includes."""

from lucidvec.io.home import HOME

WORKFLOW = str(HOME / "Snakefile")
