rule categories:
    """Cut one category set to one dense model's most frequent words."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/categories/{set}/{base}/{key}"),
    log:
        "results/logs/categories/{set}/{base}/{key}.log",
    benchmark:
        "results/benchmarks/categories/{set}/{base}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("categories.build"),
    shell:
        "python -m lucidvec.step categories.build.build_categories --source {input.source:q}"
        " --base {input.base:q} --out {output:q} --with {params.settings:q} 2> {log:q}"


rule score_interpretability:
    """Score how well dimensions match categories, beside chance."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/interpretability/{embedding}/{key}",
    log:
        "results/logs/interpretability/{embedding}/{key}.log",
    benchmark:
        "results/benchmarks/interpretability/{embedding}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.interpretability"),
    shell:
        "python -m lucidvec.step evaluation.interpretability.evaluate_interpretability"
        " --embedding {input.embedding:q} --base {input.base:q} --categories {input.categories:q}"
        " --out {output:q} --with {params.settings:q} 2> {log:q}"


rule score_dimensions:
    """Score zeros, duplicate dimensions, word intrusion and stability."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/dimensions/{embedding}/{key}",
    log:
        "results/logs/dimensions/{embedding}/{key}.log",
    benchmark:
        "results/benchmarks/dimensions/{embedding}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.dimensions"),
    shell:
        "python -m lucidvec.step evaluation.dimensions.evaluate_dimensions"
        " --embedding {input.embedding:q} --base {input.base:q} --refits {input.refits:q}"
        " --out {output:q} --with {params.settings:q} 2> {log:q}"
