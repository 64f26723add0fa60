rule index_encyclopedia:
    """Count the words and links of one shard of pages."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/encyclopedia_part/{key}",
    log:
        "results/logs/encyclopedia_part/{key}.log",
    benchmark:
        "results/benchmarks/encyclopedia_part/{key}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(600),
        budget_mb=BUDGET_MB,
    params:
        settings=plan.settings,
        code=plan.code("phenotypes.encyclopedia.build"),
    shell:
        "python -m lucidvec.step phenotypes.encyclopedia.build.index_shard --sources {input.sources:q}"
        " --mesh {input.mesh:q} --out {output:q} --memory_mb {resources.budget_mb}"
        " --with {params.settings:q} 2> {log:q}"


rule merge_encyclopedia:
    """Join the parts, and resolve redirects and anchors."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/encyclopedia/{key}",
    log:
        "results/logs/encyclopedia/{key}.log",
    benchmark:
        "results/benchmarks/encyclopedia/{key}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(600),
        budget_mb=BUDGET_MB,
    params:
        settings=plan.settings,
        code=plan.code("phenotypes.encyclopedia.build"),
    shell:
        "python -m lucidvec.step phenotypes.encyclopedia.build.merge_index --parts {input.parts:q} --out {output:q}"
        " --memory_mb {resources.budget_mb} --with {params.settings:q} 2> {log:q}"


rule representative_words:
    """Link each of an ontology's phrases, and rank the words of its pages."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/representatives/{ontology}/{key}",
    log:
        "results/logs/representatives/{ontology}/{key}.log",
    benchmark:
        "results/benchmarks/representatives/{ontology}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(600),
    params:
        settings=plan.settings,
        code=plan.code("phenotypes.encyclopedia.represent"),
    shell:
        "python -m lucidvec.step phenotypes.encyclopedia.represent.represent_phrases --ontology {input.ontology:q}"
        " --index {input.index:q} --out {output:q} --cache resources/downloads/babelnet.sqlite"
        " --with {params.settings:q} 2> {log:q}"
