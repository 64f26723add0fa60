CATEGORIES = "categories/{category_set}/{base}/seed-{seed}/{version}"


rule categories:
    """Cut one category set to one dense model's most frequent words."""
    input:
        source=source_at("categories.sets.{category_set}.source"),
        base=dense_embedding,
    output:
        directory(f"results/work/{CATEGORIES}"),
    log:
        f"results/logs/{CATEGORIES}.log",
    benchmark:
        f"results/benchmarks/{CATEGORIES}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        settings=setting("categories.sets.{category_set}", without=["source"]),
        words=setting("sparse.words"),
        code=code_of("categories.build.build_categories"),
    shell:
        "python -m lucidvec.pipeline.step categories.build.build_categories"
        " --source {input.source:q} --base {input.base:q} --settings {params.settings:q} --words {params.words:q}"
        " --out {output:q} 2> {log:q}"


FIT = "fit_sparse/{method}/{base}/seed-{seed}/{point}/{version}"


rule fit_sparse:
    """Fit one grid point of one sparse method on one dense base. Fits are short and many, so get one thread."""
    input:
        base=dense_embedding,
        categories=training_categories,  # for a supervised method only
    output:
        directory(f"results/work/{FIT}"),
    log:
        f"results/logs/{FIT}.log",
    benchmark:
        f"results/benchmarks/{FIT}.tsv"
    conda:
        environment("sparse")
    threads: 1
    resources:
        **expected(fit_cost, 240),
        mem_mb=growing(3000),
        gpu=0,
    params:
        algorithm=algorithm,  # sparse.methods.{method}.method
        settings=grid_point,  # sparse.dims and sparse.methods.{method}, at a {point} such as lambda=0.05
        words=setting("sparse.words"),
        seed="{seed}",
        deterministic=setting("deterministic"),
        code=code_of("sparse.fit.fit_point", algorithm_module),
    shell:
        "python -m lucidvec.pipeline.step sparse.fit.fit_point"
        " --base {input.base:q} --categories {input.categories:q} --algorithm {params.algorithm:q}"
        " --settings {params.settings:q} --words {params.words:q} --seed {params.seed:q} --threads {threads}"
        " --gpu {resources.gpu} --checkpoint results/checkpoints/{wildcards.version} --out {output:q} 2> {log:q}"


# The same for the methods that ask for a GPU, so that a profile can send them to its GPU partition.
use rule fit_sparse as fit_sparse_gpu with:
    wildcard_constraints:
        method=GPU_METHODS,
    conda:
        plan.gpu_environment
    resources:
        **expected(fit_cost, 240),
        mem_mb=growing(3000),
        gpu=1,


ruleorder: fit_sparse_gpu > fit_sparse


BATCH = "fit_sparse_batch/{method}/{base}/seed-{seed}/{version}"


rule fit_sparse_batch:
    """Fit all the grid points of a `batched` method on one dense base, side by side on a GPU."""
    input:
        base=dense_embedding,
    output:
        directory(f"results/work/{BATCH}"),
    log:
        f"results/logs/{BATCH}.log",
    benchmark:
        f"results/benchmarks/{BATCH}.tsv"
    conda:
        plan.gpu_environment
    threads: 8
    resources:
        **expected(batch_cost, 240),
        mem_mb=growing(8000),
        gpu=lambda wildcards: int(EXPERIMENT.wants_gpu(wildcards.method)),
    params:
        algorithm=algorithm,  # sparse.methods.{method}.method
        grid=whole_grid,  # sparse.dims and sparse.methods.{method}, at every point
        words=setting("sparse.words"),
        seed="{seed}",
        deterministic=setting("deterministic"),
        code=code_of("sparse.batch.fit_batch", algorithm_module),
    shell:
        "python -m lucidvec.pipeline.step sparse.batch.fit_batch"
        " --base {input.base:q} --algorithm {params.algorithm:q} --grid {params.grid:q} --words {params.words:q}"
        " --seed {params.seed:q} --threads {threads} --gpu {resources.gpu}"
        " --checkpoint results/checkpoints/{wildcards.version} --out {output:q} 2> {log:q}"


SELECT = "select_sparse/{method}/{base}/seed-{seed}/{version}"


rule select_sparse:
    """Keep the most coherent fit that has not collapsed and is faithful to its base."""
    input:
        fits=grid_fits,  # of `fit_sparse` at every point, or of `fit_sparse_batch`
        base=dense_embedding,
        categories=base_categories,  # every output of `categories` for the base
    output:
        directory(f"results/work/{SELECT}"),
    log:
        f"results/logs/{SELECT}.log",
    benchmark:
        f"results/benchmarks/{SELECT}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        points=grid_values,  # sparse.methods.{method}.grid
        batched=setting("sparse.methods.{method}.batched"),
        settings=setting("sparse.selection"),
        seed="{seed}",
        code=code_of("sparse.select.select_fit"),
    shell:
        "python -m lucidvec.pipeline.step sparse.select.select_fit"
        " --fits {input.fits:q} --base {input.base:q} --categories {input.categories:q} --points {params.points:q}"
        " --batched {params.batched:q} --settings {params.settings:q} --seed {params.seed:q} --out {output:q} 2> {log:q}"


REFIT = "refit_sparse/{method}/{base}/seed-{seed}/refit-{refit}/{version}"


rule refit_sparse:
    """Fit the chosen point again from another seed."""
    input:
        chosen=made_by("select_sparse"),
        base=dense_embedding,
    output:
        directory(f"results/work/{REFIT}"),
    log:
        f"results/logs/{REFIT}.log",
    benchmark:
        f"results/benchmarks/{REFIT}.tsv"
    conda:
        environment("sparse")
    threads: 1
    resources:
        **expected(refit_cost, 240),
        mem_mb=growing(3000),
        gpu=0,
    params:
        seed=refit_seed,
        deterministic=setting("deterministic"),
        code=code_of("sparse.fit.refit", algorithm_module),
    shell:
        "python -m lucidvec.pipeline.step sparse.fit.refit"
        " --chosen {input.chosen:q} --base {input.base:q} --seed {params.seed:q} --threads {threads}"
        " --gpu {resources.gpu} --checkpoint results/checkpoints/{wildcards.version} --out {output:q} 2> {log:q}"


use rule refit_sparse as refit_sparse_gpu with:
    wildcard_constraints:
        method=GPU_METHODS,
    conda:
        plan.gpu_environment
    resources:
        **expected(refit_cost, 240),
        mem_mb=growing(3000),
        gpu=1,


ruleorder: refit_sparse_gpu > refit_sparse
