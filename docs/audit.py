"""Checks the journals of one count and prints their total: python3 audit.py JOURNAL..."""

import sys
from pathlib import Path
from zlib import crc32

# The lines in which the journals of one count may differ.
OWN_LINES = {"shard": "", "purpose": "", "seed": ""}


def read(path: str) -> tuple[dict[str, str], list[tuple[int, int]]]:
    """The header's fields, and the unit and subtotal of each record and recount."""
    lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    text = "\n".join(line.rstrip() for line in lines)
    head, _, rest = text.partition("checksum ")
    seed = crc32(head.encode())
    header = dict(line.split(" ", 1) for line in head.splitlines() if " " in line)
    if header.pop("queens", "") not in ("journal 1", "journal 2") or not rest.startswith(f"{seed:08x}\n"):
        sys.exit(f"{path}: no header of format 1 or 2 with a good checksum")
    records, recorded = [], set()
    lines = [line for line in rest.rstrip("\0").split("\n")[1:] if line]
    for number, line in enumerate(lines, 1):
        body, _, stated = line.rpartition(" ")
        if stated != f"{crc32(body.encode(), seed):08x}":
            if number == len(lines):
                break  # The last line is torn.
            sys.exit(f"{path}: wrong checksum: {line}")
        words = body.removeprefix("recount ").split()
        if words[0] != "device" and (body[0].isdigit() or words[0] in recorded):
            recorded.add(words[0])
            records.append((int(words[0]), int(words[1])))
    return {"revision": "1"} | header, records


def total(paths: list[str]) -> int:
    first, _ = read(paths[0])
    subtotals: dict[int, int] = {}
    for path in paths:
        header, records = read(path)
        if header | OWN_LINES != first | OWN_LINES:
            sys.exit(f"{path}: the journal of another count")
        for unit, subtotal in records:
            if subtotals.setdefault(unit, subtotal) != subtotal:
                sys.exit(f"{path}: the records of unit {unit} disagree")
    units = range(1, int(first["units"]) + 1)
    if missing := sum(unit not in subtotals for unit in units):
        sys.exit(f"{missing} of {len(units)} units are missing")
    return sum(subtotals[unit] for unit in units)


if __name__ == "__main__":
    print(total(sys.argv[1:]) if sys.argv[1:] else __doc__)
