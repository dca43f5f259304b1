rule reduce:
    """Scaling and PCA, fitted on each fold's training rows. The protocol `all` has one fold."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
    output:
        matrices=this_run.cached("reduce/{model}.{protocol}.{key}"),
    log:
        this_run.log("reduce/{model}.{protocol}.{key}"),
    priority: 2
    group:
        "model"
    conda:
        ENVIRONMENT
    threads: this_run.threads
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule train:
    """Train a model on all recordings, and calibrate it on its held-out predictions."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
        matrices=made_by("reduce"),
        other_sounds=made_by("other_sounds"),
        predictions=made_by("evaluate"),
        weights=made_by("weights"),
        listener=made_by("listener"),
    output:
        model=this_run.cached("train/{model}.{key}"),
    log:
        this_run.log("train/{model}.{key}"),
    group:
        "model"
    conda:
        ENVIRONMENT
    threads: this_run.threads
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule publish_reduced:
    """A model's PCA matrices and their explained variance, by protocol and fold."""
    input:
        matrices=this_run.source_of("reduced/{model}"),
    output:
        matrices=this_run.public_folder("reduced/{model}"),
    log:
        this_run.log("publish/reduced.{model}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("reduced/{model}"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command


rule publish_model:
    """The saved model. It stays when it leaves the config."""
    input:
        model=this_run.source_of("models/{model}"),
    output:
        model=this_run.public_folder("models/{model}"),
    log:
        this_run.log("publish/models.{model}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("models/{model}"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command
