rule extract:
    """Turn one shard of one source into tokenised sentences."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/extract/{source}/{key}"),
    log:
        "results/logs/extract/{source}/{key}.log",
    benchmark:
        "results/benchmarks/extract/{source}/{key}.tsv"
    priority: 1
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(240),
    params:
        settings=plan.settings,
        code=plan.code("corpus.extract"),
    shell:
        "python -m lucidvec.step corpus.extract.extract_shard --source {input.source:q} --out {output:q}"
        " --with {params.settings:q} 2> {log:q}"


rule count_pairs:
    """Count neighbouring words in one shard."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/pairs/{corpus}/{key}",
    log:
        "results/logs/pairs/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/pairs/{corpus}/{key}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(240),
        budget_mb=BUDGET_MB,
    params:
        settings=plan.settings,
        code=plan.code("corpus.collocations"),
    shell:
        "python -m lucidvec.step corpus.collocations.count_pairs --extracts {input.extracts:q}"
        " --out {output:q} --memory_mb {resources.budget_mb} --with {params.settings:q} 2> {log:q}"


rule choose_collocations:
    """Keep the pairs that are worth joining."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/collocations/{corpus}/{key}",
    log:
        "results/logs/collocations/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/collocations/{corpus}/{key}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(600),
    params:
        settings=plan.settings,
        code=plan.code("corpus.collocations"),
    shell:
        "python -m lucidvec.step corpus.collocations.choose_collocations --tallies {input.tallies:q}"
        " --out {output:q} --with {params.settings:q} 2> {log:q}"


rule shuffle:
    """Shuffle one shard of a corpus, and count its words."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/corpus/{corpus}/{key}"),
    log:
        "results/logs/corpus/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/corpus/{corpus}/{key}.tsv"
    priority: 1
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(240),
        budget_mb=BUDGET_MB,
    params:
        settings=plan.settings,
        code=plan.code("corpus.shuffle"),
    shell:
        "python -m lucidvec.step corpus.shuffle.shuffle_shard --extracts {input.extracts:q}"
        " --collocations {input.collocations:q} --out {output:q} --memory_mb {resources.budget_mb}"
        " --with {params.settings:q} 2> {log:q}"
