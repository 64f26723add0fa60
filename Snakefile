# lucidvec: from biomedical text to readable embeddings, phenotype vectors, tables and a report.
# Each rule below is a stage that can be asked for by name. rules/common.smk says how to read the others.

from snakemake.utils import min_version

from lucidvec.pipeline.plan import Plan

min_version("9.27")
plan = Plan(workflow)  # reads and validates the config


include: "workflow/rules/common.smk"
include: "workflow/rules/sources.smk"  # downloads
include: "workflow/rules/corpus.smk"  # -> shuffled sentences
include: "workflow/rules/counts.smk"  # -> word ids and co-occurrences
include: "workflow/rules/dense.smk"  # -> Skip-gram, GloVe, imported and retrofitted vectors
include: "workflow/rules/sparse.smk"  # -> a grid of sparse fits, and the best of each
include: "workflow/rules/scores.smk"  # -> each embedding's scores
include: "workflow/rules/encyclopedia.smk"  # -> each phrase's representative words
include: "workflow/rules/phenotypes.smk"  # -> vectors for an ontology's terms, their nearest, and their scores
include: "workflow/rules/clinical.smk"  # -> scores on patients: their diseases, and the terms in their notes
include: "workflow/rules/report.smk"  # -> the results for people, and the stage `tables`


rule all:
    """Every stage. The record is written last, and so says that the run has finished."""
    default_target: True
    input:
        f"{RESULTS}/record/run.json",
        ALL_RESULTS,


rule download:
    """All that the experiment reads, for clusters whose nodes are offline."""
    input:
        all_downloads,


rule corpus:
    """Each corpus that a model is trained on, as shuffled sentences."""
    input:
        all_corpus_shards,


rule dense:
    """Every dense embedding."""
    input:
        expand(f"{RESULTS}/embeddings/{{name}}/seed-{{seed}}", name=DENSE, seed=SEEDS),


rule sparse:
    """Every sparse embedding."""
    input:
        expand(f"{RESULTS}/embeddings/{{name}}/seed-{{seed}}", name=SPARSE, seed=SEEDS),


rule category_sets:
    """Every category set, cut to each dense model's words. The target `categories` stands for this."""
    input:
        expand(f"{RESULTS}/categories/{{name}}/{{base}}", name=CATEGORY_SETS, base=DENSE),


rule phenotypes:
    """The vectors of every ontology's terms."""
    input:
        [f"{RESULTS}/{place}" for place in PUBLISHED_PHENOTYPES],


rule report:
    """The report, which rests on all the rest."""
    input:
        rules.all.input,


plan.complete(PUBLISHED)  # works out every job's version, and reports a mistake before any job starts


onstart:
    plan.start()


onsuccess:
    plan.announce_success()


onerror:
    plan.announce_failure()
