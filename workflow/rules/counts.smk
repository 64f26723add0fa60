# `{min_count}` and `{window}` are settings of the dense models, which share these jobs wherever they agree.

VOCABULARY = "vocabulary/{corpus}/min-count-{min_count}/{version}"


rule vocabulary:
    """Gather the words that are frequent enough."""
    input:
        shards=made_by("shuffle", shard=every_shard),
    output:
        f"results/work/{VOCABULARY}",
    log:
        f"results/logs/{VOCABULARY}.log",
    benchmark:
        f"results/benchmarks/{VOCABULARY}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        min_count="{min_count}",
        code=code_of("dense.vocabulary.build_vocabulary"),
    shell:
        "python -m lucidvec.pipeline.step dense.vocabulary.build_vocabulary"
        " --shards {input.shards:q} --min_count {params.min_count:q} --out {output:q} 2> {log:q}"


ENCODE = "encode/{corpus}/min-count-{min_count}/shard-{shard}/{version}"


rule encode:
    """Write one shard as word ids."""
    input:
        shard=made_by("shuffle"),
        vocabulary=made_by("vocabulary"),
    output:
        f"results/work/{ENCODE}",
    log:
        f"results/logs/{ENCODE}.log",
    benchmark:
        f"results/benchmarks/{ENCODE}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        **expected(encode_cost, 60),
        mem_mb=growing(2000),
    params:
        code=code_of("dense.vocabulary.encode_shard"),
    shell:
        "python -m lucidvec.pipeline.step dense.vocabulary.encode_shard"
        " --shard {input.shard:q} --vocabulary {input.vocabulary:q} --out {output:q} 2> {log:q}"


COUNT = "count_cooccurrences/{corpus}/min-count-{min_count}/window-{window}/shard-{shard}/{version}"


rule count_cooccurrences:
    """Count one shard's co-occurring words."""
    input:
        ids=made_by("encode"),
        vocabulary=made_by("vocabulary"),
    output:
        directory(f"results/work/{COUNT}"),
    log:
        f"results/logs/{COUNT}.log",
    benchmark:
        f"results/benchmarks/{COUNT}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        **expected(count_cost, 240),
        mem_mb=growing(BUDGET_MB),
        budget_mb=BUDGET_MB,
    params:
        window="{window}",
        code=code_of("dense.cooccurrence.count_shard"),
    shell:
        "python -m lucidvec.pipeline.step dense.cooccurrence.count_shard"
        " --ids {input.ids:q} --vocabulary {input.vocabulary:q} --window {params.window:q}"
        " --memory_mb {resources.budget_mb} --out {output:q} 2> {log:q}"


MERGE_COUNTS = "merge_cooccurrences/{corpus}/min-count-{min_count}/window-{window}/{version}"


rule merge_cooccurrences:
    """Sum the shards' counts into the matrix that GloVe trains from."""
    input:
        parts=made_by("count_cooccurrences", shard=every_shard),
        vocabulary=made_by("vocabulary"),
    output:
        directory(f"results/work/{MERGE_COUNTS}"),
    log:
        f"results/logs/{MERGE_COUNTS}.log",
    benchmark:
        f"results/benchmarks/{MERGE_COUNTS}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        **expected(merge_cost, 600),
        mem_mb=growing(BUDGET_MB),
        budget_mb=BUDGET_MB,
    params:
        code=code_of("dense.cooccurrence.merge_counts"),
    shell:
        "python -m lucidvec.pipeline.step dense.cooccurrence.merge_counts"
        " --parts {input.parts:q} --vocabulary {input.vocabulary:q} --memory_mb {resources.budget_mb}"
        " --out {output:q} 2> {log:q}"
