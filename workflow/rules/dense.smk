rule train_dense:
    """Train Skip-gram or GloVe. The checkpoint lies outside the output, which Snakemake wipes."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/dense/{model}/{key}"),
    log:
        "results/logs/dense/{model}/{key}.log",
    benchmark:
        "results/benchmarks/dense/{model}/{key}.tsv"
    priority: 2
    conda:
        environment("dense")
    threads: plan.threads(32)
    resources:
        mem_mb=training_memory,
        runtime=growing(1440),
    params:
        settings=plan.settings,
        code=plan.code("dense.train"),
    shell:
        "python -m lucidvec.step dense.train.train_model --vocabulary {input.vocabulary:q}"
        " --data {input.data:q} --out {output:q} --threads {threads}"
        " --checkpoint results/checkpoints/{wildcards.key} --code {params.code}"
        " --with {params.settings:q} 2> {log:q}"


rule glove_python:
    """Count and train with glove-python, as a script of its own for Python 3.8."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/glove_python/{model}/{key}",
    log:
        "results/logs/glove_python/{model}/{key}.log",
    benchmark:
        "results/benchmarks/glove_python/{model}/{key}.tsv"
    conda:
        environment("glove-python")
    threads: plan.threads(32)
    resources:
        mem_mb=growing(16000),
        runtime=growing(1440),
    params:
        settings=plan.settings,
        code=plan.code("dense.glove_python"),
    shell:
        "python -m lucidvec.dense.glove_python {input.vocabulary:q} {output:q} {params.settings:q} {threads} {input.shards:q}"
        " 2> {log:q}"


rule import_vectors:
    """Store vectors that were trained elsewhere."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/pretrained/{model}/{key}"),
    log:
        "results/logs/pretrained/{model}/{key}.log",
    benchmark:
        "results/benchmarks/pretrained/{model}/{key}.tsv"
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("dense.pretrained"),
    shell:
        "python -m lucidvec.step dense.pretrained.import_vectors --source {input.source:q}"
        " --out {output:q} --with {params.settings:q} 2> {log:q}"


rule retrofit:
    """Pull a model's vectors towards their synonyms."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/retrofitted/{model}/{key}"),
    log:
        "results/logs/retrofitted/{model}/{key}.log",
    benchmark:
        "results/benchmarks/retrofitted/{model}/{key}.tsv"
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(8000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("dense.retrofit"),
    shell:
        "python -m lucidvec.step dense.retrofit.retrofit_model --base {input.base:q}"
        " --source {input.source:q} --out {output:q} --with {params.settings:q} 2> {log:q}"
