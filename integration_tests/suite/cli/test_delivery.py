"""Delivery to a local server that fails, stalls and recovers."""

import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from sluice_cli.errors import SluiceError
from sluice_cli.notify.webhook import deliver, webhook_url

OK = (200, "ok", {})
BODY = '{"text":"é"}'.encode()


def send(url, timeout=30):
    deliver(webhook_url(url), BODY, timeout, retries=3)


def failure(url, **options):
    with pytest.raises(SluiceError) as error:
        send(url, **options)
    assert "s3cr3t" not in error.value.message
    assert "127.0.0.1" not in error.value.message
    return error.value.message


@pytest.mark.parametrize("answer", [OK, (202, "", {}), (204, "", {})])
def test_an_accepted_message_is_sent_once(receiver, answer):
    receiver.answers = [answer]
    send(receiver.url)
    [(_, headers, body)] = receiver.requests
    assert (headers["Content-Type"], body) == ("application/json; charset=utf-8", BODY)


def test_429_and_5xx_are_retried_with_longer_waits(receiver, waits):
    receiver.answers = [(429, "", {}), (500, "", {}), (503, "", {"Retry-After": "soon"}), OK]
    send(receiver.url)
    assert [body for _, _, body in receiver.requests] == [BODY] * 4
    assert waits == [1, 2, 4]


def test_retry_after_is_obeyed(receiver, waits):
    past = format_datetime(datetime.now(UTC) - timedelta(hours=1), usegmt=True)
    receiver.answers = [(429, "", {"Retry-After": "17"}), (503, "", {"Retry-After": past}), OK]
    send(receiver.url)
    assert waits == [17, 0]


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_ends_the_attempts(receiver, waits, wait):
    receiver.answers = [(429, "", {"Retry-After": wait})]
    assert "after 1 attempt: the webhook answered 429 Too Many Requests, and asked for a wait" in failure(receiver.url)
    assert waits == []


def test_retries_run_out(receiver, waits):
    receiver.answers = [(502, "", {})]
    assert failure(receiver.url) == "Delivery failed after 4 attempts: the webhook answered 502 Bad Gateway."
    assert len(receiver.requests) == 4


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((410, "channel_is_archived", {}), "answered 410 Gone (channel_is_archived)."),
        ((404, "Cannot POST /services/T000/B000/s3cr3t", {}), "answered 404 Not Found."),
        ((302, "", {"Location": "/login"}), "answered 302 Found."),
        ((200, "Microsoft Teams endpoint returned HTTP error 413 with ContextId 1", {}), "answered 413"),
        ("hang up", "broke off"),
    ],
)
def test_other_failures_are_not_retried(receiver, answer, reason):
    receiver.answers = [answer, OK]
    assert reason in failure(receiver.url)
    assert len(receiver.requests) == 1


def test_a_429_that_teams_hides_in_a_200_is_retried(receiver, waits):
    receiver.answers = [(200, "Microsoft Teams endpoint returned HTTP error 429 with ContextId 1", {}), (200, "1", {})]
    send(receiver.url)
    assert len(receiver.requests) == 2


@pytest.mark.parametrize("answer", ["silence", "drip"])
def test_an_answer_that_never_ends_times_out_and_is_not_sent_twice(receiver, answer):
    receiver.answers = [answer, OK]
    assert "after 1 attempt: the webhook did not answer within 0.5 s" in failure(receiver.url, timeout=0.5)


def test_certificates_that_cannot_be_read_get_a_sentence(receiver, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert "the certificates that the environment names cannot be used" in failure(receiver.url)


def test_a_refused_connection_is_retried(waits):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        message = failure(f"http://127.0.0.1:{not_listening.getsockname()[1]}/s3cr3t")
    assert message == "Delivery failed after 4 attempts: no connection to the webhook's host could be made."
