ruleorder: fit_sparse_gpu > fit_sparse


rule fit_sparse:
    """Fit one grid point of one sparse method on one dense base. Fits are short and many, so get one thread."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/grid/{method}/{base}/{point}/{key}"),
    log:
        "results/logs/grid/{method}/{base}/{point}/{key}.log",
    benchmark:
        "results/benchmarks/grid/{method}/{base}/{point}/{key}.tsv"
    conda:
        environment("sparse")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
        gpu=0,
    params:
        settings=plan.settings,
        code=plan.code("sparse.fit"),
    shell:
        "python -m lucidvec.step sparse.fit.fit_point --base {input.base:q}"
        " --categories {input.categories:q} --out {output:q} --threads {threads}"
        " --gpu {resources.gpu} --checkpoint results/checkpoints/{wildcards.key} --code {params.code}"
        " --with {params.settings:q} 2> {log:q}"


# The same for the methods that ask for a GPU, so that a profile can send them to its GPU partition.
use rule fit_sparse as fit_sparse_gpu with:
    wildcard_constraints:
        method=plan.gpu_methods,
    conda:
        environment("sparse-cuda")
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
        gpu=1,


rule select_sparse:
    """Keep the most coherent fit that has not collapsed."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/sparse/{method}/{base}/{key}"),
    log:
        "results/logs/sparse/{method}/{base}/{key}.log",
    benchmark:
        "results/benchmarks/sparse/{method}/{base}/{key}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("sparse.select"),
    shell:
        "python -m lucidvec.step sparse.select.select_fit --fits {input.fits:q} --base {input.base:q}"
        " --categories {input.categories:q} --out {output:q} --with {params.settings:q} 2> {log:q}"


rule refit_sparse:
    """Fit the chosen point again from another seed."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/refit/{method}/{base}/{key}"),
    log:
        "results/logs/refit/{method}/{base}/{key}.log",
    benchmark:
        "results/benchmarks/refit/{method}/{base}/{key}.tsv"
    conda:
        environment("sparse")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
    params:
        settings=plan.settings,
        code=plan.code("sparse.fit"),
    shell:
        "python -m lucidvec.step sparse.fit.refit --chosen {input.chosen:q} --base {input.base:q}"
        " --out {output:q} --threads {threads} --with {params.settings:q} 2> {log:q}"
