"""The listener's section of the report."""

from vocablo.evaluation.listening.strings import load_strings, word_errors
from vocablo.report.listening import add_listening
from vocablo.report.section import Section
from vocablo.report.strings import add_spliced
from vocablo.workflow.stages.job import Job
from vocablo.workflow.stages.listening_inputs import UNSUITABLE
from vocablo.workflow.stages.tested_listener import TestedListener


def run(job: Job) -> None:
    folder = job.input("listener")
    section = Section(job.output, f"Listening with {', '.join(job.spec['models'])}", "Listening")
    if (folder / UNSUITABLE).exists():
        section.text((folder / UNSUITABLE).read_text())
    elif tested := TestedListener.load(job):
        models, spliced = job.spec["models"], word_errors(load_strings(job.inputs["trials"]))
        add_listening(section, *tested, models)
        add_spliced(section, spliced, tested.measured["held_out"], models)
    else:
        section.text(
            "A listener was trained, but no recording could be held out to test it or to set its "
            "threshold. Record each word again, best from other people."
        )
    section.save()
