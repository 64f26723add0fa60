rule score_similarity:
    """Correlate cosines with people's ratings."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/similarity/{embedding}/{key}",
    log:
        "results/logs/similarity/{embedding}/{key}.log",
    benchmark:
        "results/benchmarks/similarity/{embedding}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.similarity"),
    shell:
        "python -m lucidvec.step evaluation.similarity.evaluate_similarity"
        " --embedding {input.embedding:q} --base {input.base:q} --sources {input.sources:q}"
        " --out {output:q} --with {params.settings:q} 2> {log:q}"


rule label_abstracts:
    """Label MEDLINE abstracts by their MeSH branch of diseases."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/disease_texts/{dataset}/{key}",
    log:
        "results/logs/disease_texts/{dataset}/{key}.log",
    benchmark:
        "results/benchmarks/disease_texts/{dataset}/{key}.tsv"
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.mesh_diseases"),
    shell:
        "python -m lucidvec.step evaluation.mesh_diseases.label_abstracts --medline {input.medline:q}"
        " --mesh {input.mesh:q} --out {output:q} --with {params.settings:q} 2> {log:q}"


rule score_classification:
    """Cross-validate the classifiers on one data set."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/classification/{dataset}/{embedding}/{key}",
    log:
        "results/logs/classification/{dataset}/{embedding}/{key}.log",
    benchmark:
        "results/benchmarks/classification/{dataset}/{embedding}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(240),
    params:
        settings=plan.settings,
        code=plan.code("evaluation.classification"),
    shell:
        "python -m lucidvec.step evaluation.classification.evaluate_classification"
        " --embedding {input.embedding:q} --sources {input.sources:q} --out {output:q}"
        " --with {params.settings:q} 2> {log:q}"
