import pytest

from judging.models import Assignment, Judge, Study
from judging.services.questions import QuestionSpec
from tests.studies import draft_study, opened_study

SCREENING = [{"question": "Native speaker?", "options": ["Yes", "No"], "accepted": ["Yes"]}]


def untouched(page):
    """What a browser sends for the study form as it was shown."""
    questions = page.context["questions"]
    forms = (page.context["form"], questions.management_form, *questions)
    values = {field.html_name: field.value() for form in forms for field in form}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def test_a_title_is_enough_for_a_new_study(researcher):
    form = untouched(researcher.get("/studies/new/"))
    researcher.post("/studies/new/", form | {"title": "Mine"})
    study = Study.objects.get()
    question = study.questions.get()
    assert (question.low, question.high, question.lower_is_better) == (1, 5, False)
    assert (study.alpha_level, study.drop_sd) == ("ordinal", 1.5)


def test_a_refused_form_names_the_cause_and_makes_nothing(researcher):
    form = untouched(researcher.get("/studies/new/")) | {"title": "Mine"}
    page = researcher.post("/studies/new/", form | {"screening": "Native? | Yes | No"})
    assert "must accept at least one" in page.text
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    "questions",
    [
        [QuestionSpec("darbinyan")],
        [QuestionSpec("points", "A", ("x", "y"), True, 0), QuestionSpec("slider", "B")],
    ],
)
def test_saving_untouched_settings_amends_nothing(owner, researcher, questions):
    study = opened_study(owner, questions=questions, screening=SCREENING, consent="One\ntwo")
    address = f"/studies/{study.pk}/settings/"
    assert researcher.post(address, untouched(researcher.get(address))).status_code == 302
    assert not study.events.filter(kind="amended").exists()


def test_previewing_as_a_judge_stores_nothing(owner, researcher):
    study = draft_study(owner, prompts=1)
    page = researcher.post(f"/studies/{study.pk}/preview/", follow=True)
    assert "prompt 0" in page.text
    answers = {f"answer-{item}-0": 3 for item in range(3)}
    assert (
        "The preview ends here"
        in researcher.post(page.request["PATH_INFO"], answers, follow=True).text
    )
    assert not (Judge.objects.exists() or Assignment.objects.exists())
