"""Texts that have each format, and texts that do not. Many are ones on which the engines' own casts disagree."""

import json
import random
from datetime import date

from harness.declare import Sql

UUID = "123e4567-e89b-12d3-a456-426614174000"
ARABIC_DIGITS = "\u0661\u0662"

GOOD = {
    "date": ["2024-02-29", "2000-02-29", "0001-01-01", "9999-12-31", "2023-04-30"],
    "timestamp": [
        *("2024-02-29 23:59:59", "2024-02-29T00:00", "2024-02-29", "2024-01-01T10:00:00.123456789Z"),
        *("2024-01-01 10:00:00+05:30", "2024-01-01 10:00:00-08", "2024-01-01T10:00:00+0100"),
    ],
    "integer": ["0", "-7", "+7", "007", "9223372036854775807", "-9223372036854775808", "9223372036854775799"],
    "number": ["0", "-1.5", "+.5", "5.", "1e10", "1.5E-3", "12345678901234567890123456789012345678901234567890"],
    "boolean": ["true", "FALSE", "True", "t", "F", "yes", "No", "y", "n", "1", "0"],
    "uuid": [UUID, UUID.upper(), "00000000-0000-0000-0000-000000000000"],
    "email": ["a@example.com", "o'neil+tag@mail.example.co.uk", "a.b_c%d@x-y.example", "${a}@example.xn--p1ai"],
    "url": [
        *("https://example.com", "http://localhost:8080/a?b=c#d", "s3://my_bucket/key", "HTTP://EXAMPLE.COM/"),
        *("ftp://user:pw@192.0.2.1/", "http://[2001:db8::1]/", "https://example.com/caf\u00e9?q=%20"),
    ],
    "ipv4": ["0.0.0.0", "255.255.255.255", "192.0.2.10"],
    "json": [
        *("{}", "[]", "null", "-0.5e+10", '"text"', '""', ' {"a" : [1, {"b": null}]}\n', '{"a":1,"a":2}'),
        *('"\\u0000 \\ud800 \\" \\\\"', '"\\\\"', '["#", "0", "]", "${x}"]', '"caf\u00e9 \U0001f600"', "1e999"),
        "[" * 32 + "]" * 32,
        Sql("'[' || repeat('1,', 50000) || '1]'"),
        Sql("'{' || repeat('\"k\":[true],', 20000) || '\"k\":1}'"),
        Sql("'\"' || repeat('a' || chr(92) || 'n', 50000) || '\"'"),
    ],
}
BAD = {
    "date": [
        *("2024-02-30", "2023-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024-00-10", "0000-01-01"),
        *("2024-1-5", "20240105", "01/05/2024", "2024", "2024-01-05 10:00", "today", "infinity", "epoch"),
    ],
    "timestamp": [
        *("2024-02-30 10:00:00", "2024-01-01 24:00:00", "2024-01-01 10:60:00", "2024-01-01 23:59:60", "now"),
        *("2024-01-01 10", "2024-01-01T", "2024-01-01 10:00:00+25:00", "2024-01-01 10:00:00 PST", "10:00:00"),
    ],
    "integer": [
        *("1.0", "1.5", "1e3", "1_000", "1,000", "0x1F", "--1", "-", ARABIC_DIGITS),
        *("9223372036854775808", "-9223372036854775809", "10000000000000000000"),
    ],
    "number": [".", "1e", "e5", "1.2.3", "1,5", "NaN", "Infinity", "1d", "0x10", "$5", ARABIC_DIGITS],
    "boolean": ["tru", "on", "2", "-1", "null", "truefalse", "fal\u017fe"],
    "uuid": [UUID.replace("-", ""), "{" + UUID + "}", UUID[:-1], UUID + "0", UUID.replace("e", "g")],
    "email": [
        *("a", "a@", "a@b", "a@@example.com", "a b@example.com", "a..b@example.com", ".a@example.com"),
        *("a@-x.example", "a@example..com", "a@example.com.", "a@192.0.2.1", "a@example.com\u00a0"),
        Sql("repeat('a.', 50000) || 'a@' || repeat('b.', 50000)"),
    ],
    "url": [
        *("example.com", "http://", "http:/example.com", "http://exa mple.com", "http://example.com/a b", "://x"),
        *("http://example..com", "http://example.com:port", "mailto:a@example.com", "http://example.com/\u00a0"),
        Sql("'http://' || repeat('a.', 50000) || '!'"),
    ],
    "ipv4": ["256.0.0.1", "1.2.3", "1.2.3.4.5", "01.2.3.4", "1.2.3.4/24", "1,2,3,4", "::1"],
    "json": [
        *("{", "[1,]", '{"a":1,}', "{'a':1}", "{a:1}", '{"a"}', "{1:2}", '["a":1]', "[1 2]", "[}", "[1],[2]", "1 2"),
        *("NaN", "Infinity", "01", "1.", ".5", "+1", "True", "t rue", "nulll", "#", "[#]", '"\n"', '"\t"', '"a'),
        *('"\\x41"', '"\\u12"', '"\\"', '"a""b"', "\\n", "[1] // note", "\ufeff{}", "\u00a0{}"),
        Sql("repeat('[', 50000)"),
        Sql("'\"' || repeat(chr(92) || '\"a', 50000)"),
    ],
}


def is_json(text):
    def refuse(constant):
        raise ValueError(constant)

    try:
        json.loads(text, parse_constant=refuse)
    except ValueError:
        return False
    return True


def is_date(text):
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True


def damaged_json(count):
    """A document with one or two characters changed, added or removed."""
    chance = random.Random(1)
    for _ in range(count):
        text = '{"a": [1, -2.5e3, "x\\"#", {}], "b": {"c": null}}'
        for _ in range(chance.randint(1, 2)):
            place = chance.randrange(len(text))
            text = text[:place] + chance.choice([*'[]{}",:\\ 01.e-#\n', ""]) + text[place + chance.randint(0, 1) :]
        yield text


def cases():
    """Each (format, text, whether it is valid). Python's own parsers say so for the generated ones."""
    for name in GOOD:
        yield name, None, True
        yield from ((name, text, True) for text in GOOD[name])
        padded = [] if name == "json" else [f" {GOOD[name][0]}", f"{GOOD[name][0]} ", f"{GOOD[name][0]}\n"]
        yield from ((name, text, False) for text in ["", " ", *padded, *BAD[name]])
    yield from (("json", text, is_json(text)) for text in damaged_json(200))
    days = [f"2023-{month:02}-{day}" for month in range(1, 13) for day in (29, 30, 31, 32)]
    days += [f"{year:04}-02-29" for year in [*range(1996, 2021), *range(0, 2500, 100)]]
    yield from (("date", text, is_date(text)) for text in days)
