EXTRACT = "extract/{corpus}/{source}/shard-{shard}/{version}"


rule extract:
    """Turn one shard of one source into tokenised sentences."""
    input:
        source=lambda wildcards: text_shard(wildcards).path,  # corpus.corpora.{corpus}.sources
    output:
        directory(f"results/work/{EXTRACT}"),
    log:
        f"results/logs/{EXTRACT}.log",
    benchmark:
        f"results/benchmarks/{EXTRACT}.tsv"
    priority: 1
    conda:
        environment("text")
    threads: 1
    resources:
        **expected(extract_cost, 240),
        mem_mb=growing(2000),
    params:
        shard=lambda wildcards: text_shard(wildcards).first,
        shards=lambda wildcards: text_shard(wildcards).step,
        layout=lambda wildcards: as_argument(text_shard(wildcards).layout),
        tokeniser=setting("corpus.corpora.{corpus}.tokeniser"),
        reader=setting("corpus.corpora.{corpus}.reader"),
        max_damaged=setting("corpus.max_damaged"),
        code=code_of("corpus.extract.extract_shard"),
    shell:
        "python -m lucidvec.pipeline.step corpus.extract.extract_shard"
        " --source {input.source:q} --shard {params.shard:q} --shards {params.shards:q} --layout {params.layout:q}"
        " --tokeniser {params.tokeniser:q} --reader {params.reader:q} --max_damaged {params.max_damaged:q}"
        " --out {output:q} 2> {log:q}"


COUNT_PAIRS = "count_pairs/{corpus}/shard-{shard}/{version}"


rule count_pairs:
    """Count neighbouring words in one shard."""
    input:
        extracts=extracts,  # every output of `extract` for the corpus
    output:
        f"results/work/{COUNT_PAIRS}",
    log:
        f"results/logs/{COUNT_PAIRS}.log",
    benchmark:
        f"results/benchmarks/{COUNT_PAIRS}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(240),
        budget_mb=BUDGET_MB,
    params:
        shard="{shard}",
        shards=setting("corpus.corpora.{corpus}.shards"),
        code=code_of("corpus.collocations.count_pairs"),
    shell:
        "python -m lucidvec.pipeline.step corpus.collocations.count_pairs"
        " --extracts {input.extracts:q} --shard {params.shard:q} --shards {params.shards:q}"
        " --memory_mb {resources.budget_mb} --out {output:q} 2> {log:q}"


COLLOCATIONS = "choose_collocations/{corpus}/{version}"


rule choose_collocations:
    """Keep the pairs of words that are worth joining."""
    input:
        tallies=made_by("count_pairs", shard=every_shard),
    output:
        f"results/work/{COLLOCATIONS}",
    log:
        f"results/logs/{COLLOCATIONS}.log",
    benchmark:
        f"results/benchmarks/{COLLOCATIONS}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(600),
    params:
        settings=setting("corpus.corpora.{corpus}.collocations"),
        code=code_of("corpus.collocations.choose_collocations"),
    shell:
        "python -m lucidvec.pipeline.step corpus.collocations.choose_collocations"
        " --tallies {input.tallies:q} --settings {params.settings:q} --out {output:q} 2> {log:q}"


SHUFFLE = "shuffle/{corpus}/shard-{shard}/{version}"


rule shuffle:
    """Shuffle one shard of a corpus, and count its words."""
    input:
        extracts=extracts,  # every output of `extract` for the corpus
        collocations=collocations_if_asked,
    output:
        directory(f"results/work/{SHUFFLE}"),
    log:
        f"results/logs/{SHUFFLE}.log",
    benchmark:
        f"results/benchmarks/{SHUFFLE}.tsv"
    priority: 1
    conda:
        environment("text")
    threads: 1
    resources:
        **expected(shuffle_cost, 240),
        mem_mb=growing(BUDGET_MB),
        budget_mb=BUDGET_MB,
    params:
        shard="{shard}",
        shards=setting("corpus.corpora.{corpus}.shards"),
        seed=SEEDS[0],
        code=code_of("corpus.shuffle.shuffle_shard"),
    shell:
        "python -m lucidvec.pipeline.step corpus.shuffle.shuffle_shard"
        " --extracts {input.extracts:q} --collocations {input.collocations:q} --shard {params.shard:q}"
        " --shards {params.shards:q} --seed {params.seed:q} --memory_mb {resources.budget_mb}"
        " --out {output:q} 2> {log:q}"
