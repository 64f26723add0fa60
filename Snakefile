# lucidvec: from biomedical text to readable embeddings, phenotype vectors, tables and a report.
#
# `lucidvec.plan` validates the config and works out each job's inputs and settings. A rule finds its job by
# the `key` wildcard, and calls one function of the package. Priorities put the longest chain of jobs first.

from snakemake.utils import min_version

from lucidvec.plan import hooks
from lucidvec.plan.hooks import environment, growing, published_checksum, training_memory

min_version("9.27")

plan = hooks.plan_experiment(workflow.config_settings)
shell.prefix(hooks.shell_prefix(workflow.deployment_settings))
BUDGET_MB = plan.config.corpus.memory_mb


wildcard_constraints:
    key="[0-9a-f]{12}",


rule all:
    input:
        plan.results,
    localrule: True


rule download:
    """Fetch all that the experiment needs, for clusters whose nodes are offline."""
    input:
        plan.downloads,
    localrule: True


include: "workflow/rules/sources.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/counts.smk"
include: "workflow/rules/dense.smk"
include: "workflow/rules/sparse.smk"
include: "workflow/rules/interpretability.smk"
include: "workflow/rules/downstream.smk"
include: "workflow/rules/encyclopedia.smk"
include: "workflow/rules/phenotypes.smk"
include: "workflow/rules/report.smk"


onsuccess:
    hooks.announce_success(plan)


onerror:
    hooks.announce_failure()
