# `phenotypes.bases`, `blend_bases` and `methods` choose which `{embedding}` goes with which `{system}`.
# By default the bases are the dense embeddings, and one sparse one gives the terms readable vectors.

ONTOLOGY = "read_ontology/{ontology}/{version}"


rule read_ontology:
    """Parse and check an ontology."""
    input:
        source=source_at("phenotypes.ontologies.{ontology}.source"),
    output:
        f"results/work/{ONTOLOGY}",
    log:
        f"results/logs/{ONTOLOGY}.log",
    benchmark:
        f"results/benchmarks/{ONTOLOGY}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        code=code_of("terminology.read.import_ontology"),
    shell:
        "python -m lucidvec.pipeline.step terminology.read.import_ontology"
        " --source {input.source:q} --out {output:q} 2> {log:q}"


TERMS = "phenotype_vectors/{ontology}/{embedding}/{system}/seed-{seed}/{version}"


rule phenotype_vectors:
    """Build vectors for an ontology's terms, and score them."""
    input:
        embedding=embedding,  # of a rule in dense.smk, or of `select_sparse`
        ontology=made_by("read_ontology"),
        representatives=representatives,  # of a rule in encyclopedia.smk, if the system reads one
    output:
        directory(f"results/work/{TERMS}"),
    log:
        f"results/logs/{TERMS}.log",
    benchmark:
        f"results/benchmarks/{TERMS}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        name="{ontology}",
        system="{system}",
        decay=decay,  # phenotypes.decay, likewise
        code=code_of("evaluation.phenotypes.evaluate_vectors", system_module),
    shell:
        "python -m lucidvec.pipeline.step evaluation.phenotypes.evaluate_vectors"
        " --embedding {input.embedding:q} --ontology {input.ontology:q} --representatives {input.representatives:q}"
        " --name {params.name:q} --system {params.system:q} --decay {params.decay:q} --threads {threads}"
        " --out {output:q} 2> {log:q}"


BLEND = "score_blend/{ontology}/{embedding}/{system}/seed-{seed}/{version}"


rule score_blend:
    """Score a phrase system that makes no vectors, such as the blend of alignment and spelling."""
    input:
        embedding=embedding,  # of a rule in dense.smk, or of `select_sparse`
        ontology=made_by("read_ontology"),
        representatives=representatives,  # of a rule in encyclopedia.smk, if the system reads one
    output:
        f"results/work/{BLEND}",
    log:
        f"results/logs/{BLEND}.log",
    benchmark:
        f"results/benchmarks/{BLEND}.tsv"
    priority: 1
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        name="{ontology}",
        system="{system}",
        decay=decay,  # phenotypes.decay, likewise
        seed="{seed}",
        code=code_of("evaluation.phenotypes.evaluate_comparison", system_module),
    shell:
        "python -m lucidvec.pipeline.step evaluation.phenotypes.evaluate_comparison"
        " --embedding {input.embedding:q} --ontology {input.ontology:q} --representatives {input.representatives:q}"
        " --name {params.name:q} --system {params.system:q} --decay {params.decay:q} --seed {params.seed:q}"
        " --threads {threads} --out {output:q} 2> {log:q}"


NEAREST = "nearest_terms/{ontology}/{embedding}/{system}/seed-{seed}/{version}"


rule nearest_terms:
    """Find each term's nearest by the best system, and the sparse dimensions that they share."""
    input:
        embedding=embedding,  # of a rule in dense.smk, or of `select_sparse`
        ontology=made_by("read_ontology"),
        representatives=representatives,  # of a rule in encyclopedia.smk, if the system reads one
        sparse_terms=sparse_terms,  # of `phenotype_vectors`, on phenotypes.explained_by
    output:
        f"results/work/{NEAREST}",
    log:
        f"results/logs/{NEAREST}.log",
    benchmark:
        f"results/benchmarks/{NEAREST}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        system="{system}",
        decay=decay,  # phenotypes.decay, likewise
        seed="{seed}",
        code=code_of("phenotypes.neighbours.find_neighbours", system_module),
    shell:
        "python -m lucidvec.pipeline.step phenotypes.neighbours.find_neighbours"
        " --embedding {input.embedding:q} --ontology {input.ontology:q} --representatives {input.representatives:q}"
        " --sparse_terms {input.sparse_terms:q} --system {params.system:q} --decay {params.decay:q}"
        " --seed {params.seed:q} --out {output:q} 2> {log:q}"


PHRASE_BASELINE = "score_phrase_baseline/{ontology}/{system}/{version}"


rule score_phrase_baseline:
    """Score a phrase system that needs no embedding."""
    input:
        ontology=made_by("read_ontology"),
    output:
        f"results/work/{PHRASE_BASELINE}",
    log:
        f"results/logs/{PHRASE_BASELINE}.log",
    benchmark:
        f"results/benchmarks/{PHRASE_BASELINE}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        name="{ontology}",
        system="{system}",
        seed=baseline_seed,
        code=code_of("evaluation.phenotypes.evaluate_baseline", system_module),
    shell:
        "python -m lucidvec.pipeline.step evaluation.phenotypes.evaluate_baseline"
        " --ontology {input.ontology:q} --name {params.name:q} --system {params.system:q} --seed {params.seed:q}"
        " --threads {threads} --out {output:q} 2> {log:q}"


TRANSFORMER = "score_transformer/{ontology}/{transformer}/{version}"


rule score_transformer:
    """Score a sentence-transformers model."""
    input:
        ontology=made_by("read_ontology"),
    output:
        f"results/work/{TRANSFORMER}",
    log:
        f"results/logs/{TRANSFORMER}.log",
    benchmark:
        f"results/benchmarks/{TRANSFORMER}.tsv"
    conda:
        environment("transformers")
    threads: 4
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        name="{ontology}",
        model=setting("phenotypes.transformers.{transformer}"),
        code=code_of("evaluation.phenotypes.evaluate_transformer"),
    shell:
        "python -m lucidvec.pipeline.step evaluation.phenotypes.evaluate_transformer"
        " --ontology {input.ontology:q} --name {params.name:q} --model {params.model:q} --threads {threads}"
        " --out {output:q} 2> {log:q}"
