"""Reads and validates a settings file."""

import os
import re
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from cformc.model.settings import AppSettings, BrowserSettings, LlmSettings, Settings
from cformc.pipeline.files import read_text, relative_path, unknown_version
from cformc.pipeline.packs.registry import PackRegistry
from cosmic_frontends.decoding import parse_toml
from cosmic_lang.diagnostics import CformcError, Diagnostic, Source, Span, did_you_mean, problem

VERSION = 1

_TABLES: dict[tuple[str, ...], Any] = {
    (): Settings,
    ("llm",): LlmSettings,
    ("browser",): BrowserSettings,
    ("app",): AppSettings,
}
_LISTS = ("packs", "select", "ignore", "fail_on", "exclude", "controllers", "routes")
_CHOICES = ("fail_on", "backend", "annotator")
_LARGEST_NUMBER = 1_000_000


def read_settings(path: Path, *, trusted: bool) -> Settings:
    """The settings in a file. Paths in it count from its folder."""
    source = Source(str(path), read_text(path))
    table = parse_toml(source, "bad-settings")
    if path.name == "pyproject.toml":
        tools = table.get("tool", {})
        table = tools.get("cformc", {}) if isinstance(tools, dict) else tools
        if not isinstance(table, dict):
            raise CformcError(
                problem("bad-settings", "`tool.cformc` should be a table", source, _key(source, "cformc"))
            )
    table = _normalised(table, ())
    if (version := table.pop("version", VERSION)) not in (VERSION, str(VERSION)):
        raise unknown_version(source.name, version, VERSION)
    try:
        settings = TypeAdapter(Settings).validate_python(table)
    except ValidationError as error:
        raise CformcError(
            *(_explain(source, each["type"], each["loc"], each["msg"]) for each in error.errors())
        ) from None
    if faults := list(_unusable_values(settings)):
        raise CformcError(*(_explain(source, "value", place, cause) for place, cause in faults))
    if not trusted:
        _refuse_own_programs(settings, source, path.parent.resolve())
    llm, app = replace(settings.llm, trusted=trusted), replace(settings.app, trusted=trusted)
    return _anchored(replace(settings, llm=llm, app=app), path.parent)


def _unusable_values(settings: Settings) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each value that has the right type and cannot work, with its place and the reason."""
    positive = {
        ("engine_timeout",): settings.engine_timeout,
        ("llm", "concurrency"): settings.llm.concurrency,
        ("llm", "timeout"): settings.llm.timeout,
        ("llm", "max_tokens"): settings.llm.max_tokens,
        ("app", "timeout"): settings.app.timeout,
    }
    for place, number in positive.items():
        if not 0 < number <= _LARGEST_NUMBER:
            yield place, f"should be above 0, and at most {_LARGEST_NUMBER:,}"
    for name, rule in settings.browser.out_of_range():
        yield ("browser", name), rule
    for pattern in settings.exclude:
        from pathspec import GitIgnoreSpec

        try:
            GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):
            yield ("exclude",), f"has `{pattern}`, which is not a pattern as in .gitignore"


def _refuse_own_programs(settings: Settings, source: Source, folder: Path) -> None:
    """Checking a stranger's repository must not run a program that came with it."""
    for key, program in (("souffle", settings.souffle), ("executable", settings.browser.executable)):
        place = Path(os.path.expanduser(program or ""))
        if program and program != place.name and (not place.is_absolute() or place.resolve().is_relative_to(folder)):
            message = f"a settings file that you did not name would run `{program}`"
            help = "if that is right, pass the file with `--config`"
            raise CformcError(problem("untrusted-program", message, source, _key(source, key), help=help))


def _normalised(table: Any, place: tuple[str, ...]) -> Any:
    """Keys may have `-` or `_` and any letter case, a list of one may be bare, and a size may be `WxH`."""
    if not isinstance(table, dict) or place not in _TABLES:
        return table
    normal = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        value = [value] if key in _LISTS and isinstance(value, str) else value
        if key in _CHOICES and isinstance(value, str | list):
            value = value.lower() if isinstance(value, str) else [str(each).lower() for each in value]
        if key == "viewport" and isinstance(value, str):
            value = value.lower().split("x")
        normal[key] = _normalised(value, (*place, key))
    return normal


def _explain(source: Source, kind: str, place: tuple[str | int, ...], cause: str) -> Diagnostic:
    *tables, key = (part for part in place if isinstance(part, str))
    name = ".".join([*tables, key]).replace("_", "-")
    if kind.startswith("date_"):
        cause = "should be a day, written as `2025-06-30`"
    if kind != "unexpected_keyword_argument":
        cause = re.sub(r"^Input should be", "should be", cause).replace("valid tuple", "list")
        return problem("bad-settings", f"`{name}` {cause[:1].lower()}{cause[1:]}", source, _key(source, key))
    known = [each.name.replace("_", "-") for each in fields(_TABLES[tuple(tables)]) if each.repr]
    help = did_you_mean(key, known, plural="settings")
    if name == "tool":
        help = "`[tool.cformc]` is for pyproject.toml; this file needs no heading"
    if key == "api_key":
        # The excerpt would show the key.
        return Diagnostic("bad-settings", "a key is never read from a file", source.name, help="set `OPENAI_API_KEY`")
    return problem("bad-settings", f"unknown setting `{name}`", source, _key(source, key), help=help)


def _key(source: Source, key: str) -> Span | None:
    pattern = "[-_]".join(map(re.escape, key.split("_")))
    match = re.search(rf"^[ \t]*+(?:\[(?:[\w.]*\.)?)?({pattern})[ \t]*[=\]]", source.text, re.MULTILINE | re.IGNORECASE)
    return match.span(1) if match else None


def _anchored(settings: Settings, folder: Path) -> Settings:
    def anchor(path: str | Path) -> str:
        return relative_path(folder / os.path.expanduser(path))

    def optional(path: Path | None) -> Path | None:
        return path and Path(anchor(path))

    def is_path(pack: str) -> bool:
        if pack.startswith(".") or "/" in pack:
            return True
        # As after `--pack`, a bare name is a reserved or installed pack before it is a folder.
        is_here = os.path.isfile(folder / pack) or (
            os.path.isdir(folder / pack) and any((folder / pack).rglob("*.crule"))
        )
        return is_here and not PackRegistry().reserves(pack)

    policy = settings.policy
    return replace(
        settings,
        folder=folder.resolve(),
        packs=tuple(os.path.join(os.curdir, anchor(pack)) if is_path(pack) else pack for pack in settings.packs),
        policy=anchor(policy) if policy and "://" not in policy else policy,
        baseline=optional(settings.baseline),
        embedding_model=optional(settings.embedding_model),
        typologies=optional(settings.typologies),
        browser=replace(
            settings.browser,
            storage_state=optional(settings.browser.storage_state),
            trust_certificate=optional(settings.browser.trust_certificate),
        ),
        app=replace(settings.app, serve=optional(settings.app.serve), folder=folder.resolve()),
    )
