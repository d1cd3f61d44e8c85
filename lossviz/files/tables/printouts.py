"""Consoles' prompts, and the arrays that R, Julia, MATLAB and libtorch print without brackets."""

import re

from lossviz.files.tables.refusals import shortened

_SAMPLE = 20_000
_PROMPT = re.compile(
    r"(?m)^[ \t]*+(?:>{1,3}(?= |\r?$)|In ?\[[\d ]*\]:|\(Pdb\+*\)|\(gdb\)|(?:i?pdb|julia)>)"
    r"(?! *\d|.*[,;\t] *-?[\d.]+\r?$)"  # "> 50K" may start a row of a table
    r"(.*(?:\n[ \t]*+(?:\.\.\.:?|\+)(?= ).*|(?<=[,\[(])\n[ \t]+.*)*)\n?"
)
_CONTINUATION = re.compile(r"(?m)^[ \t]*+(?:\.\.\.:?|\+)")
_DECORATION = re.compile(r"(?m)^[ \t]*+Out ?\[\d+\]:[ \t]*+(?:\r?\n)?|\x1b\[[\d;]*m")

_CELL = r"(?:[-+]?(?:\d[\d.]*+(?:[ef][-+]?\d+)?|inf|nan)|NA|true|false|missing|\.\.\.|[⋮⋱])"
_ROW = rf"[ \t]*+{_CELL}(?:[ \t]+{_CELL})*+[ \t]*+\n"
# Rows of numbers, perhaps wrapped into blocks of columns, under a common factor.
_WRAP = r"[ \t]*+Columns? \d+(?: (?:through|to|and) \d+)?:?"
_FACTOR = r"[ \t]*+[\d.e+-]+ \*\n"
_ROWS = rf"(?:{_FACTOR}\n?)?(?:{_ROW}|\n?{_WRAP}\n*+)++"
_MATLAB_CLASS = r"(?: *\d+[×x]\d+ [a-z][\w ]*\n+)?"
_JULIA_TYPE = r"\d+(?:-element|(?:×\d+)+) .*:\n"
_TORCH_TYPE = r"\[ \w+Type\{[\d,]*\} \]"
_UNDER_HEADING = re.compile(rf"(?mi)^(?:(\S+ = ?\n++){_MATLAB_CLASS}|({_JULIA_TYPE}))({_ROWS})")
# The footer is optional so that rows without one are passed over once, not once for each row.
_OVER_FOOTER = re.compile(rf"(?mi)(?:^|(?<=[:=]))({_ROWS})({_TORCH_TYPE})?")
_R_CELLS = rf'(?: +(?:{_CELL}|"[^"\n]*"))++ *\n'
_R_VECTOR = re.compile(rf"(?mi)^ *\[\d+\]{_R_CELLS}(?: *\[(?!1\])\d+\]{_R_CELLS})*+")
_R_FACTOR = re.compile(r"(?m)^( *\[1\] .*\n(?: *\[(?!1\])\d+\] .*\n)*+)(?:\d+ )?Levels:.*")
_R_HEADING = r"(?: +\[,\d+\])+ *\n"
_R_MATRIX = re.compile(rf"(?mi)^{_R_HEADING}(?: *\S+{_R_CELLS}|(?! +\[,1\]){_R_HEADING})++")
_ANY_FORM = re.compile(rf"(?m)^ *\[\d+\] |\[,\d+\]| = ?\r?$|^{_JULIA_TYPE[:-2]}|{_TORCH_TYPE}")


def has_prompts(text: str) -> bool:
    ends = f"{text[:_SAMPLE]}\n{text[-200:]}"
    return bool(_PROMPT.search(ends) or _DECORATION.search(ends))


def printed(text: str, with_labels: bool) -> str:
    """What a console printed. The last name in each command may stay, to label what follows."""

    def label(command: re.Match[str]) -> str:
        names = re.findall(r"[^\W\d]\w*+(?!\()", command[1])
        return f"\n{names[-1]}:\n" if with_labels and names else ""

    return _PROMPT.sub(label, _DECORATION.sub("", text))


def typed_and_printed(text: str) -> str:
    return _PROMPT.sub(
        lambda line: _CONTINUATION.sub("", line[1]) + "\n", _DECORATION.sub("", text)
    )


def with_brackets(text: str) -> str:
    if not _ANY_FORM.search(f"{text[:_SAMPLE]}\n{text[-200:]}"):
        return text
    if re.search(r"\[ reached .*max", text):
        raise shortened()
    text = text.replace("\r\n", "\n") + "\n"
    text = re.sub(r"(?m)^\[\[\d+\]\]\n(?= *\[[1,])", "", text)  # numbers the items of R's lists
    text = _R_FACTOR.sub(lambda found: _r_vector(found[1]), text)
    text = _R_VECTOR.sub(lambda found: _r_vector(found[0]), text)
    text = _R_MATRIX.sub(lambda found: _literal(_unwrapped(found[0], _R_HEADING, labels=1)), text)
    text = _UNDER_HEADING.sub(
        lambda found: (found[1] or "") + _bracketed(found[3], "-element" in (found[2] or "")), text
    )
    return _OVER_FOOTER.sub(
        lambda found: _bracketed(found[1], "," not in found[2]) if found[2] else found[0], text
    )


def _r_vector(lines: str) -> str:
    cells = re.findall(r'"[^"]*"|\S+', re.sub(r"(?m)^ *\[\d+\]", "", lines))
    return _literal([cells])


def _bracketed(lines: str, is_vector: bool) -> str:
    factor = re.match(_FACTOR, lines)
    rows = _unwrapped(lines[factor.end() if factor else 0 :], _WRAP, labels=0)
    rows = [[cell for row in rows for cell in row]] if is_vector else rows
    return (factor[0].strip() if factor else "") + _literal(rows)


def _unwrapped(lines: str, heading: str, labels: int) -> list[list[str]]:
    """Blocks of columns, each under a `heading`, put side by side again."""
    rows: dict[int, list[str]] = {}
    for block in re.split(heading, lines):
        for place, line in enumerate(block.strip().splitlines()):
            rows.setdefault(place, []).extend(line.split()[labels:])
    return list(rows.values())


def _literal(rows: list[list[str]]) -> str:
    text = "; ".join(map(", ".join, rows))
    text = re.sub(r"(?<=\d)f(?=[-\d])", "e", re.sub("[⋮⋱]", "...", text))  # Julia's 1.0f-5
    return f"tensor({text})\n" if sum(map(len, rows)) == 1 else f"[{text}]\n"
