"""What can go wrong with a model call."""

from cosmic_lang.diagnostics import Diagnostic, FatalError, RetryableError

ENDPOINT_FAULTS = frozenset({
    "model-not-configured", "model-unreachable", "model-denied", "model-not-found", "model-out-of-credit",
    "model-rate-limited", "model-timeout", "model-failed",
})  # fmt: skip
"""These lie with the account or the server, so another question would fare no better."""


class ModelError(RetryableError):
    """A question that got no usable answer."""

    @staticmethod
    def of(code: str, message: str, help: str | None = None) -> "ModelError":
        """An error with one diagnostic."""
        return (EndpointError if code in ENDPOINT_FAULTS else ModelError)(Diagnostic(code, message, help=help))

    @property
    def code(self) -> str:
        """Its diagnostic's code, such as `model-refused`."""
        return self.diagnostics[0].code


class EndpointError(ModelError, FatalError):
    """A fault of the account or the server, and not of one question."""
