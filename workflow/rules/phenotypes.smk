rule read_ontology:
    """Parse and check an ontology."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/ontology/{ontology}/{key}",
    log:
        "results/logs/ontology/{ontology}/{key}.log",
    benchmark:
        "results/benchmarks/ontology/{ontology}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("terminology.read"),
    shell:
        "python -m lucidvec.step terminology.read.import_ontology --source {input.source:q} --out {output:q}"
        " --with {params.settings:q} 2> {log:q}"


rule phenotype_vectors:
    """Build mean or second-order vectors for the terms, and score them."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/phenotypes/{ontology}/{embedding}/{variant}/{key}"),
    log:
        "results/logs/phenotypes/{ontology}/{embedding}/{variant}/{key}.log",
    benchmark:
        "results/benchmarks/phenotypes/{ontology}/{embedding}/{variant}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.phenotypes"),
    shell:
        "python -m lucidvec.step evaluation.phenotypes.evaluate_vectors --embedding {input.embedding:q}"
        " --ontology {input.ontology:q} --representatives {input.representatives:q} --out {output:q}"
        " --threads {threads} --with {params.settings:q} 2> {log:q}"


rule score_blend:
    """Score the blend of alignment, subword vectors and spelling."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/blend/{ontology}/{embedding}/{key}",
    log:
        "results/logs/blend/{ontology}/{embedding}/{key}.log",
    benchmark:
        "results/benchmarks/blend/{ontology}/{embedding}/{key}.tsv"
    priority: 1
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.phrase_systems"),
    shell:
        "python -m lucidvec.step evaluation.phrase_systems.evaluate_blend --embedding {input.embedding:q}"
        " --ontology {input.ontology:q} --representatives {input.representatives:q} --out {output:q}"
        " --threads {threads} --with {params.settings:q} 2> {log:q}"


rule score_phrase_baseline:
    """Score random ranks, or character trigrams."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/phrase_baseline/{ontology}/{system}/{key}",
    log:
        "results/logs/phrase_baseline/{ontology}/{system}/{key}.log",
    benchmark:
        "results/benchmarks/phrase_baseline/{ontology}/{system}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.phrase_systems"),
    shell:
        "python -m lucidvec.step evaluation.phrase_systems.evaluate_baseline"
        " --ontology {input.ontology:q} --out {output:q} --threads {threads}"
        " --with {params.settings:q} 2> {log:q}"


use rule score_phrase_baseline as score_transformer with:
    output:
        "results/work/transformer/{ontology}/{system}/{key}",
    log:
        "results/logs/transformer/{ontology}/{system}/{key}.log",
    benchmark:
        "results/benchmarks/transformer/{ontology}/{system}/{key}.tsv"
    conda:
        environment("transformers")
    threads: plan.threads(4)
