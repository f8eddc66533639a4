"""Find the numbers in a lesson's prose, and compare them with computed values."""

import re

NUMBER = re.compile(
    r"(?<![\w.])(?P<digits>[-−]?\d+(?:(?:,|\{,\})\d{3})*(?:\.(?P<decimals>\d+))?)"
    r"(?:\s*\\times 10\^\{?(?P<power>-?\d+)\}?|\^\{(?P<exponent>-?\d+)\})?"
)
NOT_RESULTS = re.compile(
    r"```.*?```|`[^`]*`|\]\([^)]*\)|^#+ [^\n]*|^\d+\. "  # code, links, headings, list numbers
    r"|(?i:lessons?|exercises?) \d(\.\d)?( and \d)?|_\d|(?<!10)\^\{?-?\d",
    re.S | re.M,
)


def numbers(markdown):
    """Each number in order, but for the bare 0, 1 and 2 of which formulas are made."""
    text = NOT_RESULTS.sub(" ", markdown)
    return [
        match[0]
        for match in NUMBER.finditer(text)
        if match[0].lstrip("-−") not in ("0", "1", "2") or text.startswith("%", match.end())
    ]


def agrees(text, value):
    """Is `text` the value, rounded to the digits shown?"""
    match = NUMBER.fullmatch(text)
    digits = float(re.sub("[{},]", "", match["digits"]).replace("−", "-"))
    if match["exponent"]:  # a bare power of ten is an order of magnitude
        return 0.3 < value / digits ** int(match["exponent"]) < 3
    scale = 10.0 ** int(match["power"] or 0)
    return abs(value / scale - digits) <= 0.5000001 * 10.0 ** -len(match["decimals"] or "")
