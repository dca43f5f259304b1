rule evaluate:
    """Train and test a model on each fold of a protocol."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
        matrices=made_by("reduce"),
    output:
        predictions=this_run.cached("evaluate/{model}.{protocol}.{key}"),
    log:
        this_run.log("evaluate/{model}.{protocol}.{key}"),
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


rule apply:
    """For `vocablo score`: a saved model's answers for one batch."""
    input:
        signals=made_by("signals"),
    output:
        answers=this_run.cached("apply/{batch}.{key}"),
    log:
        this_run.log("apply/{batch}.{key}"),
    group:
        "audio"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule score:
    """For `vocablo score`: set those answers against the labels."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals"),
        answers=made_by("apply"),
    output:
        predictions=this_run.cached("score/{key}"),
    log:
        this_run.log("score/{key}"),
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule summary:
    """Every prediction, each model's figures with intervals, and the comparisons."""
    input:
        manifest=made_by("manifest"),
        predictions=made_by("evaluate", "score"),
    output:
        tables=this_run.cached("summary/{key}"),
    log:
        this_run.log("summary/{key}"),
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule publish_evaluation:
    """The tables of results."""
    input:
        tables=this_run.source_of("evaluation"),
    output:
        predictions=this_run.public_file("evaluation", "predictions.parquet"),
        summary=this_run.public_file("evaluation", "summary.csv"),
        comparisons=this_run.public_file("evaluation", "comparisons.csv"),
        recordings=this_run.public_file("evaluation", "recordings.csv"),
        speakers=this_run.public_file("evaluation", "speakers.csv"),
        detection=this_run.public_file("evaluation", "detection.csv"),
        roc=this_run.public_file("evaluation", "roc.csv"),
        repetitions=this_run.public_file("evaluation", "repetitions.csv"),
    log:
        this_run.log("publish/evaluation"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("evaluation"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command
