checkpoint download:
    """Fetch a public corpus. Its recordings can be listed, and their jobs planned, only then."""
    output:
        receipt=this_run.cached("download/{key}"),
    log:
        this_run.log("download/{key}"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        this_run.command


rule manifest:
    """One row for each usable recording, and the reason for each of the others."""
    input:
        signals=made_by("signals"),
    output:
        manifest=this_run.cached("manifest/{key}"),
    log:
        this_run.log("manifest/{key}"),
    priority: 4
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule publish_corpus:
    """Comes first, so that rejected.csv is out before a lost corpus stops the run."""
    input:
        manifest=this_run.source_of("corpus"),
    output:
        manifest=this_run.public_file("corpus", "manifest.parquet"),
        rejected=this_run.public_file("corpus", "rejected.csv"),
        quality=this_run.public_file("corpus", "quality.parquet"),
        findings=this_run.public_file("corpus", "findings.json"),
    log:
        this_run.log("publish/corpus"),
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("corpus"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command
