"""Reads a sheet of labels as it comes back from a spreadsheet."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from cformc.commands.study.validation.sample import ID_COLUMN
from cformc.pipeline.inputs.tables import Row, TableFile, heading_words
from cformc.pipeline.statistics.agreement import CONSENT_COLUMN, Labels
from cosmic_lang.diagnostics import CformcError, Diagnostic, did_you_mean

_ID = re.compile(r"f[0-9a-f]{10}", re.IGNORECASE)
_YES = ("yes", "y", "true", "t", "x", "✓", "✔", "ja", "oui", "sí", "sì", "si", "wahr", "vrai")
_NO = ("no", "n", "false", "f", "nein", "non", "nee", "falsch", "faux")
_UNSURE = ("", "?", "-", "–", "—", "unsure", "n/a", "#n/a", "na", "null", "nan", "none")
_WORDS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_NUMBERS = {1.0: True, 0.0: False}


def read_labels(path: Path, form_ids: Collection[str], rules: Collection[str]) -> tuple[Labels, list[Diagnostic]]:
    """The answers in a sheet, and warnings. A cell that cannot be read raises, since a guess would skew the score."""
    table = TableFile(path, lambda cell: cell.lower() == ID_COLUMN or _ID.fullmatch(cell) is not None)
    header, id_column = _header(table)
    questions, problems = _questions(table, header, [CONSENT_COLUMN, *rules])
    labels: Labels = {}
    for row in table.rows:
        if row.line <= header.line or row.cells == header.cells:
            continue
        form = row.cell(id_column).lower()
        if form in form_ids:
            problems += _read_row(table, row, form, questions, labels)
        elif _ID.fullmatch(form) or any(_answer(row.cell(column)) is not None for column in questions):
            message = f"the study has no form with the id `{form}`" if form else "this row has labels and no id"
            problems.append(table.problem(row, "unknown-form", message, "score a sheet with the study that it is from"))
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise CformcError(*errors)
    if not labels:
        help = "write `yes` or `no` under each question, and save the sheet as CSV"
        raise CformcError(Diagnostic("no-labels", f"`{path}` holds no label", str(path), help=help))
    return labels, problems


def _answer(cell: str) -> bool | None:
    try:
        return _NUMBERS.get(float(cell.replace(",", ".")))
    except ValueError:
        return _WORDS.get(cell.casefold())


def _header(table: TableFile) -> tuple[Row, int]:
    for row in table.rows:
        for column, cell in enumerate(row.cells):
            if heading_words(cell) == [ID_COLUMN]:
                return row, column
    name, help = table.source.name, "fill in the labels.csv that `cformc study sample` writes, and keep its header"
    raise CformcError(Diagnostic("no-labels", f"`{name}` has no `{ID_COLUMN}` column", name, help=help))


def _questions(table: TableFile, header: Row, known: list[str]) -> tuple[dict[int, str], list[Diagnostic]]:
    """Which question each column answers, if it is filled in at all."""
    by_words = {tuple(heading_words(question)): question for question in known}
    questions: dict[int, str] = {}
    problems = []
    for column, cell in enumerate(header.cells):
        cells = [row.cell(column) for row in table.rows if row.line > header.line and row.cells != header.cells]
        if question := by_words.get(tuple(heading_words(cell))):
            # A rule that was passed over must not be scored on the blanks that count as `no`.
            if any(cells):
                questions[column] = question
        elif any(_answer(each) is not None for each in cells):
            message = f"the column `{cell}` is no rule of the study, and is not scored"
            problems.append(table.problem(header, "unknown-rule", message, did_you_mean(cell, known), "warning"))
    return questions, problems


def _read_row(table: TableFile, row: Row, form: str, questions: dict[int, str], labels: Labels) -> Iterator[Diagnostic]:
    cells = [(question, row.cell(column)) for column, question in questions.items()]
    asks_no_consent = any(question == CONSENT_COLUMN and _answer(cell) is False for question, cell in cells)
    for question, cell in cells:
        # Such a row is left blank, and cformc's accusations against it must not escape the score.
        answer = False if asks_no_consent and not cell else _answer(cell)
        if answer is None and cell.casefold() not in _UNSURE:
            message = f"`{cell}`, under `{question}`, is not a label"
            yield table.problem(row, "bad-label", message, "write `yes`, `no`, or `?` if you cannot tell")
        elif answer is not None and labels.setdefault((form, question), answer) != answer:
            message = f"`{form}` is labelled twice under `{question}`, and differently"
            yield table.problem(row, "bad-label", message, "give each labeller a file of their own")
