"""Tables in JSON: one object a line, or an array of objects."""

import io
import json
from typing import Any, NoReturn

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.tables.sheet import Sheet, check_size
from graphkin.formats.tables.typed import from_frame

# Records nest a few levels deep; Polars aborts on hundreds.
MAX_DEPTH = 20


def read_json(data: bytes, origin: str) -> Sheet:
    """An array of objects, also as the only one within an object. JSON Lines are often saved as .json too."""
    try:
        # Python and R write NaN for a missing number.
        document = json.loads(data, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and data.lstrip().startswith(b"{") and _is_one_line(error):
            return read_json_lines(data, origin)
        raise _invalid(origin, "JSON", error.lineno, error.msg) from error
    except RecursionError:
        raise _too_deep(origin) from None
    except ValueError as error:  # A number of thousands of digits.
        raise GraphkinError(f"{origin}: this is not valid JSON ({error}). Export it again.") from error
    return read_json_lines("\n".join(map(json.dumps, _records(document, origin))).encode(), origin)


def read_json_lines(data: bytes, origin: str) -> Sheet:
    """One object a line. Objects may differ in their keys, and a key in the type of its value."""
    _check_depth(data, origin)
    try:
        inferred = pl.scan_ndjson(io.BytesIO(data), infer_schema_length=None).collect_schema()
        check_size(data.count(b"\n") + 1, len(inferred), origin)
        schema = {name: _with_text_leaves(dtype) for name, dtype in inferred.items()}
        return from_frame(pl.read_ndjson(io.BytesIO(data), schema=schema), origin)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        _check_lines(data, origin)
        cause = str(error).partition("\n")[0]
        raise GraphkinError(
            f"{origin}: the records do not make one table ({cause}). Give each key one kind of value."
        ) from error


def _is_one_line(error: json.JSONDecodeError) -> bool:
    """Whether the value before the fault lies on one line."""
    return "\n" not in error.doc[: error.pos].strip()


def _records(document: Any, origin: str) -> list[Any]:
    if isinstance(document, dict):
        arrays = [
            key for key, each in document.items() if isinstance(each, list) and each and type(each[0]) is dict
        ]
        if len(arrays) != 1:
            found = f"several tables ({', '.join(arrays)})" if arrays else "no array of objects"
            raise GraphkinError(f"{origin}: this JSON holds {found}. Save one array of objects.")
        document = document[arrays[0]]
    if not isinstance(document, list) or not document:
        raise GraphkinError(f"{origin}: this JSON holds no rows. Save an array of objects.")
    if all(isinstance(item, str) for item in document):
        return [{"name": item} for item in document]
    for number, item in enumerate(document, start=1):
        if not isinstance(item, dict):
            raise GraphkinError(f'{origin}: item {number} is no object. Write each row as {{"name": …}}.')
    return document


def _check_lines(data: bytes, origin: str) -> None:
    """Name the first line that is no object, since Polars does not."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is no JSON value")

    decoder = json.JSONDecoder(parse_constant=refuse)
    for number, line in enumerate(data.decode().split("\n"), start=1):
        try:
            if line.strip() and not isinstance(decoder.decode(line), dict):
                raise ValueError("it holds no object")
        except ValueError as error:
            raise _invalid(origin, "JSON Lines", number, getattr(error, "msg", str(error))) from error


def _invalid(origin: str, syntax: str, line: int, cause: str) -> GraphkinError:
    cause = cause.removesuffix(" at").removesuffix(" starting")
    return GraphkinError(f"{origin}: line {line} is not valid {syntax} ({cause}). Mend it, or export again.")


def _too_deep(origin: str, record: str = "a record") -> GraphkinError:
    return GraphkinError(f"{origin}: {record} nests deeper than the limit of {MAX_DEPTH}. Flatten it.")


def _check_depth(data: bytes, origin: str) -> None:
    lines = pl.Series([data.decode()]).str.split("\n")[0]
    suspects = (lines.str.count_matches(r"[\[{]") > MAX_DEPTH).arg_true()
    brackets = lines[suspects].str.replace_all(r'"(?:[^"\\]|\\.)*"', "").str.extract_all(r"[\[\]{}]")
    step = 2 * pl.element().is_in(["[", "{"]).cast(pl.Int32) - 1
    if len(deep := suspects.filter(brackets.list.eval(step.cum_sum()).list.max() > MAX_DEPTH)):
        raise _too_deep(origin, f"record {deep[0] + 1}")


def _with_text_leaves(dtype: Any) -> Any:
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _with_text_leaves(field.dtype) for field in dtype.fields})
    return pl.List(_with_text_leaves(dtype.inner)) if isinstance(dtype, pl.List) else pl.String
