"""Delivers a message. The URL is a secret, so nothing here repeats it, or an error's text that might hold it."""

import asyncio
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from sluice_cli.errors import SluiceError
from sluice_cli.wording import count

MAX_WAIT_SECONDS = 60
BACKOFF = wait_exponential(max=MAX_WAIT_SECONDS)

# A Teams connector answers 200, and puts the real status in the body.
TEAMS_STATUS = re.compile(r"Microsoft Teams endpoint returned HTTP error (\d{3})")


class _Undelivered(Exception):
    def __init__(self, reason: str, retry: bool = False, wait: float | None = None) -> None:
        super().__init__(reason)
        self.retry, self.wait = retry, wait


def webhook_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise ValueError("it must be a whole URL that starts with https or http.")


def deliver(url: httpx.URL, body: bytes, timeout: float, retries: int) -> None:
    """Post `body`, and try again only where the last try is known not to have been accepted."""
    retrying = Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, _Undelivered) and error.retry),
        stop=stop_after_attempt(1 + retries),
        wait=_wait,
        reraise=True,
    )
    try:
        retrying(lambda: asyncio.run(_post(url, body, timeout)))
    except _Undelivered as error:
        attempts = count(retrying.statistics["attempt_number"], "attempt")
        raise SluiceError(f"Delivery failed after {attempts}: {error}.") from None


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return error.wait if isinstance(error, _Undelivered) and error.wait is not None else BACKOFF(state)


async def _post(url: httpx.URL, body: bytes, timeout: float) -> None:
    """One attempt. It is async for the sake of a deadline on the whole exchange, not on each read."""
    try:
        async with asyncio.timeout(timeout), httpx.AsyncClient(timeout=None) as client:
            response = await client.post(url, content=body, headers={"Content-Type": "application/json; charset=utf-8"})
    except TimeoutError:
        raise _Undelivered(f"the webhook did not answer within {timeout:g} s, but may have got the message") from None
    except httpx.ConnectError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise _Undelivered("the webhook's TLS certificate is not trusted (SSL_CERT_FILE names a CA)") from None
        raise _Undelivered("no connection to the webhook's host could be made", retry=True) from None
    except httpx.HTTPError as error:
        raise _Undelivered(f"the exchange with the webhook broke off ({type(error).__name__})") from None
    except (OSError, ImportError, ValueError, httpx.InvalidURL):
        raise _Undelivered("the proxy or the certificates that the environment names cannot be used") from None
    _check(response)


def _check(response: httpx.Response) -> None:
    hidden = TEAMS_STATUS.search(response.text)
    status = int(hidden[1]) if hidden else response.status_code
    if httpx.codes.is_success(status):
        return
    reason = f"the webhook answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    code = response.text.strip()  # Slack's are such as `channel_is_archived`.
    if re.fullmatch(r"[a-z_]{1,40}", code) and code not in str(response.url):
        reason += f" ({code})"
    if status != httpx.codes.TOO_MANY_REQUESTS and not httpx.codes.is_server_error(status):
        raise _Undelivered(reason)
    wait = _retry_after(response.headers.get("Retry-After", "").strip())
    if wait is not None and wait > MAX_WAIT_SECONDS:
        raise _Undelivered(f"{reason}, and asked for a wait of {wait:.0f} s")
    raise _Undelivered(reason, retry=True, wait=wait)


def _retry_after(header: str) -> float | None:
    """The header is a number of seconds or a date."""
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    try:
        return max(0, (parsedate_to_datetime(header).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds())
    except ValueError:
        return None
