rule gallery:
    """Sections that show what each family makes of the corpus."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
    output:
        section=this_run.cached("gallery/{key}"),
    log:
        this_run.log("gallery/{key}"),
    priority: 1
    group:
        "tables"
    conda:
        ENVIRONMENT
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule analysis:
    """A section of the paper study, or a learning curve."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
    output:
        section=this_run.cached("analysis/{analysis}.{key}"),
    log:
        this_run.log("analysis/{analysis}.{key}"),
    conda:
        ENVIRONMENT
    threads: this_run.threads
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule provenance:
    """The settings, the library versions and the corpus's fingerprint."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals"),
    output:
        record=this_run.cached("provenance/{key}"),
    log:
        this_run.log("provenance/{key}"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        this_run.command


rule page:
    """The report as one page, and its tables and figures as files."""
    input:
        manifest=made_by("manifest"),
        signals=made_by("signals", "augment"),
        features=made_by("features"),
        predictions=made_by("evaluate", "score", "grid_cell"),
        models=made_by("train"),
        listening=made_by("listening_table"),
        sections=made_by("listening", "gallery", "analysis", "vowel_charts", "design_section"),
        provenance=made_by("provenance"),
    output:
        page=report(
            this_run.cached("report/{key}"),
            patterns=["{page}.html", "figures/{figure}.svg"],
            category="Results",
        ),
    log:
        this_run.log("report/{key}"),
    group:
        "report"
    conda:
        ENVIRONMENT
    threads: this_run.threads
    resources:
        **this_run.resources,
    shell:
        this_run.command


rule publish_provenance:
    """What the results came from."""
    input:
        record=this_run.source_of("provenance.json"),
    output:
        record=this_run.public_file("provenance.json"),
    log:
        this_run.log("publish/provenance.json"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("provenance.json"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command


rule publish_report:
    """The page, with its tables and figures beside it."""
    input:
        page=this_run.source_of("report"),
    output:
        page=this_run.public_file("report", "index.html"),
    log:
        this_run.log("publish/report"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        why=this_run.why("report"),
    message:
        "Publishing {output}, since {params.why}."
    shell:
        this_run.command
