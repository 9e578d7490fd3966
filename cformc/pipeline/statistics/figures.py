"""Every figure of a study. Rows are named tuples whose fields are the columns of the exported tables."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cformc.model.audit import OUTCOMES
from cformc.model.study import NOT_RECORDED, PENDING, Sample, StudyRule
from cformc.pipeline.statistics.rates import DECIDED, Rate, Verdict, gravest, wilson
from cformc.pipeline.statistics.sampling import Drawn, draw
from cformc.pipeline.statistics.verdicts import JudgedSite
from cformc.pipeline.store import Store

CONSENT_FORMS = "consent forms"
OTHER_FORMS = "other forms"
CONSENT_SITES = "sites with a consent form"
READ_SITES = "sites that were read"
NO_CATEGORY = "(none)"


class Prevalence(NamedTuple):
    """How much of a population breaks at least one of some rules."""

    rules: list[str]
    population: str
    rate: Rate


class CategoryRate(NamedTuple):
    """The paper's category rate: the mean of its sites' rates."""

    category: str
    rate: float
    low: float
    high: float
    sites: int
    """The denominator: its sites that have a rate."""
    sites_without_rate: int


class CoOccurrence(NamedTuple):
    """The consent forms that break exactly so many rules."""

    rules_broken: int
    forms: int
    perhaps_more: int
    """Those of them on which a further rule is undecided."""
    denominator: int
    share: float
    cumulative: float


class DataShare(NamedTuple):
    """How many of the consent forms that offend against a principle ask for a kind of data."""

    principle: str
    data_type: str
    forms: int
    denominator: int
    share: float
    rules: list[str]


@dataclass(slots=True)
class Figures:
    """What a study found."""

    rules: list[StudyRule]
    counted: list[str]
    """The rules behind every figure that combines rules: those about forms, at `error` severity, unless idle."""
    sites: list[JudgedSite]
    coverage: dict[str, int]
    outcomes: dict[str, int]
    overall: list[Prevalence]
    prevalence: list[Prevalence]
    categories: list[CategoryRate]
    co_occurrence: list[CoOccurrence]
    personal_data: list[DataShare]
    versions: dict[str, list[str]]
    method: dict[str, list[str]]
    """Each setting that decides what was read, with every value that it has had."""
    sample: Sample
    certain: Rate
    """The consent forms that certainly break a counted rule, among all of them."""


def measure(store: Store, sample: Sample | None = None) -> Figures:
    """The figures of a stored study, finished or not: of its own sample, or of another."""
    rules, sample = store.rules(), sample or store.sample()
    drawn = draw(store, sample)
    sites = [JudgedSite.of(site, store.check(site.address), rules) for site in drawn.sites]
    counted = _counted(sites, rules)
    outcomes = Counter(each.site.outcome for each in sites)
    certain = (
        [Verdict.VIOLATION if form.broken(counted) else Verdict.CLEAR for form in site.consent_forms] for site in sites
    )
    return Figures(
        rules=rules,
        counted=counted,
        sites=sites,
        coverage=_coverage(sites, drawn) | (store.setting("records") or {}),
        outcomes={outcome: outcomes[outcome] for outcome in OUTCOMES} | {PENDING: drawn.pending},
        overall=list(_among_consent_forms(sites, counted)),
        prevalence=[_without_void_rate(row, rule) for rule in rules for row in _prevalence(sites, rule)],
        categories=_categories(sites, counted),
        co_occurrence=list(_co_occurrence(sites, counted)),
        personal_data=list(_personal_data(sites, [rule for rule in rules if rule.id in counted])),
        versions=store.versions(),
        method=store.setting("method") or {"settings": [NOT_RECORDED]},
        sample=sample,
        certain=Rate.of(certain),
    )


def _counted(sites: Sequence[JudgedSite], rules: Sequence[StudyRule]) -> list[str]:
    """A rule that found nothing and mostly lacked its input, such as a probe, would only leave most forms undecided."""
    errors = [rule.id for rule in rules if rule.level == "form" and rule.severity == "error"]

    def is_idle(rule: str) -> bool:
        verdicts = Counter(form.verdicts[rule] for site in sites for form in site.consent_forms)
        return gravest(verdicts) is Verdict.NOT_CHECKED and verdicts[Verdict.NOT_CHECKED] > verdicts[Verdict.CLEAR]

    return [rule for rule in errors if not is_idle(rule)] or errors


def _coverage(sites: Sequence[JudgedSite], drawn: Drawn) -> dict[str, int]:
    return {
        "addresses": drawn.addresses,
        "aliases": drawn.addresses - drawn.pending - drawn.left_out.total() - len(sites),
        **{f"left_out_{cause}": count for cause, count in sorted(drawn.left_out.items())},
        "sites": len(sites),
        "sites_read": sum(each.was_read for each in sites),
        "sites_cut_short": sum(each.was_cut_short for each in sites),
        "sites_ended_early": sum(each.ended_early for each in sites),
        "sites_corrected": sum(each.site.corrected for each in sites),
        "sites_with_consent_form": sum(bool(each.consent_forms) for each in sites),
        "pages_read": sum(each.site.pages_read for each in sites),
        "pages_left": sum(each.site.pages_left for each in sites),
        "consent_forms": sum(len(each.consent_forms) for each in sites),
        "other_forms": sum(len(each.other_forms) for each in sites),
        "forms_unread": sum(each.unread_forms for each in sites),
    }


def _among_consent_forms(sites: Sequence[JudgedSite], rules: list[str]) -> Iterator[Prevalence]:
    asking = [site for site in sites if site.consent_forms]
    verdicts = [[form.overall(rules) for form in site.consent_forms] for site in asking]
    yield Prevalence(rules, CONSENT_FORMS, Rate.of(verdicts))
    whole = ([site.as_a_whole(gravest(each))] for site, each in zip(asking, verdicts, strict=True))
    yield Prevalence(rules, CONSENT_SITES, Rate.of(whole))


def _prevalence(sites: Sequence[JudgedSite], rule: StudyRule) -> Iterator[Prevalence]:
    if rule.level != "form":
        whole = ([site.as_a_whole(site.verdicts[rule.id])] for site in sites if site.was_read)
        yield Prevalence([rule.id], READ_SITES, Rate.of(whole))
        return
    yield from _among_consent_forms(sites, [rule.id])
    others = Rate.of([form.verdicts[rule.id] for form in site.other_forms] for site in sites)
    if others.violations or others.warning or others.review:
        yield Prevalence([rule.id], OTHER_FORMS, others)


def _without_void_rate(row: Prevalence, rule: StudyRule) -> Prevalence:
    """A rule that can only ask for a review finds no violation, which is not to say that there is none."""
    if rule.severity != "review":
        return row
    return row._replace(rate=replace(row.rate, rate=None, low=None, high=None))


def _categories(sites: Sequence[JudgedSite], rules: list[str]) -> list[CategoryRate]:
    members: dict[str, list[float | None]] = defaultdict(list)
    for each in sites:
        for category in each.site.categories or [NO_CATEGORY]:
            members[category].append(each.rate(rules))
    rows = []
    for category, all_rates in members.items():
        if rates := [rate for rate in all_rates if rate is not None]:
            mean = math.fsum(rates) / len(rates)
            # A rate lies between 0 and 1, so it varies no more than a yes or no with the same mean.
            rows.append(CategoryRate(category, mean, *wilson(mean, len(rates)), len(rates), all_rates.count(None)))
    return sorted(rows, key=lambda row: (-row.rate, row.category))


def _co_occurrence(sites: Sequence[JudgedSite], rules: list[str]) -> Iterator[CoOccurrence]:
    forms = [form for site in sites for form in site.consent_forms if form.overall(rules) in DECIDED]
    counts = Counter(form.broken(rules) for form in forms)
    open_ended = Counter(
        form.broken(rules) for form in forms if any(form.verdicts[rule] not in DECIDED for rule in rules)
    )
    so_far = 0
    for broken in range(max(counts, default=-1) + 1):
        so_far += counts[broken]
        shares = counts[broken] / len(forms), so_far / len(forms)
        yield CoOccurrence(broken, counts[broken], open_ended[broken], len(forms), *shares)


def _personal_data(sites: Sequence[JudgedSite], rules: Sequence[StudyRule]) -> Iterator[DataShare]:
    for principle in sorted({rule.principle for rule in rules if rule.principle}):
        ids = [rule.id for rule in rules if rule.principle == principle]
        forms = [form for site in sites for form in site.consent_forms if form.broken(ids)]
        counts = Counter(data_type for form in forms for data_type in form.collects)
        for data_type in sorted(counts, key=lambda name: (-counts[name], name)):
            yield DataShare(principle, data_type, counts[data_type], len(forms), counts[data_type] / len(forms), ids)
