#!/usr/bin/env bash
# The tiny experiment with every rule in its own conda environment, glove-python's Python 3.8 among them.
# SPINE's grid is fitted as one batch here, and point by point in slurm.sh.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$root/.venv/bin/python" "$root/tests/tiny.py" "$folder"

cd "$folder"
"$root/.venv/bin/lucidvec" run --sdm conda --conda-prefix "$root/.snakemake/conda" \
    --config 'dense={models: {skipgram: {}, glove: {backend: glove-python}}}' sparse.methods.spine.batched=true \
    >run.log 2>&1 ||
    { tail -n 60 run.log; exit 1; }

grep -q '^spine-skipgram.*is_by_category' results/tables/scores.tsv
grep -q '^glove.*spearman' results/tables/scores.tsv
jobs=$(grep -c '^Finished jobid' run.log)
activated=$(grep -c '^Activating conda environment' run.log)
((activated >= jobs - 1)) || { echo "only $activated of $jobs jobs ran in an environment"; exit 1; }
echo "conda: passed, with $activated jobs in their environments"
