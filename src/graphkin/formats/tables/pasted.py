"""What a table picks up when it is copied from a terminal, a chat or a README."""

import re

# Those that set a colour or a style, and the one that grep puts after each.
COLOUR_CODE = re.compile(rb"\x1b\[[0-9;:]*[mK]")
OPENING_FENCE = re.compile(rb"(\s*)```[\w-]*[ \t]*(?=[\r\n])")
# What a database's shell prints below the result of a query.
ROW_COUNT = re.compile(rb"(?<=[\r\n])\(\d+ rows?(?: affected)?\)\s*\Z")
# More than that line and the empty ones below it take.
TAIL_BYTES = 100


def without_decoration(text: bytes) -> bytes:
    r"""Text without colour codes, a Markdown fence or a count of rows. Each line keeps its number.

    >>> without_decoration(b"```csv\nname\n\x1b[32mPot\x1b[0m\n```\n")
    b'\nname\nPot\n'
    """
    if b"\x1b" in text:
        text = COLOUR_CODE.sub(b"", text)
    if (fence := OPENING_FENCE.match(text)) and (body := text[fence.end() :].rstrip()).endswith(b"```"):
        text = fence[1] + body.removesuffix(b"```")
    count = ROW_COUNT.search(text, len(text) - TAIL_BYTES)
    return text[: count.start()] if count else text
