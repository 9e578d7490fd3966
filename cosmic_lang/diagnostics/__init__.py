"""One type for everything that cformc says about a place in a file."""

from cosmic_lang.diagnostics.diagnostic import (
    CformcError,
    Diagnostic,
    FatalError,
    Label,
    RetryableError,
    Severity,
    did_you_mean,
    problem,
)
from cosmic_lang.diagnostics.source import Source, Span

__all__ = [
    "CformcError",
    "Diagnostic",
    "FatalError",
    "Label",
    "RetryableError",
    "Severity",
    "Source",
    "Span",
    "did_you_mean",
    "problem",
]
