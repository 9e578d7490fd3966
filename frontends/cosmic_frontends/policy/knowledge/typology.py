"""The four knowledge typologies, and how a user's own files replace them."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

from cosmic_frontends.decoding import decode_html, parse_toml
from cosmic_frontends.policy.knowledge.phrases import Phrases
from cosmic_lang.diagnostics import CformcError, Diagnostic, Source

UNSPECIFIED = "unspecified"
NAMES = ("data", "consumer", "purpose", "method")
_FIXED_KINDS = {"consumer": {"user", "first", "third"}, "method": {"active", "passive", UNSPECIFIED}}
_KEYS = ("description", "examples", "cues")


@dataclass(frozen=True)
class Kind:
    """One entry of a typology. A model is shown its description and examples; rules match its examples and cues."""

    name: str
    description: str
    examples: tuple[str, ...]
    cues: tuple[str, ...]

    @cached_property
    def phrases(self) -> Phrases:
        """Its examples and cues."""
        return Phrases((*self.examples, *self.cues))

    @property
    def context(self) -> str:
        """What is retrieved for a model."""
        examples = f" Examples: {', '.join(self.examples)}." if self.examples else ""
        return f"{self.name}: {self.description}{examples}"


Typology = dict[str, Kind]


@dataclass(frozen=True)
class Typologies:
    """Data categories, consumer types, purposes and methods."""

    data: Typology
    consumer: Typology
    purpose: Typology
    method: Typology


def load_typologies(folder: Path | None = None) -> Typologies:
    """The built-in typologies, each replaced by the folder's file of the same name if there is one."""
    own = {name: folder / f"{name}.toml" for name in NAMES if folder and (folder / f"{name}.toml").is_file()}
    if folder and not own:
        advice = "name a folder with any of " + ", ".join(f"`{name}.toml`" for name in NAMES)
        raise CformcError(Diagnostic("bad-typology", "there is no typology here", str(folder), help=advice))
    return Typologies(*(_from_file(name, own[name]) if name in own else _built_in(name) for name in NAMES))


@cache
def _built_in(name: str) -> Typology:
    return _parse(Source(name, (files(__package__) / "typologies" / f"{name}.toml").read_text(encoding="utf-8")))


def _from_file(name: str, path: Path) -> Typology:
    try:
        # Version 1 of the format may be in any encoding.
        text = re.sub("\r\n?", "\n", decode_html(path.read_bytes(), str(path)))
        typology = _parse(Source(str(path), text))
        if name in _FIXED_KINDS and set(typology) != _FIXED_KINDS[name]:
            raise ValueError("its tables must be " + ", ".join(f"`{kind}`" for kind in sorted(_FIXED_KINDS[name])))
    except (OSError, ValueError) as error:
        raise CformcError(Diagnostic("bad-typology", f"this typology cannot be used: {error}", str(path))) from error
    return typology


def _parse(source: Source) -> Typology:
    tables = parse_toml(source, "bad-typology")
    if not tables:
        raise ValueError("it is empty")
    return {name: _kind(name, table) for name, table in tables.items()}


def _kind(name: str, table: object) -> Kind:
    if not re.fullmatch(r"[^\W\d]\w*", name) or not isinstance(table, dict):
        raise ValueError(f"`{name}` must be a table, named with letters, digits and `_`")
    for key, value in table.items():
        if key not in _KEYS or not isinstance(value, str):
            raise ValueError(f"`{name}.{key}` is not one of the strings `description`, `examples` and `cues`")
    examples, cues = (tuple(filter(None, map(str.strip, table.get(key, "").split(",")))) for key in _KEYS[1:])
    return Kind(name, " ".join(table.get("description", "").split()), examples, cues)
