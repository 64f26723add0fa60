# The results for people. Unlike the work behind them, these have fixed paths.

EXPERIMENT = plan.config.experiment or "_"


rule publish:
    """Copy an embedding or a category set to its fixed path."""
    input:
        unpack(plan.inputs),
    output:
        directory(f"{plan.root}/{{key,(embeddings|phenotypes|categories)/.+}}"),
    log:
        f"results/logs/publish/{EXPERIMENT}/{{key}}.log",
    benchmark:
        f"results/benchmarks/publish/{EXPERIMENT}/{{key}}.tsv"
    localrule: True
    conda:
        environment("text")
    threads: 1
    resources:
        mem_mb=200,
    shell:
        "python -m lucidvec.step io.files.copy_folder --original {input.original:q} --out {output:q} 2> {log:q}"


rule intrusion_sheets:
    """Write word-intrusion questions for people, and their key."""
    input:
        **plan.job("intrusion").inputs,
    output:
        directory(f"{plan.root}/intrusion"),
    log:
        f"results/logs/intrusion_sheets/{EXPERIMENT}.log",
    benchmark:
        f"results/benchmarks/intrusion_sheets/{EXPERIMENT}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        settings=plan.job("intrusion").arguments,
        code=plan.code("evaluation.intrusion"),
    shell:
        "python -m lucidvec.step evaluation.intrusion.write_sheets --embeddings {input.embeddings:q} --out {output:q}"
        " --with {params.settings:q} 2> {log:q}"


rule record_run:
    """Record the settings, the data with its checksums, and the versions."""
    input:
        **plan.job("record").inputs,
    output:
        directory(f"{plan.root}/record"),
    log:
        f"results/logs/record_run/{EXPERIMENT}.log",
    benchmark:
        f"results/benchmarks/record_run/{EXPERIMENT}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        settings=plan.job("record").arguments,
        code=plan.code("report.record"),
    shell:
        "python -m lucidvec.step report.record.record_run --out {output:q} --with {params.settings:q} 2> {log:q}"


rule tables:
    """Gather every score, test the papers' claims, and write each view as TSV, Markdown and LaTeX."""
    input:
        **plan.job("tables").inputs,
    output:
        folder=directory(f"{plan.root}/tables"),
        scores=f"{plan.root}/tables/scores.tsv",
    log:
        f"results/logs/tables/{EXPERIMENT}.log",
    benchmark:
        f"results/benchmarks/tables/{EXPERIMENT}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        settings=plan.job("tables").arguments,
        published=published_checksum,
        code=plan.code("report.tables"),
    shell:
        "python -m lucidvec.step report.tables.write_tables --out {output.folder:q}"
        " --with {params.settings:q} 2> {log:q}"


rule write_report:
    """Write the report, its figures and the explorer."""
    input:
        **plan.job("report").inputs,
        tables=rules.tables.output.folder,
        record=rules.record_run.output[0],
    output:
        folder=report(directory(f"{plan.root}/report"), htmlindex="index.html", category="Report"),
        page=f"{plan.root}/report/index.html",
    log:
        f"results/logs/write_report/{EXPERIMENT}.log",
    benchmark:
        f"results/benchmarks/write_report/{EXPERIMENT}.tsv"
    conda:
        environment("analysis")
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        settings=plan.job("report").arguments,
        code=plan.code("report.page"),
    shell:
        "python -m lucidvec.step report.page.write_report --tables {input.tables:q} --record {input.record:q}"
        " --out {output.folder:q} --with {params.settings:q} 2> {log:q}"
