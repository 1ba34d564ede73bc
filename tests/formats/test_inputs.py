"""Files whose suffix does not say whether they are tables or graphs, and pipes."""

import gzip
import io
import json
import os
import subprocess
import sys
from threading import Thread

import polars as pl
import pytest

from graphkin.errors import GraphkinError
from graphkin.formats import read

NAMES = ["Smith, John", 'Saw "Rex"', "Café"]
RECORDS = [{"id": number, "name": name} for number, name in enumerate(NAMES)]
TSV = "id\tname\r\n" + '0\t"Smith, John"\r\n1\t"Saw ""Rex"""\r\n2\tCafé\r\n'
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
TURTLE = "".join(
    f"<urn:x:{number}> <{LABEL}> {json.dumps(name, ensure_ascii=False)} .\n"
    for number, name in enumerate(NAMES)
)
OBO = "ontology: x\n\n" + "".join(
    f"[Term]\nid: X:{number}\nname: {name}\n" for number, name in enumerate(NAMES)
)
TEXTS = {
    "list.txt": "\n".join(NAMES),
    "headed.txt": 'Name\r\n"Smith, John"\r\n"Saw ""Rex"""\r\n\r\n Café \r\n',
    "excel.txt": TSV,
    "semicolons.txt": TSV.replace("\t", ";"),
    "table.csv": TSV.replace("\t", ","),
    "array.json": json.dumps(RECORDS, indent=1),
    "reply.json": json.dumps({"count": 3, "results": RECORDS}),
    "strings.json": json.dumps(NAMES),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "linked.json": json.dumps([{"@id": f"urn:x:{at}", LABEL: name} for at, name in enumerate(NAMES)]),
    "turtle.txt": "# Shop\n" + TURTLE,
    "turtle.ttl": TURTLE,
    "terms.txt": OBO,
    "terms.obo": OBO,
}


def labels(graph):
    named = graph.labels.filter(graph.entities["matchable"] & (graph.entities["kind"] != "property"))
    return sorted(named)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", TEXTS)
def test_every_ordinary_file_gives_the_same_names(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(("\ufeff" + TEXTS[name]).encode(encoding))
    # The mark wins over the encoding that was given for the other input.
    assert labels(read(tmp_path / name, encoding="cp1252")) == sorted(NAMES)


@pytest.mark.parametrize(
    "lines",
    [
        ["Customer", "Order"],
        ["base metal", "prefix tree"],
        ["(S)-ibuprofen", "[18F]FDG", "#1 pencil"],
        ["Alien: Covenant", "Mission: Impossible"],
        ["1,2-dichloroethane", "1,3-butadiene"],
        ['"Weird Al" Yankovic', "Smith,John", "Doe,Jane"],
    ],
)
def test_each_line_of_a_list_is_a_name(tmp_path, lines):
    (tmp_path / "list.txt").write_text("\n".join(lines))
    assert labels(read(tmp_path / "list.txt")) == sorted(lines)


def test_broken_turtle_in_a_text_file_is_no_list(tmp_path):
    (tmp_path / "graph.txt").write_text(TURTLE[:-12])
    with pytest.raises(GraphkinError, match=r"graph\.txt: .*line 3"):
        read(tmp_path / "graph.txt")


def parquet():
    buffer = io.BytesIO()
    pl.DataFrame(RECORDS).write_parquet(buffer)
    return buffer.getvalue()


PIPED = {name: text.encode() for name, text in TEXTS.items()}
PIPED |= {"gzip": gzip.compress(TSV.encode()), "parquet": parquet()}


@pytest.mark.parametrize("name", PIPED)
def test_a_pipe_is_read_like_a_file(tmp_path, name):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    Thread(target=pipe.write_bytes, args=[PIPED[name]], daemon=True).start()
    assert labels(read(pipe)) == sorted(NAMES)


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_command_reads_standard_input(tmp_path, name):
    (tmp_path / "list.txt").write_text("Café\nAnvil\n")
    command = [sys.executable, "-m", "graphkin", "match", name, tmp_path / "list.txt", "--model", "none"]
    done = subprocess.run(command, input=TSV, capture_output=True, text=True)
    assert [line.split("\t")[:2] for line in done.stdout.splitlines()[1:]] == [["2", "Café"]], done.stderr
