# `{tokeniser}` is that of the embeddings that the representative words are looked up in.

INDEX = "index_encyclopedia/{tokeniser}/shard-{shard}/{version}"


rule index_encyclopedia:
    """Count the words and links of one shard of the encyclopedia's pages."""
    input:
        sources=lambda wildcards: encyclopedia_shard(wildcards).paths,  # phenotypes.encyclopedia.sources
        mesh=encyclopedia_mesh,  # phenotypes.encyclopedia.mesh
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
        mem_mb=growing(BUDGET_MB),
        runtime=growing(600),
        budget_mb=BUDGET_MB,
    params:
        shard=lambda wildcards: encyclopedia_shard(wildcards).first,
        shards=lambda wildcards: encyclopedia_shard(wildcards).step,
        tokeniser="{tokeniser}",
        code=code_of("phenotypes.encyclopedia.build.index_shard"),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.encyclopedia.build.index_shard"
        " --sources {input.sources:q} --mesh {input.mesh:q} --shard {params.shard:q} --shards {params.shards:q}"
        " --tokeniser {params.tokeniser:q} --memory_mb {resources.budget_mb} --out {output:q} 2> {log:q}"


MERGE_INDEX = "merge_encyclopedia/{tokeniser}/{version}"


rule merge_encyclopedia:
    """Join the encyclopedia's shards, and resolve redirects and anchors."""
    input:
        parts=made_by("index_encyclopedia", shard=every_encyclopedia_shard),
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
        " --parts {input.parts:q} --memory_mb {resources.budget_mb} --out {output:q} 2> {log:q}"


REPRESENTATIVES = "representative_words/{ontology}/{tokeniser}/{version}"


rule representative_words:
    """Link each of an ontology's phrases to pages, and rank the words of those."""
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
        babelfy=babelfy_if_chosen,  # phenotypes.linker and phenotypes.babelfy
        code=code_of("phenotypes.encyclopedia.represent.represent_phrases"),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.encyclopedia.represent.represent_phrases"
        " --ontology {input.ontology:q} --index {input.encyclopedia:q} --words {params.words:q}"
        " --babelfy {params.babelfy:q} --cache resources/downloads/babelnet.sqlite --out {output:q} 2> {log:q}"
