# Downloads run where Snakemake does, since compute nodes may be offline. No change of code repeats them.


rule download_file:
    """Fetch one file or wheel, and verify it."""
    input:
        unpack(plan.inputs),
    output:
        files=directory("resources/downloads/files/{source}/{key}/files"),
        record="resources/downloads/files/{source}/{key}/source.json",
    log:
        "results/logs/downloads/files/{source}/{key}.log",
    benchmark:
        "results/benchmarks/downloads/files/{source}/{key}.tsv"
    priority: 1
    localrule: True
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(600),
        downloads=1,
    params:
        settings=plan.settings,
    shell:
        "python -m lucidvec.step sources.fetch.download --out {output.files:q} --record {output.record:q}"
        " --with {params.settings:q} 2> {log:q}"


rule unpack:
    """Take pinned members out of a wheel or zip."""
    input:
        unpack(plan.inputs),
    output:
        files=directory("resources/downloads/members/{source}/{key}/files"),
        record="resources/downloads/members/{source}/{key}/source.json",
    log:
        "results/logs/downloads/members/{source}/{key}.log",
    benchmark:
        "results/benchmarks/downloads/members/{source}/{key}.tsv"
    priority: 1
    localrule: True
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(60),
        downloads=1,
    params:
        settings=plan.settings,
    shell:
        "python -m lucidvec.step sources.fetch.unpack --archive {input.archive:q}"
        " --out {output.files:q} --record {output.record:q} --with {params.settings:q} 2> {log:q}"


rule list_collection:
    """Pin what a collection holds today: PMC articles, PubMed files or Wikipedia parts."""
    input:
        unpack(plan.inputs),
    output:
        "resources/downloads/listings/{source}/{key}",
    log:
        "results/logs/downloads/listings/{source}/{key}.log",
    benchmark:
        "results/benchmarks/downloads/listings/{source}/{key}.tsv"
    localrule: True
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
        downloads=1,
    params:
        settings=plan.settings,
    shell:
        "python -m lucidvec.step sources.fetch.list_collection --ids {input.ids:q} --out {output:q}"
        " --place {output:q} --with {params.settings:q} 2> {log:q}"


rule download_shard:
    """Fetch one shard of a collection."""
    input:
        unpack(plan.inputs),
    output:
        files=directory("resources/downloads/shards/{source}/{key}/files"),
        record="resources/downloads/shards/{source}/{key}/source.json",
    log:
        "results/logs/downloads/shards/{source}/{key}.log",
    benchmark:
        "results/benchmarks/downloads/shards/{source}/{key}.tsv"
    localrule: True
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(600),
        downloads=1,
    params:
        settings=plan.settings,
    shell:
        "python -m lucidvec.step sources.fetch.download_shard --listing {input.listing:q}"
        " --out {output.files:q} --record {output.record:q} --with {params.settings:q} 2> {log:q}"
