rule weights:
    """Fetch a pretrained encoder, on the submitting host."""
    output:
        weights=this_run.cached("weights/{family}.{key}"),
    log:
        this_run.log("weights/{family}.{key}"),
    priority: 4
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        this_run.command


rule features:
    """One family's columns for one batch of signals."""
    input:
        signals=made_by("signals", "augment", "other_sounds"),
        weights=made_by("weights"),
    output:
        features=this_run.cached("features/{family}.{batch}.{key}"),
    log:
        this_run.log("features/{family}.{batch}.{key}"),
    group:
        "audio"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule table:
    """Join a family's batches into a Parquet table with a row for each recording."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
    output:
        table=this_run.cached("table/{family}.{key}"),
    log:
        this_run.log("table/{family}.{key}"),
    priority: 1
    group:
        "tables"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule publish_features:
    """A family's table, under the config's own settings."""
    input:
        table=this_run.source_of("features/{family}"),
    output:
        table=this_run.public_folder("features/{family}"),
    log:
        this_run.log("publish/features.{family}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("features/{family}"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command
