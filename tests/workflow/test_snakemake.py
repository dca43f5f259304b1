"""Real Snakemake runs."""

import re
import shutil

import pandas as pd

from support.voices import write_corpus
from support.workflow import QUICK, ROOT, SNAKEMAKE, Project, command

SECOND = {"name": "second", "features": ["phase_space"], "classifier": "lda"}


def dates(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_a_run_writes_every_output_and_reruns_only_what_changed(tmp_path):
    corpus = write_corpus(tmp_path / "my corpus")
    (tmp_path / "my corpus" / "ana" / "up_9.wav").write_text("not audio")
    project = Project(tmp_path, corpus, models=[QUICK, SECOND], results="my $results")
    told = project.snakemake().stdout
    results = project.results
    assert "1 rejected" in told
    assert told.rstrip().endswith(str(results / "report" / "index.html"))
    assert pd.read_csv(results / "corpus" / "rejected.csv").path.tolist() == ["ana/up_9.wav"]
    manifest = project.table("corpus/manifest.parquet")
    assert manifest.columns.tolist() == ["id", "path", "speaker", "label", "take"]
    assert project.table("features/mfcc").id.tolist() == manifest.id.tolist()
    assert sorted(path.name for path in (results / "features").iterdir()) == ["mfcc", "phase_space"]
    predictions = project.predictions().query("model == 'quick'")
    assert project.accuracy("quick") == (predictions.label == predictions.predicted).mean() > 0.9

    before = dates(results)
    shutil.rmtree(tmp_path / ".snakemake")
    assert "Nothing to be done" in project.snakemake().stderr
    assert dates(results) == before

    width = project.table("features/mfcc").shape[1]
    project.config["features"] = {"mfcc": {"n_mfcc": 8}}
    project.snakemake()
    assert project.table("features/mfcc").shape[1] < width
    # The features of the one batch, and of the sounds to refuse.
    assert [project.ran[stage] for stage in ("signals", "features", "evaluate")] == [0, 2, 1]
    for untouched in ("signals", "features/phase_space", "models/second"):
        assert dates(results / untouched).items() <= before.items()

    del project.config["features"]
    project.snakemake()
    assert set(project.ran) == {"publish"}
    assert project.table("features/mfcc").shape[1] == width

    project.snakemake("--report", "workflow.html")
    assert "index.html" in (tmp_path / "workflow.html").read_text("utf-8")


def test_results_are_the_same_for_any_cores_and_any_batching(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", ["ana", "ben", "cai"])
    noisy = QUICK | {"augment": [{"speed": 1.1, "noise_db": 20}]}
    single = Project(tmp_path / "single", corpus, models=[noisy])
    many = Project(tmp_path / "many", corpus, models=[noisy], batch="speaker")
    single.run("--cores", 1)
    many.run("--cores", 4)
    assert (single.ran["signals"], many.ran["signals"]) == (1, 3)
    first, second = (
        {
            name: content
            for name, content in p.published().items()
            if not name.startswith("signals/")
        }
        for p in (single, many)
    )
    assert first == second
    assert "Nothing to be done" in many.run().stdout


def test_mistakes_stop_before_any_job_with_one_message(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", takes=1)
    misspelt = Project(tmp_path, corpus, modles=["classic"]).snakemake(status=None)
    assert "Did you mean 'models'" in misspelt.stderr
    unmatched = Project(tmp_path, corpus | {"pattern": "{label}-{speaker}.flac"}).run(status=None)
    assert "ana/down_0.wav" in unmatched.stderr
    assert not (tmp_path / "results").exists()
    assert "Cannot read the config" in command("run", "none.yaml", cwd=tmp_path, status=2).stderr


def test_the_demo_is_planned_when_no_config_is_given(tmp_path):
    options = ["--snakefile", ROOT / "Snakefile", "--cores", 1, "--dry-run"]
    done = command(*options, cwd=tmp_path, program=SNAKEMAKE)
    assert "model=classic, protocol=speaker_dependent" in done.stdout
    assert "family=mfcc, batch=f1_and_" in done.stdout
    assert "Publishing results/demo/report/index.html, since it is not there yet" in done.stdout
    assert not (tmp_path / "results").exists()


def test_each_rule_names_all_the_inputs_that_its_jobs_read(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), models=["default", "mfcc_svm"])
    project.config["report"] = {"analyses": ["learning_curve"]}
    told = project.snakemake("--dry-run").stdout
    shown = {
        output.split("cache/")[1]: set(re.findall(r"cache/([^,\s]+)", inputs))
        for inputs, output in re.findall(r"(?:input: (.*)\n +)?output: (.*)", told)
    }
    assert shown == {
        job.id: {source for role in job.inputs.values() for source in role}
        for job in project.plan().jobs.values()
    }


def test_a_public_path_is_a_target_and_makes_no_more_than_it_needs(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus", takes=1))
    project.snakemake("--", "results/features/mfcc", "results/corpus/rejected.csv")
    assert len(project.table("features/mfcc")) == 12
    assert set(project.ran) == {"signals", "manifest", "features", "table", "publish"}
    assert "Done: results" in project.run("--until", "provenance").stdout
    told = project.snakemake("--", "results/models/absent", status=None).stderr
    assert "does not make models/absent" in told
    paths = ["signals", "reduced/quick", "models/quick", "evaluation/summary.csv"]
    paths += ["evaluation/predictions.parquet", "report/index.html", "provenance.json"]
    told = project.snakemake("-n", "--", *(f"results/{path}" for path in paths)).stdout
    assert all(f"results/{path}" in told for path in paths)
