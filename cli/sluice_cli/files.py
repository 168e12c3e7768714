"""Reads the files that people name."""

from pathlib import Path

from sluice_cli.errors import SluiceError


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SluiceError(f"{path} could not be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SluiceError(f"{path} is not UTF-8 text. Save it as that.") from None
    if "\0" in text:
        raise SluiceError(f"{path} is not UTF-8 text. Save it as that.")
    return text
