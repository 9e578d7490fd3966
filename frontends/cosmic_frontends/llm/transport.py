"""The only module that speaks to a server: one chat completion, with every failure turned into a `ModelError`."""

import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import openai
from pydantic import AliasPath, BaseModel, Field, ValidationError

from cosmic_frontends.llm.dialect import Dialect, Question
from cosmic_frontends.llm.endpoint import MODEL_HELP, URL_HELP, Endpoint
from cosmic_frontends.llm.errors import ModelError

T = TypeVar("T")

CONNECT_SECONDS = 10.0
PROGRESS_SECONDS = 15.0
COMPLAINT_LENGTH = 200
MODELS_SHOWN = 5
_PAYMENT_REQUIRED, _TOO_MANY_REQUESTS = 402, 429
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit|insufficient (?:balance|credit)", re.I)
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)|(?:valid|incorrect) API key", re.I)
_CHARACTERS_A_TOKEN = (4, 7)
"""More than English JSON has, and more than any text has."""
_SMALLEST_CONTEXT = 1024


class ChatMessage(BaseModel):
    """What the model said, or why it would not."""

    content: str | None = None
    refusal: str | None = None


class Completion(BaseModel):
    """The parts of a response that are used. The `openai` client does not check what a server sends."""

    message: ChatMessage = Field(validation_alias=AliasPath("choices", 0, "message"))
    finish_reason: str | None = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))
    prompt_tokens: int | None = Field(None, validation_alias=AliasPath("usage", "prompt_tokens"))
    completion_tokens: int | None = Field(None, validation_alias=AliasPath("usage", "completion_tokens"))


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class Transport:
    """A connection to one endpoint. The `openai` client retries 408, 409, 429 and 5xx, and honours Retry-After."""

    def __init__(self, endpoint: Endpoint, *, retries: int, timeout: float, tell: Callable[[str], None]) -> None:
        self._endpoint = endpoint
        self._timeout = timeout
        self._tell = tell
        self._dialect = Dialect()
        try:
            # A proxy cannot reach this machine's loopback, and must not see what is meant for it.
            http = openai.DefaultHttpxClient(
                trust_env=not endpoint.is_local, event_hooks={"response": [_spare_retries]}
            )
        except (ImportError, ValueError) as error:
            message = f"the proxy that the environment names cannot be used: {self.excerpt(str(error))}"
            raise ModelError.of("model-not-configured", message, "check ALL_PROXY and HTTPS_PROXY") from None
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "none",
            default_query=endpoint.query,
            # Azure's deployments, whose addresses name a version, want the key in a header of their own.
            default_headers={"api-key": endpoint.key} if endpoint.key and "api-version" in endpoint.query else {},
            max_retries=retries,
            timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            http_client=http,
        )

    def only_model(self) -> str:
        """The name of the server's model, if it has just one."""
        try:
            listed = _Models.model_validate_json(self._in_time(self._client.models.with_raw_response.list).content)
        except openai.OpenAIError as error:
            raise self._explain(error) from None
        except ValidationError:
            raise self._not_compatible("model-not-found") from None
        names = [model.id for model in listed.data]
        if len(names) != 1:
            offered = ", ".join(f"`{self.excerpt(name)}`" for name in names[:MODELS_SHOWN]) or "none"
            message = f"no model is named, and `{self._endpoint.address}` offers {offered}"
            raise ModelError.of("model-not-configured", message, MODEL_HELP)
        return names[0]

    def complete(self, question: Question) -> Completion:
        """One completion, in the richest dialect that the server accepts."""
        dialect = self._dialect
        while True:
            options = dialect.options(question)
            try:
                response = self._in_time(self._client.chat.completions.with_raw_response.create, **options)
                completion = Completion.model_validate_json(response.content)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                complaint = str(error.body)
                if (unlimited := question.after(complaint)) != question:
                    question = unlimited
                elif (plainer := dialect.after(complaint)) != dialect and not _BAD_KEY.search(complaint):
                    dialect = plainer
                else:
                    raise self._explain(error) from None
            except openai.OpenAIError as error:
                raise self._explain(error) from None
            except ValidationError:
                raise self._not_compatible("model-failed") from None
            else:
                self._dialect = dialect
                _refuse_truncation(options["messages"], completion.prompt_tokens or 0)
                return completion

    def _in_time(self, request: Callable[..., T], **options: Any) -> T:
        """Make a request, retries included, by one deadline. The client's own time-out starts anew with every byte."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(request(**options))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        start = time.monotonic()
        while (left := start + self._timeout - time.monotonic()) > 0:
            if wait([outcome], min(left, PROGRESS_SECONDS)).done:
                return outcome.result()
            self._tell(f"waiting for the model: {time.monotonic() - start:.0f} of at most {self._timeout:g} s")
        raise self._too_slow()

    def _too_slow(self) -> ModelError:
        message = f"the model server at `{self._endpoint.address}` did not answer in {self._timeout:g} s"
        return ModelError.of("model-timeout", message, "a slow server needs a higher `llm.timeout`")

    def excerpt(self, words: str) -> str:
        """A server's words as one short, printable line without secrets."""
        line = " ".join(self._endpoint.redact(words).split())
        return "".join(filter(str.isprintable, line))[:COMPLAINT_LENGTH]

    def _not_compatible(self, code: str) -> ModelError:
        return ModelError.of(code, f"`{self._endpoint.address}` does not answer as a model server does", URL_HELP)

    def _explain(self, error: openai.OpenAIError) -> ModelError:
        server = f"the model server at `{self._endpoint.address}`"
        if isinstance(error, openai.APITimeoutError) and "Connect" not in type(error.__cause__).__name__:
            return self._too_slow()
        if not isinstance(error, openai.APIStatusError):
            return ModelError.of("model-unreachable", f"{server} cannot be reached", f"start it, or {URL_HELP}")
        status = f"HTTP {error.status_code}"
        is_denied = isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError)
        if is_denied or _BAD_KEY.search(str(error.body)):
            # Its own words are left out, since they may hold part of the key.
            return ModelError.of("model-denied", f"{server} refused access ({status})", "check OPENAI_API_KEY")
        words = _words_of(error.body)
        complaint = f"{status}: {self.excerpt(str(words))}" if words else status
        if error.status_code == _PAYMENT_REQUIRED or _NO_CREDIT.search(str(error.body)):
            return ModelError.of("model-out-of-credit", f"the account at {server} has no credit left ({complaint})")
        if isinstance(error, openai.NotFoundError):
            message = f"{server} has no such model or path ({complaint})"
            return ModelError.of("model-not-found", message, f"{MODEL_HELP}, and {URL_HELP}")
        if isinstance(error, openai.RateLimitError):
            message = f"{server} kept limiting requests ({complaint})"
            return ModelError.of("model-rate-limited", message, "run again: answers so far are cached")
        if isinstance(error, openai.InternalServerError):
            return ModelError.of("model-failed", f"{server} failed ({complaint})")
        return ModelError.of("model-rejected", f"{server} rejected the question ({complaint})")


def _words_of(body: object) -> object:
    match body:
        case {"message": words} | [{"error": {"message": words}}, *_]:  # Gemini puts its error in a list.
            return words
    return body


def _spare_retries(response: Any) -> None:
    """An empty account answers 429 too, and waiting does not fill it."""
    if response.status_code == _TOO_MANY_REQUESTS and _NO_CREDIT.search(response.read().decode(errors="replace")):
        response.headers["x-should-retry"] = "false"


def _refuse_truncation(messages: list[dict[str, Any]], tokens: int) -> None:
    """Ollama cuts a long prompt to its context, or to half of it, and only the count of tokens shows that."""
    characters = sum(len(message["content"]) for message in messages if isinstance(message["content"], str))
    fills_a_context = any((tokens - kept).bit_count() == 1 for kept in range(6))
    if tokens >= _SMALLEST_CONTEXT and characters > tokens * _CHARACTERS_A_TOKEN[not fills_a_context]:
        message = f"the model server read only {tokens:,} tokens of a question of {characters:,} characters"
        advice = "give it a longer context; Ollama takes that from OLLAMA_CONTEXT_LENGTH"
        raise ModelError.of("model-prompt-cut-off", message, advice)
