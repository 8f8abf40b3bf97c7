"""Reads kerf's documents, and follows their citations into the input files."""

import csv
import json
from functools import cache
from pathlib import Path


def checks(document):
    """The severity of each check that tripped, by id."""
    return {check["id"]: check["severity"] for check in document["checks"]}


def message(document, check_id):
    return next(check["message"] for check in document["checks"] if check["id"] == check_id)


def advice(report):
    """The recommendations by rule, in the order of their rank."""
    return {entry["rule"]: entry for entry in report["recommendations"]}


def rule(report, name):
    return next(entry for entry in report["rules"] if entry["rule"] == name)


def causes(document, figure="cycles"):
    """The causes that have any."""
    return {name: time[figure] for name, time in document["causes"].items() if time[figure]}


def walk(value, pointer=""):
    """Each value in a document, with its JSON pointer."""
    yield pointer, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(inner, f"{pointer}/{key}")


def at_pointer(value, pointer):
    for key in pointer.split("/")[1:]:
        value = value[int(key) if isinstance(value, list) else key]
    return value


@cache
def load_json(file):
    return json.loads(Path(file).read_text())


@cache
def records_by_line(file):
    with Path(file).open(newline="") as stream:
        reader, records = csv.DictReader(stream), {}
        for record in reader:
            records[reader.line_num] = record
    return records


def resolve(cite):
    """What a citation points at. Raises if there is no such place."""
    if "row" in cite:
        return records_by_line(cite["file"])[cite["row"]]
    return at_pointer(load_json(cite["file"]), cite["pointer"])
