"""From bytes to text. The library decodes; short headers give it too little to rank by."""

import re
from itertools import islice

from lossviz.files.tables.sheet import AmbiguousError, Reading
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_SAMPLE = 1_000_000
_UNICODE = ["utf_8", "utf_16", "utf_16_le"]
_LEGACY = {"gb18030": Message("It is Chinese (GBK)"), "cp1252": Message("It is Windows-1252")}
# A run of characters outside ASCII, with the Latin letter on either side.
_RUN = re.compile(r"([A-Za-z]?)([^\0-\x7f]+)(?=([A-Za-z]?))")
# Few files are valid UTF-8 by chance, but a lone GBK character may be: 值 makes a Hebrew accent.
_CHANCE_UTF_8 = re.compile(r"[\u0180-\u0217\u021c-\u02ff\u0460-\u07ff]{1,2}")
_WESTERN_LETTERS = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßœ"
_WESTERN_SPACING = "\xa0«»„“”‘’–—…€"


def decoded(data: bytes, reading: Reading) -> str:
    if data.isascii() and b"\0" not in data:
        return data.decode()
    from charset_normalizer import from_bytes

    encodings = [reading.encoding] if reading.encoding else [*_UNICODE, *_LEGACY]
    texts = {
        match.encoding: text
        for match in from_bytes(data, cp_isolation=encodings, threshold=100)
        # Any even number of bytes is UTF-16, but a table has digits.
        if "\0" not in (text := str(match))
        and ("16" not in match.encoding or re.search("[0-9\n]", text))
    }
    if not texts:
        raise InputError(Message("It is not text, xlsx, npy, npz, safetensors or Parquet."))
    oddness = {encoding: _oddness(text, encoding) for encoding, text in texts.items()}
    best, *rivals = (name for name in texts if oddness[name] == min(oddness.values()))
    if rivals and {best, *rivals} == set(_LEGACY):
        first, second = (_first_odd_word(texts[encoding]) for encoding in _LEGACY)
        raise AmbiguousError(
            Message(
                "The encoding is in doubt: this may say “{first}” or “{second}”. Save it as UTF-8.",
                first=first,
                second=second,
            ),
            {label: reading._replace(encoding=encoding) for encoding, label in _LEGACY.items()},
        )
    return texts[best]


def _oddness(text: str, encoding: str) -> int:
    first = None if text.isascii() else re.search(r"[^\0-\x7f]", text)
    start = max(first.start() - 1, 0) if first else 0
    runs = [run.groups() for run in islice(_RUN.finditer(text, start, start + _SAMPLE), 200)]
    if encoding == "utf_8":
        return 1 if all(_CHANCE_UTF_8.fullmatch(run) for _, run, _ in runs) else -2
    if encoding in _UNICODE:
        return -1
    judge = _odd_as_chinese if encoding == "gb18030" else _odd_as_western
    return sum(judge(*run) for run in runs)


def _odd_as_chinese(before: str, run: str, after: str) -> int:
    """An accent and the letter after it make a rare character, inside a Latin word."""
    # GB 2312 has the signs and the 3,755 everyday characters first.
    rare = sum(not b"\xa1" <= sign.encode("gb2312", "replace") < b"\xd8" for sign in run[:20])
    return rare * (3 if before or after else 1) + (len(run) == 1 and bool(before and after))


def _odd_as_western(before: str, run: str, after: str) -> int:
    """A Chinese character makes two signs; accents come singly, or as two letters of a word."""
    run = run[:40].strip(_WESTERN_SPACING)
    word = before + run + after
    odd_case = run.isalpha() and run != "µ" and not (word[1:].islower() or word.isupper())
    if len(run) < 2:
        return int(odd_case and len(word) > 1 and run.islower() and after.isupper())
    strange = sum(sign.lower() not in _WESTERN_LETTERS for sign in run)
    return 2 * (strange + len(run) - 2 + (word == run)) + (odd_case and "ß" not in run)


def _first_odd_word(text: str) -> str:
    word = re.search(r"\w{0,12}[^\0-\x7f]\w{0,12}", text)
    return word[0] if word else ""
