"""A study's figures and scores, for a terminal."""

from cformc.pipeline.statistics.agreement import Validation
from cformc.pipeline.statistics.figures import CONSENT_SITES, Figures, Prevalence
from cformc.reports.study.wording import NOTHING, fraction, interval, percent
from cformc.reports.terminal_text import aligned, counted, printable

_LISTED_DISAGREEMENTS = 20


def figures_text(figures: Figures) -> str:
    """The outcomes, and the prevalence of each rule that found something."""
    coverage = figures.coverage
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in figures.outcomes.items() if count)
    lines = [
        f"{counted(sum(figures.outcomes.values()), 'site')}: {outcomes}",
        counted(coverage["consent_forms"], "consent form")
        + " on "
        + counted(coverage["sites_with_consent_form"], "site"),
    ]
    lines.append(f"{counted(coverage['pages_read'], 'page')} read, {coverage['pages_left']:,} left")
    if unread := coverage["forms_unread"]:
        lines.append(f"the words of {counted(unread, 'form')} could not be read")
    left_out = [(key.removeprefix("left_out_"), count) for key, count in coverage.items() if "left_out_" in key]
    if left_out:
        lines.append("not in the sample: " + ", ".join(f"{n:,} {cause.replace('_', ' ')}" for cause, n in left_out))
    if readers := figures.versions.get("annotator"):
        lines.append(printable(f"reader: {', '.join(readers)}"))
    found = [row for row in figures.prevalence if row.population != CONSENT_SITES and row.rate.at_most]
    rows = [_rate_cells(row.rules[0], row) for row in found]
    combined = f"any of {counted(len(figures.counted), 'error rule')}"
    rows += [_rate_cells(combined, row) for row in figures.overall if row.rate.at_most is not None]
    if rows:
        header = ["rule", "among", "violations", "rate", "95% CI", "warning", "review", "not checked"]
        lines += ["", *aligned([header, *rows], 2)]
    if figures.counted and (forms := figures.overall[0].rate).undecided:
        least, most = percent(forms.at_least), percent(forms.at_most)
        undecided = counted(forms.undecided, "undecided form")
        lines += ["", f"at least {least} of consent forms break an error rule; with the {undecided}, at most {most}"]
    return "\n".join(lines) + "\n"


def validation_text(validation: Validation) -> str:
    """The paper's Table 4 for the questions that have labels, and how far the labellers agree."""
    header = ["question", "TP", "TN", "FP", "FN", "TPR", "95% CI", "TNR", "95% CI", "kappa", "undecided"]
    rows = [
        [
            row.question,
            *map(str, (row.tp, row.tn, row.fp, row.fn)),
            *(percent(row.tpr), interval(row.tpr_low, row.tpr_high)),
            *(percent(row.tnr), interval(row.tnr_low, row.tnr_high)),
            *(_kappa(row.kappa), str(row.undecided)),
        ]
        for row in validation.scores
        if row.tp or row.tn or row.fp or row.fn or row.undecided
    ]
    lines = [counted(validation.forms, "labelled form"), "", *aligned([header, *rows], 1)]
    lines += [""] * bool(validation.agreements) + [
        printable(f"{first} and {second} agree on {agreed:,} of {counted(labels, 'label')}: kappa {_kappa(kappa)}")
        for first, second, labels, agreed, kappa in validation.agreements
    ]
    if split := validation.disagreements:
        lines.append(f"left out until the labellers agree: {counted(len(split), 'label')}")
        lines += [f"  {form}  {question}" for form, question in split[:_LISTED_DISAGREEMENTS]]
        lines += ["  validation.json lists them all"] * (len(split) > _LISTED_DISAGREEMENTS)
    return "\n".join(lines) + "\n"


def _rate_cells(name: str, row: Prevalence) -> list[str]:
    rate = row.rate
    decided = [fraction(rate), percent(rate.rate), interval(rate.low, rate.high)]
    return [name, row.population, *decided, f"{rate.warning:,}", f"{rate.review:,}", f"{rate.not_checked:,}"]


def _kappa(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.3f}"
