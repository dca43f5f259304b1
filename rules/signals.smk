rule signals:
    """Decode, resample, trim and normalise the recordings of a batch of whole speakers."""
    output:
        signals=this_run.cached("signals/{batch}.{key}"),
    log:
        this_run.log("signals/{batch}.{key}"),
    priority: 4
    group:
        "audio"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule sounds:
    """The user's noise files or rooms, at the analysis rate."""
    output:
        sounds=this_run.cached("sounds/{key}"),
    log:
        this_run.log("sounds/{key}"),
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule other_sounds:
    """Synthetic sounds for models to refuse, prepared as the recordings are."""
    output:
        sounds=this_run.cached("other_sounds/{key}"),
    log:
        this_run.log("other_sounds/{key}"),
    priority: 1
    group:
        "audio"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule augment:
    """One altered copy of a batch, to train on, or to test on under a condition."""
    input:
        signals=made_by("signals"),
        sounds=made_by("sounds"),
    output:
        copies=this_run.cached("augment/{batch}.{key}"),
    log:
        this_run.log("augment/{batch}.{key}"),
    group:
        "audio"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule publish_signals:
    """The normalised signals, a folder for each batch."""
    input:
        batches=this_run.source_of("signals"),
    output:
        signals=this_run.public_folder("signals"),
    log:
        this_run.log("publish/signals"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("signals"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command
