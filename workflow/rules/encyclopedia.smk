# `{tokeniser}` is that of the embeddings that the representative words are looked up in.

INDEX = "index_encyclopedia/{tokeniser}/shard-{shard}/{version}"


rule index_encyclopedia:
    """Store the passages of one shard of the encyclopedia, and its pages' words and links."""
    input:
        source=lambda wildcards: encyclopedia_shard(wildcards).path,  # phenotypes.encyclopedia.sources
    output:
        f"results/work/{INDEX}",
    log:
        f"results/logs/{INDEX}.log",
    benchmark:
        f"results/benchmarks/{INDEX}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        **expected(index_cost, 600),
        mem_mb=growing(BUDGET_MB),
        budget_mb=BUDGET_MB,
    params:
        shard=lambda wildcards: encyclopedia_shard(wildcards).first,
        shards=lambda wildcards: encyclopedia_shard(wildcards).step,
        layout=lambda wildcards: as_argument(encyclopedia_shard(wildcards).layout),
        tokeniser="{tokeniser}",
        max_damaged=setting("corpus.max_damaged"),
        code=code_of("phenotypes.encyclopedia.build.index_shard"),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.encyclopedia.build.index_shard"
        " --source {input.source:q} --shard {params.shard:q} --shards {params.shards:q} --layout {params.layout:q}"
        " --tokeniser {params.tokeniser:q} --max_damaged {params.max_damaged:q} --memory_mb {resources.budget_mb}"
        " --out {output:q} 2> {log:q}"


MERGE_INDEX = "merge_encyclopedia/{tokeniser}/{version}"


rule merge_encyclopedia:
    """Join the encyclopedia's shards, index the passages by word, and resolve redirects and anchors."""
    input:
        parts=made_by("index_encyclopedia", shard=every_encyclopedia_shard),
        mesh=encyclopedia_mesh,  # phenotypes.encyclopedia.mesh
    output:
        f"results/work/{MERGE_INDEX}",
    log:
        f"results/logs/{MERGE_INDEX}.log",
    benchmark:
        f"results/benchmarks/{MERGE_INDEX}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(600),
        budget_mb=BUDGET_MB,
    params:
        code=code_of("phenotypes.encyclopedia.build.merge_index"),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.encyclopedia.build.merge_index"
        " --parts {input.parts:q} --mesh {input.mesh:q} --memory_mb {resources.budget_mb} --out {output:q} 2> {log:q}"


REPRESENTATIVES = "representative_words/{ontology}/{tokeniser}/{version}"


rule representative_words:
    """Rank the words of the passages about each word of an ontology, and of the pages that it surely links to."""
    input:
        ontology=made_by("read_ontology"),
        encyclopedia=made_by("merge_encyclopedia"),
    output:
        f"results/work/{REPRESENTATIVES}",
    log:
        f"results/logs/{REPRESENTATIVES}.log",
    benchmark:
        f"results/benchmarks/{REPRESENTATIVES}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(600),
    params:
        words=setting("phenotypes.representative_words"),
        tokeniser="{tokeniser}",
        code=code_of("phenotypes.encyclopedia.represent.represent_phrases"),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.encyclopedia.represent.represent_phrases"
        " --ontology {input.ontology:q} --index {input.encyclopedia:q} --words {params.words:q}"
        " --tokeniser {params.tokeniser:q} --out {output:q} 2> {log:q}"


LINKED = "linked_words/{ontology}/{tokeniser}/{version}"


rule linked_words:
    """Paper 2's literal recipe: link each of an ontology's phrases to pages, and rank the words of those."""
    input:
        ontology=made_by("read_ontology"),
        encyclopedia=made_by("merge_encyclopedia"),
    output:
        f"results/work/{LINKED}",
    log:
        f"results/logs/{LINKED}.log",
    benchmark:
        f"results/benchmarks/{LINKED}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(600),
    params:
        words=setting("phenotypes.representative_words"),
        babelfy=babelfy_if_chosen,  # phenotypes.linker and phenotypes.babelfy
        code=code_of("phenotypes.encyclopedia.linked_words.link_phrases"),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.encyclopedia.linked_words.link_phrases"
        " --ontology {input.ontology:q} --index {input.encyclopedia:q} --words {params.words:q}"
        " --babelfy {params.babelfy:q} --cache resources/downloads/babelnet.sqlite --out {output:q} 2> {log:q}"
