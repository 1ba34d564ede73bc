"""Small inputs written inline, and alignments as plain sets."""

import re

import polars as pl
from hypothesis import HealthCheck, settings

import graphkin
from tests.formats.graphs.reading import HEADER


def examples(count):
    """Settings for a property-based test that tries the same examples on every run."""
    return settings(
        max_examples=count, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )


def turtle(folder, side, text):
    """Writes SIDE.ttl, whose own terms lie in a namespace of their own."""
    path = folder / f"{side}.ttl"
    path.write_text(f"{HEADER}@prefix : <http://{side}.example/> .\n{text}", encoding="utf-8")
    return path


def classes(*labels, language=""):
    """Turtle for a class with each label, under ids that say nothing."""
    tag = f"@{language}" if language else ""
    return "".join(f':c{n} a owl:Class ; rdfs:label "{label}"{tag} .\n' for n, label in enumerate(labels))


def term(name, label, more=""):
    """Turtle for one class, with any further predicates and objects."""
    return f':{name} a owl:Class ; rdfs:label "{label}" ; {more} .\n'


def table(text):
    """From lines of cells between bars, the first being the header."""
    header, *rows = ([cell.strip() or None for cell in line.split("|")] for line in text.strip().split("\n"))
    return pl.DataFrame(rows, dict.fromkeys(header, pl.String), orient="row")


def match(folder, source, target, **options):
    """`graphkin.match`, where a string is Turtle."""
    source, target = (
        turtle(folder, side, given) if isinstance(given, str) else given
        for side, given in (("s", source), ("t", target))
    )
    return graphkin.match(source, target, **options)


def known(*lines):
    """From lines such as "c0 = c1" and "c0 != c2", about the terms of two Turtle inputs."""
    sources, relations, targets = zip(*map(str.split, lines), strict=True)
    sources, targets = [f"http://s.example/{s}" for s in sources], [f"http://t.example/{t}" for t in targets]
    return graphkin.Alignment.of({"source": sources, "relation": relations, "target": targets})


def ids(alignment):
    """The pairs of ids, cut down to their ends."""
    rows = alignment.frame.select("source", "target").rows()
    return {tuple(re.sub(r"^\w+:.*[/#]", "", each) for each in row) for row in rows}


def paired(text):
    """Pairs written as "a=x b=y", in the form that `ids` gives."""
    return {tuple(pair.split("=")) for pair in text.split()}


def labels(alignment):
    return set(alignment.frame.select("source_label", "target_label").rows())


def summary(alignment):
    return "\n".join(alignment.notes)
