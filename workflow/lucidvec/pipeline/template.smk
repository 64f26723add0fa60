# Runs lucidvec in this folder, on the config.yaml beside it: `snakemake --cores N`.

from lucidvec.pipeline import WORKFLOW


include: WORKFLOW


rule experiment:
    """The default target. Write your own rules below, and add their outputs here."""
    input:
        rules.all.input,
