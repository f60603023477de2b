#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Print the layout file for one of Intel's per-RMID aggregator descriptions."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import sys
import textwrap
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Iterator

# lxml comes without type information.
Element = Any

MAX_XML_BYTES = 32 << 20
# The limits of the module's parser.
MAX_LAYOUT_BYTES = 64 << 10
MAX_ROWS = 4096
MAX_EVENTS = 32
MAX_FRACTION_BITS = 27
MAX_DESCRIPTION = 255
MAX_WORD = 31
MAX_U32 = 2**32 - 1
WORD = r"[a-z][a-z0-9_]{0,30}"

KEYS = ("version", "guid", "kind", "rows", "timestamp_hz")
STATUS_WORDS = ("AGG_DATA_LOSS_COUNT", "AGG_DATA_LOSS_TIMESTAMP", "LAST_UPDATE_TIMESTAMP")
HERTZ = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
# Intel gives plain counts no unit, but the names of their types tell it.
UNIT_BY_TYPE = {"cycles": "cycles", "uop_count": "uops", "inst_count": "instructions",
                "slot_count": "slots", "_time": "ticks"}


class Refused(Exception):
    """The input cannot be used; the message says where and why."""


@dataclass(frozen=True)
class Event:
    name: str
    unit: str
    fraction_bits: int
    description: str = field(compare=False)

    def __str__(self) -> str:
        return f"{self.name} in {self.unit} with {self.fraction_bits} fraction bits"


@dataclass(frozen=True)
class Layout:
    settings: dict[str, str]
    events: list[Event]


def printable(line: str) -> str:
    """File names can hold anything, and are to reach a terminal as text."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def read_file(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise Refused(f"{path}: it is larger than the limit of {limit >> 10} KiB")
    return data


def parse_xml(path: Path) -> Element:
    """Parse this one file: the parser itself opens nothing and expands no entity."""
    try:
        from lxml import etree
    except ImportError as error:
        raise Refused("reading XML needs lxml: install the package python3-lxml") from error
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True,
                             remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(read_file(path, MAX_XML_BYTES), parser,
                                base_url=printable(path.name))
    except etree.XMLSyntaxError as error:
        raise Refused(f"{path}: this is not well-formed XML: {error.msg}") from error


def refuse(element: Element, reason: str) -> Refused:
    return Refused(f"{element.getroottree().docinfo.URL}:{element.sourceline}: {reason}")


def text(element: Element, child: str) -> str:
    return " ".join(element.findtext("{*}" + child, "").split())


def read_types(root: Element, folder: Path) -> dict[str, Element]:
    """The data types, which Intel keeps in a sibling file and includes as an entity."""
    dtd = root.getroottree().docinfo.internalDTD
    entities = dtd.entities() if dtd is not None else []
    if len(entities) > 1:
        raise refuse(root, f"it declares {len(entities)} entities; only one include is followed")
    if entities:
        name = entities[0].system_url or ""
        sibling = folder / name
        home = os.path.dirname(os.path.realpath(sibling))
        if not re.fullmatch(r"[\w .+-]+", name) or home != os.path.realpath(folder):
            raise refuse(root, f"the include {name!r} is not a file in the same folder")
        if not sibling.is_file():
            raise refuse(root, f"it includes {name!r}; put that file in the same folder")
        root = parse_xml(sibling)
    return {node.get("datatypeID"): node for node in root.iter("{*}dataType")}


def read_words(root: Element) -> list[Element]:
    """The region's 64-bit words, in order and with no gaps."""
    words: list[Element] = root.findall("{*}SampleGroup")
    origins = set()
    for index, word in enumerate(words):
        if text(word, "length") != "64" or word.find("{*}sample") is None:
            raise refuse(word, f"word {index} is not a group of samples that is 64 bits long")
        if address := re.fullmatch(r"Groupname (0x[0-9a-fA-F]+)", text(word, "description")):
            origins.add(int(address[1], 16) - 8 * index)
        if word.get("sampleID") != str(index) or len(origins) > 1:
            raise refuse(word, f"word {index} does not directly follow the word before it")
    return words


def name_of(word: Element) -> str:
    return str(word.find("{*}sample").get("name", "")).strip().upper()


def check_fields(word: Element, expected: list[tuple[str, int, int]]) -> None:
    found = sorted(f"{node.get('name', '').strip().upper()} in bits "
                   f"{text(node, 'msb')}..{text(node, 'lsb')}" for node in word.iter("{*}sample"))
    wanted = sorted(f"{name} in bits {msb}..{lsb}" for name, msb, lsb in expected)
    if found != wanted:
        raise refuse(word, f"expected {' and '.join(wanted)}, "
                           f"but found {ascii(' and '.join(found)[:200])}")


def read_unit(data_type: Element) -> tuple[str, int]:
    """The unit of the raw count, and its fraction bits."""
    form, units = text(data_type, "format"), data_type.find("{*}units")
    name = "" if units is None else units.get("name", "").strip().lower().replace(" ", "_")
    if form in ("", "ANY"):
        bits = 0
        # A formula in another file, not the raw count, gives the named unit.
        name = "" if form else name
    elif fixed := re.fullmatch(r"U63\.([0-9]{1,2})\.([0-9]{1,2})", form):
        bits = int(fixed[2])
        if int(fixed[1]) + bits != 63 or bits > MAX_FRACTION_BITS:
            raise refuse(data_type, f"format {form} must have 63 bits, of which at most "
                                    f"{MAX_FRACTION_BITS} are the fraction")
    else:
        raise refuse(data_type, f"format {form!r} is not unsigned fixed point, like U63.45.18")
    if not name:
        ends = data_type.get("datatypeID").endswith
        return next((unit for end, unit in UNIT_BY_TYPE.items() if ends(end)), "count"), bits
    unit = name.removesuffix("s") + "s"
    if not re.fullmatch(WORD, unit):
        raise refuse(data_type, f"unit {name!r} is not a word of up to 31 letters and digits")
    return unit, bits


def describe(sample: Element, name: str) -> str:
    line = unicodedata.normalize("NFKD", text(sample, "description"))
    line = re.sub(r"[^ -~]", "", re.sub(r"\bRMID 0\b", "the RMID", line))
    return textwrap.shorten(line, MAX_DESCRIPTION, placeholder=" ...") or name


def read_event(word: Element, rmid: int, types: dict[str, Element]) -> Event:
    counter, prefix = name_of(word), f"RMID_{rmid}_"
    if not counter.startswith(prefix):
        raise refuse(word, f"expected a counter of RMID {rmid}, but found {counter!r}")
    name = counter.removeprefix(prefix).lower()
    if not re.fullmatch(WORD, name):
        raise refuse(word, f"event {name!r} is not a word of up to 31 letters and digits")
    check_fields(word, [(counter, 62, 0), (counter + "_VALID", 63, 63)])
    sample = word.find("{*}sample")
    type_name = sample.get("datatypeIDREF", "")
    if type_name not in types:
        raise refuse(sample, f"data type {type_name!r} is not defined")
    if text(types[type_name], "dataclass") != "counter":
        raise refuse(sample, f"{counter} is not a counter")
    return Event(name, *read_unit(types[type_name]), "" if rmid else describe(sample, name))


def read_rows(words: list[Element], types: dict[str, Element]) -> tuple[int, list[Event]]:
    """The number of rows, and the events that every one of them has."""
    first = itertools.takewhile(lambda word: name_of(word).startswith("RMID_0_"), words)
    events = [read_event(word, 0, types) for word in first]
    if len(events) > MAX_EVENTS:
        raise refuse(words[0], f"a row has {len(events)} events; the limit is {MAX_EVENTS}")
    if len({event.name for event in events}) < len(events):
        raise refuse(words[0], "two events of a row have the same name")
    for index, word in enumerate(words):
        rmid, position = divmod(index, len(events))
        if rmid == MAX_ROWS:
            raise refuse(word, f"there are more rows than the limit of {MAX_ROWS}")
        if (event := read_event(word, rmid, types)) != events[position]:
            raise refuse(word, f"row {rmid} has {event}, where row 0 has {events[position]}")
    rows, extra = divmod(len(words), len(events))
    if extra:
        raise refuse(words[-1], f"row {rows} has only {extra} of the {len(events)} events")
    return rows, events


def read_clock(status: list[Element]) -> int:
    """Check the status words, and return the rate that their descriptions give."""
    rates = set()
    for word, name in zip(status, STATUS_WORDS):
        check_fields(word, [(name, 63, 0)])
        for number, prefix in re.findall(r"(?<![\w.,])([0-9]{1,10}(?:\.[0-9]{1,9})?) ?([kmg]?)hz",
                                         text(word.find("{*}sample"), "description").lower()):
            if name.endswith("TIMESTAMP"):
                rates.add(int(Decimal(number) * HERTZ[prefix]))
    if len(rates) != 1 or not 1 <= min(rates) <= MAX_U32:
        raise refuse(status[-1], "the timestamps' descriptions must give one rate, such as 25MHz, "
                                 f"from 1 to {MAX_U32} Hz; found {sorted(rates) or 'none'}")
    return rates.pop()


def guid_text(guid: str) -> str | None:
    match = re.fullmatch(r"(?:0x)?([0-9a-f]{1,8})", guid.lower())
    return f"0x{int(match[1], 16):08x}" if match else None


def import_xml(path: Path) -> Layout:
    root = parse_xml(path)
    if (tag := root.tag.rpartition("}")[2]) != "Aggregator":
        raise refuse(root, f"this is <{tag}>, not <Aggregator>: name the *_aggregator.xml file")
    if not (guid := guid_text(text(root, "uniqueid"))):
        raise refuse(root, f"<uniqueid> {text(root, 'uniqueid')!r} is not a 32-bit GUID")
    words = read_words(root)
    if len(words) <= len(STATUS_WORDS):
        raise refuse(root, "there are too few words for one row and the three status words")
    if not name_of(words[0]).startswith("RMID_0_"):
        raise refuse(words[0], "this is not a table with one row for each RMID: it begins with "
                               f"{name_of(words[0])!r}, not with RMID_0_<EVENT>")
    hertz = read_clock(words[-len(STATUS_WORDS):])
    rows, events = read_rows(words[:-len(STATUS_WORDS)], read_types(root, path.parent))
    kind = "energy" if any(event.unit.endswith("joules") for event in events) else "perf"
    return Layout(dict(zip(KEYS, ("1", guid, kind, str(rows), str(hertz)))), events)


class LayoutLine:
    """The words of one line, taken as the module's events/layout.c takes them."""

    def __init__(self, line: bytes) -> None:
        if bad := re.search(rb"[^\t -~]", line):
            raise Refused(f"byte 0x{bad[0].hex()} is not printable ASCII")
        self.words = line.decode().split()

    def word(self, what: str) -> str:
        if not self.words:
            raise Refused(f"{what} is missing")
        if len(self.words[0]) > MAX_WORD:
            raise Refused(f"{what} is longer than {MAX_WORD} characters")
        return self.words.pop(0).lower()

    def matching(self, what: str, pattern: str, expected: str) -> str:
        if not re.fullmatch(pattern, word := self.word(what)):
            raise Refused(f"{what} is '{word}', expected {expected}")
        return word

    def number(self, what: str, low: int, high: int) -> int:
        word = self.word(what)
        if not re.fullmatch(r"\+?[0-9]+", word) or not low <= int(word) <= high:
            raise Refused(f"{what} is '{word}', expected a number from {low} to {high}")
        return int(word)

    def setting(self, key: str) -> str:
        if key == "guid":
            guid = self.matching(key, r"\+?(0x)?0*[0-9a-f]{1,8}", "32 bits in hexadecimal")
            return f"0x{int(guid, 16):08x}"
        if key == "kind":
            return self.matching(key, "energy|perf", "energy or perf")
        value = self.number(key, 1, MAX_ROWS if key == "rows" else MAX_U32)
        if key == "version" and value != 1:
            raise Refused(f"version is {value}, but this module reads only version 1")
        return str(value)

    def event(self) -> Event:
        name, unit = (self.matching(what, WORD, "a letter and then letters, digits or _")
                      for what in ("the event's name", "the unit"))
        bits = self.number("fraction bits", 0, MAX_FRACTION_BITS)
        description = " ".join(self.words)
        if not description:
            raise Refused("the description is missing")
        if len(description) > MAX_DESCRIPTION:
            raise Refused(f"the description is longer than {MAX_DESCRIPTION} characters")
        return Event(name, unit, bits, description)

    def add_to(self, layout: Layout) -> None:
        key = self.word("the key")
        if key not in (*KEYS, "event"):
            raise Refused(f"unknown key '{key}'")
        if key != "version" and not layout.settings:
            raise Refused(f"found '{key}', expected 'version' first")
        if key in layout.settings:
            raise Refused(f"'{key}' appears twice")
        if key != "event":
            layout.settings[key] = self.setting(key)
            if self.words and not self.words[0].startswith("#"):
                raise Refused(f"'{key}' takes one value")
            return
        if len(layout.events) == MAX_EVENTS:
            raise Refused(f"there are more than {MAX_EVENTS} events")
        event = self.event()
        if any(other.name == event.name for other in layout.events):
            raise Refused(f"event '{event.name}' appears twice")
        layout.events.append(event)


def read_layout(path: Path) -> Layout:
    """Take what the module takes, and refuse the rest in the module's words."""
    content = read_file(path, MAX_LAYOUT_BYTES).removeprefix(b"\xef\xbb\xbf")
    layout, number = Layout({}, []), 1
    try:
        if b"\0" in content:
            raise Refused("the file has NUL bytes; save it as ASCII or UTF-8")
        for number, line in enumerate(content.splitlines(), 1):
            if line.lstrip(b" \t")[:1] not in (b"", b"#"):
                LayoutLine(line).add_to(layout)
        missing = [key for key in KEYS if key not in layout.settings]
        if missing or not layout.events:
            raise Refused(f"the file ends with no '{[*missing, 'event'][0]}' line")
    except Refused as reason:
        raise Refused(f"{path}:{number}: {reason}") from None
    return layout


def differences(layout: Layout, xml: Layout) -> Iterator[str]:
    for key in KEYS:
        if layout.settings[key] != xml.settings[key]:
            yield f"{key} is {layout.settings[key]!a}, but the XML has {xml.settings[key]}"
    for index, (ours, theirs) in enumerate(itertools.zip_longest(layout.events, xml.events)):
        if ours != theirs:
            yield f"event {index} is {str(ours or 'missing')!a}, but the XML has {theirs or 'none'}"


def print_layout(layout: Layout) -> None:
    print(f"# Install as /lib/firmware/intel/aet/{layout.settings['guid']}.layout")
    for key, value in layout.settings.items():
        print(f"{key:12} {value}")
    print()
    names = max(len(event.name) for event in layout.events)
    units = max(len(event.unit) for event in layout.events)
    for event in layout.events:
        print(f"event {event.name:{names}} {event.unit:{units}} {event.fraction_bits:2} "
              f"{event.description}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The exit status is 1 if "
                                     "--check finds a difference, and 2 for any other failure.")
    parser.add_argument("xml", metavar="AGGREGATOR.xml", type=Path)
    parser.add_argument("--check", metavar="LAYOUT", type=Path,
                        help="compare this layout file with the XML instead, descriptions aside")
    arguments = parser.parse_args()
    try:
        layout = import_xml(arguments.xml)
        found = []
        if arguments.check:
            found = list(differences(read_layout(arguments.check), layout))
            for line in found or [f"agrees with {arguments.xml}"]:
                print(printable(f"{arguments.check}: {line}"))
        else:
            print_layout(layout)
    except (Refused, OSError) as error:
        print(printable(f"{parser.prog}: {error}"), file=sys.stderr)
        return 2
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
