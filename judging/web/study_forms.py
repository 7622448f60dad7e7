"""The one study form. It only collects: the rules are in judging.services."""

from dataclasses import asdict
from typing import Any

from django import forms

from judging.models import Study
from judging.services.instructions import own_instructions
from judging.services.questions import SCALES, QuestionSpec, spec_of
from judging.services.screening import ScreeningQuestion
from judging.services.studies import CODES, MOST_QUESTIONS, SETTINGS

FOLDED = {
    "Instructions, consent and screening": ("instructions", "consent", "screening", "comments"),
    "How the work is shared": ("judges_per_prompt", "quota", "max_judges", "lease_minutes"),
    "Paid recruiting": ("platform", "participant_parameter", *CODES),
    "Quality and analysis plan": (
        "allowed_check_failures",
        "repeats",
        "alpha_level",
        "drop_sd",
        "origin",
    ),
}
ACCEPTED = "*"


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class ScreeningField(forms.CharField):
    def prepare_value(self, value: str | list[ScreeningQuestion] | None) -> str:
        if not isinstance(value, list):
            return value or ""
        return "\n".join(
            " | ".join(
                [entry["question"]]
                + [ACCEPTED * (option in entry["accepted"]) + option for option in entry["options"]]
            )
            for entry in value
        )

    def clean(self, value: Any) -> list[ScreeningQuestion]:
        questions = []
        for line in lines_of(super().clean(value)):
            question, *marked = (part.strip() for part in line.split("|"))
            options = {
                part.removeprefix(ACCEPTED).strip(): part.startswith(ACCEPTED) for part in marked
            }
            accepted = [option for option, wanted in options.items() if wanted]
            questions.append(
                ScreeningQuestion(question=question, options=list(options), accepted=accepted)
            )
        return questions


class StudyForm(forms.ModelForm):
    screening = ScreeningField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One question a line, with a star before each answer that lets a judge in: "
        "Is English your first language? | *Yes | No",
    )
    reason = forms.CharField(
        label="Reason for the change",
        required=False,
        max_length=300,
        help_text="The plan was frozen when the study opened. "
        "A change to it is an amendment, and the report lists it with this reason.",
    )

    class Meta:
        model = Study
        fields = SETTINGS
        widgets = {
            "material": forms.RadioSelect,
            "instructions": forms.Textarea({"rows": 5, "dir": "auto"}),
            "consent": forms.Textarea({"rows": 3, "dir": "auto"}),
        }

    def __init__(self, data: Any, study: Study | None) -> None:
        # A copy, since a model form writes even refused values into its instance.
        instance = study and Study.objects.get(pk=study.pk)
        initial = {"instructions": own_instructions(study)} if study else {}
        super().__init__(data, instance=instance, initial=initial)
        if self.instance.origin != Study.Origin.RECONSTRUCTED:
            offered = (Study.Origin.COLLECTED, Study.Origin.SIMULATED)
            self.fields["origin"].widget.choices = [(each.value, each.label) for each in offered]

    def folded(self) -> list[dict[str, Any]]:
        return [
            {
                "title": title,
                "fields": [self[name] for name in names],
                "open": any(self[name].errors for name in names),
            }
            for title, names in FOLDED.items()
        ]

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in SETTINGS}


class QuestionForm(forms.Form):
    scale = forms.ChoiceField(choices=[("", "No such question"), *SCALES.items()], required=False)
    labels = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text="One a line: each point from the lowest number up, the slider's two ends, "
        "or the categories.",
    )
    first_point = forms.IntegerField(label="Number of the first point", initial=1, required=False)
    lower_is_better = forms.BooleanField(label="The lowest number is best", required=False)
    wording = forms.CharField(
        label="Wording of the question",
        required=False,
        max_length=300,
        help_text="Leave empty for a standard wording.",
    )

    def spec(self) -> QuestionSpec:
        data = self.cleaned_data
        # The page hides the fields that a scale does not use, so their leftovers do not count.
        if data["scale"] in ("dobo", "darbinyan"):
            return QuestionSpec(data["scale"], data["wording"])
        return QuestionSpec(
            scale=data["scale"],
            wording=data["wording"],
            labels=tuple(lines_of(data["labels"])),
            lower_is_better=data["lower_is_better"],
            first_point=1 if data["first_point"] is None else data["first_point"],
        )


QuestionForms = forms.formset_factory(QuestionForm, extra=3, max_num=MOST_QUESTIONS)


def question_forms(data: Any, study: Study | None) -> Any:
    specs = [spec_of(question) for question in study.questions.all()] if study else [QuestionSpec()]
    initial = [asdict(spec) | {"labels": "\n".join(spec.labels)} for spec in specs]
    formset = QuestionForms(data, initial=initial, prefix="question")
    for first in formset.forms[:1]:
        first.fields["scale"].widget.choices = list(SCALES.items())
    return formset


def specs_in(formset: Any) -> list[QuestionSpec]:
    return [form.spec() for form in formset if form.cleaned_data.get("scale")]
