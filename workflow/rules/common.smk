# How to read a rule:
#
#   made_by("encode")               the output of that rule, with this job's wildcards unless others are given
#   setting("dense.models.{base}")  that part of the config; `*` stands for each entry of a list
#   source_at("KEY")                the download, or the user's own file, that the config names at that key
#   code_of("dense.train...")       a checksum of the code that the function can reach
#   growing(2000), by_size(...)     memory in MB or time in minutes, which doubles with each retry
#   expected(shuffle_cost, 240)     time and disk from the size of the text; 240 minutes if that is not known
#   environment("text")             a file of envs/, for `--sdm conda`
#
# Names in capitals are constants. Any other name in `input` or `params` is a function of the wildcards, in functions/.
#
# A job's `{version}`, such as 0bbf4aec16d4, is a fingerprint of its rule's `input` and `params`. When one of those
# changes the job gets a new path, so it runs, and the work of earlier settings is kept beside the new. Threads,
# resources and environments are no part of a version. Snakemake's own triggers apply on top, and alone decide for
# the results with fixed paths in report.smk. Priorities put the longest chain of jobs first.

from lucidvec.pipeline.lookup import as_argument
from lucidvec.pipeline.paths import VERSION
from lucidvec.pipeline.plan import code_of, environment
from lucidvec.pipeline.resources import by_size, expected, growing

made_by = plan.jobs.made_by
output_of = plan.jobs.output_of  # the same for one job, given all its wildcards
setting = plan.lookup.setting
source_at = plan.sources.at
shell.prefix(plan.shell_prefix())

CONFIG = plan.config
EXPERIMENT = plan.experiment
RESULTS = EXPERIMENT.root  # results, or results/experiments/NAME
SEEDS = CONFIG.seed
EMBEDDINGS = EXPERIMENT.embeddings  # by name: its dense `base`, and its sparse `method` if it has one
DENSE = list(CONFIG.dense.models)
SPARSE = [name for name in EMBEDDINGS if name not in DENSE]
CATEGORY_SETS = sorted(CONFIG.categories.sets)
BUDGET_MB = CONFIG.corpus.memory_mb  # changes no work, so it is a resource and not a parameter


wildcard_constraints:
    version=VERSION,


include: "functions/sources.smk"
include: "functions/text.smk"
include: "functions/embeddings.smk"
include: "functions/scores.smk"
include: "functions/phenotypes.smk"
include: "functions/results.smk"
include: "functions/costs.smk"
