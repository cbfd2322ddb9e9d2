"""What a failed request means: whether to try again, and what to tell the user."""

import re
from urllib.parse import urlsplit

from pydantic_ai import exceptions as ai
from pydantic_ai.messages import ModelResponse

from resumo.agent.model import ContextOverflow, ModelError
from resumo.agent.providers.endpoint import PROVIDERS, Endpoint
from resumo.errors import describe
from resumo.session.values import as_number, as_object, as_text
from resumo.terminal_text import one_line

_BACKOFF_SECONDS = (1, 2, 4, 8, 16)
_RETRIES_TO_CONNECT = 2  # a server that is not there seldom appears
_LONGEST_WAIT_SECONDS = 60

_PASSING = (ai.ModelRateLimitError, ai.ModelUnavailableError, ai.ModelServerError, ai.ModelConnectionError)
# pydantic-ai knows the large providers' wording. This adds that of local servers.
_OVERFLOW = r"(?i)exceed.{0,40}context|context (length|window|size).{0,40}exceed|greater than the context"
_WINDOW = r"(?:> |context (?:length|size|window) (?:is |of |\()|tokens allowed \(?)(\d{3,})"


def require_whole(response: ModelResponse) -> None:
    """Raise for a response that only looks like a reply."""
    name = response.model_name or ""
    details = response.provider_details or {}
    reason = details.get("refusal") or details.get("finish_reason") or response.finish_reason
    if response.finish_reason in ("content_filter", "error"):
        raise ai.ModelAPIError(name, f"the reply was stopped ({reason})")
    if response.state != "complete":
        raise ai.ModelConnectionError(name, "the stream ended early", phase="read")


def retry_delay(error: Exception, retries: int) -> float | None:
    """Seconds to wait before trying again after this many retries, or None to give up."""
    if not isinstance(error, _PASSING) or _is_overflow(error):
        return None
    if retries >= (_RETRIES_TO_CONNECT if _is_unreachable(error) else len(_BACKOFF_SECONDS)):
        return None
    delay = _BACKOFF_SECONDS[retries] if error.retry_after is None else error.retry_after
    return delay if delay <= _LONGEST_WAIT_SECONDS else None


def is_refusal(error: Exception) -> bool:
    """Whether the provider objects to what the request holds. llama.cpp says so with a 500."""
    return isinstance(error, ai.ModelHTTPError) and error.status_code in (400, 404, 413, 422, 500)


def explain(error: Exception, endpoint: Endpoint) -> ModelError:
    """One line that names the cause and, where there is one, the way forward."""
    said = provider_words(error)
    said = one_line(said.replace(endpoint.key, "[key]") if len(endpoint.key) > 8 else said, 300).rstrip(".")
    name, host = endpoint.provider, urlsplit(endpoint.base_url).netloc.rpartition("@")[2]
    if _is_overflow(error):
        return ContextOverflow(f"The conversation is too long for {endpoint.model}: {said}.", _window(error))
    match error:
        case _ if _is_unreachable(error):
            line = f"Cannot reach {name} at {host}. Check the network and the server's address."
        case ai.ModelTimeoutError():
            line = f"{name} at {host} did not answer in time."
        case ai.ModelConnectionError():
            line = f"The connection to {name} was cut before the reply was complete."
        case ai.ModelAuthenticationError() if endpoint.key:
            line = f"{name} refused the key: {said}. Check {' or '.join(PROVIDERS[name].key_variables)}."
        case ai.ModelRateLimitError():
            line = f"{name} is limiting the rate of requests: {said}."
        case ai.ModelNotFoundError():
            line = f"{name} at {host} did not find {endpoint.model}: {said}. Check the name and the address."
        case ai.ModelHTTPError():
            line = f"{name} answered {error.status_code}: {said}."
        case _:
            line = f"The request to {name} failed: {said}."
    return ModelError(line)


def provider_words(error: Exception) -> str:
    body = getattr(error, "body", None)
    return (
        as_text(_error_fields(error).get("message"))
        or as_text(body)
        or getattr(error, "message", describe(error))
    )


def _error_fields(error: Exception) -> dict[str, object]:
    body = as_object(getattr(error, "body", None))
    return as_object(body.get("error")) or body


def _is_unreachable(error: Exception) -> bool:
    return isinstance(error, ai.ModelConnectionError) and error.phase == "connect"


def _is_overflow(error: Exception) -> bool:
    if isinstance(error, ai.ModelContextWindowExceededError) or getattr(error, "status_code", 0) == 413:
        return True
    return not isinstance(error, ai.ModelRateLimitError) and bool(re.search(_OVERFLOW, provider_words(error)))


def _window(error: Exception) -> int | None:
    named = re.search(_WINDOW, provider_words(error))
    return int(named[1]) if named else int(as_number(_error_fields(error).get("n_ctx"))) or None
