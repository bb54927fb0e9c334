"""Recounts every record by the definitions in journal.md: python3 recount.py JOURNAL...

It lists every solution, so it is for boards of up to about 10 rows.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from zlib import crc32

from audit import read

Cell = tuple[int, int]
Placement = tuple[Cell, ...]
Halves = tuple[int, int]
Plan = tuple[list[int], list[int]]
"""Each item's weighted count, and the words of the fingerprint."""


def mask(members: Iterable[int]) -> int:
    return sum(1 << member for member in set(members))


class Board:
    """The header's board, seen from its edge."""

    def __init__(self, header: dict[str, str]) -> None:
        self.n = n = int(header["size"])
        self.rule = header["rule"]
        self.long_diagonals = self.rule != "linkedin"
        self.turns = [int(digit) for digit in header["symmetry"]]
        edge = 2 * ["top", "bottom", "left", "right"].index(header.get("edge", "top"))
        source = {(r, c): self.turned((r, c), edge) for r, c in product(range(n), repeat=2)}
        rows = [] if header["regions"] == "none" else header["regions"].split()
        self.region: dict[Cell, int] = {}
        if len(set(rows)) > 1 and any(len(set(row)) > 1 for row in rows):
            labels = [rows[r][c] for r, c in source.values()]
            self.region = dict(zip(source, map(list(dict.fromkeys(labels)).index, labels), strict=True))
        given, blocked = (
            {cell for cell, (r, c) in source.items() if f"{r + 1},{c + 1}" in header[key].split()}
            for key in ("given", "blocked")
        )
        self.open = self.standing(set(source) - blocked, *given)

    def turned(self, cell: Cell, turn: int) -> Cell:
        r, c = (self.n - 1 - x if turn & bit else x for x, bit in zip(cell, (2, 1), strict=True))
        return (c, r) if turn & 4 else (r, c)

    def attacks(self, one: Cell, other: Cell) -> bool:
        down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
        in_line = down == 0 or across == 0 or (down == across and (self.long_diagonals or down == 1))
        in_line |= self.rule == "toroidal" and down + across == self.n
        in_line |= self.rule == "super" and down * across == 2
        return one != other and (in_line or self.region.get(one, -1) == self.region.get(other, -2))

    def standing(self, cells: set[Cell], *queens: Cell) -> set[Cell]:
        return {cell for cell in cells if not any(self.attacks(cell, queen) for queen in queens)}

    def placements(self, cells: set[Cell], rows: int, above: Placement = ()) -> Iterator[Placement]:
        if len(above) == rows:
            yield above
            return
        for queen in sorted(cell for cell in cells if cell[0] == len(above)):
            below = {cell for cell in cells if cell[0] > queen[0]}
            yield from self.placements(self.standing(below, queen), rows, (*above, queen))

    def used(self, cells: Iterable[Cell]) -> tuple[int, int]:
        """The regions and the columns of the cells."""
        listed = list(cells)
        return mask(self.region[cell] for cell in listed if self.region), mask(c for _, c in listed)

    def overdue(self, prefix: Placement, row: int) -> list[int]:
        """How many regions, and how many columns, are unused and have no open cell from the row on."""
        cells = [*prefix, *(cell for cell in self.open if cell[0] >= row)]
        regions, columns = self.used(cells)
        return [self.n - regions.bit_count() if self.region else 0, self.n - columns.bit_count()]

    def words(self, prefix: Placement, case: int, weight: int) -> list[int]:
        regions, columns = self.used(prefix)
        reach = [(c, len(prefix) - r) for r, c in prefix if self.long_diagonals or r == len(prefix) - 1]
        wraps = self.rule == "toroidal"
        rightwards = mask((c + down) % self.n for c, down in reach if wraps or c + down < self.n)
        leftwards = mask((c - down) % self.n for c, down in reach if wraps or c >= down)
        limbs = [weight >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96)]
        return [columns, rightwards, leftwards, regions, case, *limbs]


def cases(board: Board) -> Iterator[tuple[set[Cell], int]]:
    n, last, cells = board.n, board.n - 1, board.open
    if board.turns == [0]:
        yield cells, 1
    elif board.turns == [0, 1]:
        yield {(r, c) for r, c in cells if r > 0 or 2 * c < last}, 2
        yield {(r, c) for r, c in cells if r > 0 or 2 * c == last}, 1
    elif board.rule == "toroidal" and len(cells) == n * n and not board.region:
        cells = board.standing(cells, (0, 0))
        yield {(r, c) for r, c in cells if r != 1 or 2 * c < n}, 2 * n
        yield {(r, c) for r, c in cells if r != 1 or 2 * c == n}, n
    else:
        for k in range(1, (n + 1) // 2):
            far, base = last - k, board.standing(cells, (0, k))
            if k == far:
                yield {(r, c) for r, c in base if r != 1 or c < k}, 8
                continue
            base -= {cell for m in range(k + 1, far) for cell in ((m, 0), (m, last), (last, m))}
            right, bottom, left = (k, last), (last, far), (far, 0)
            yield base - {right, bottom, left}, 8
            yield board.standing(base, right) - {left}, 8
            yield board.standing(base, bottom) - {right, left}, 4
            yield board.standing(base, right, bottom, left), 2


def described(items: list[list[int]]) -> list[int]:
    return [len(items), *(word for words in items[:: len(items) // 4096 + 1] for word in words)]


def plain_prefixes(board: Board, dealt: int) -> Plan:
    counts, items = [], []
    for case, (cells, weight) in enumerate(cases(board)):
        completions = Counter(solution[:dealt] for solution in board.placements(cells, board.n))
        for prefix in board.placements(cells, dealt):
            if all(board.overdue(prefix[:row], row)[0] == 0 for row in range(dealt)):
                counts.append(weight * completions[prefix])
                items.append(board.words(prefix, case, weight))
    return counts, described(items)


def is_viable(board: Board, prefix: Placement) -> bool:
    placed, (regions, columns) = len(prefix), board.used(prefix)
    later = [cell for cell in board.open if cell[0] >= placed and board.region]
    wanted = {board.region[cell] for cell in later if not regions >> board.region[cell] & 1}
    reachable = {board.region[cell] for cell in later if not columns >> cell[1] & 1}
    in_time = all(max(board.overdue(prefix, row)) <= row - placed for row in range(placed, board.n))
    return in_time and wanted <= reachable


def merged_prefixes(board: Board, dealt: int) -> Plan:
    completions = Counter(solution[:dealt] for solution in board.placements(board.open, board.n))
    merged: dict[tuple[int, ...], tuple[Placement, int]] = {}
    for prefix in board.placements(board.open, dealt):
        weight = 1
        if prefix and board.turns == [0, 1]:
            weight = 1 + compare(board.n - 1, 2 * prefix[0][1])
        if weight and all(is_viable(board, prefix[: row + 1]) for row in range(dealt)):
            key = (*board.used(prefix), *(c for _, c in prefix[-1:]))
            merged[key] = prefix, weight + merged.get(key, ((), 0))[1]
    items = [merged[key] for key in sorted(merged)]
    counts = [weight * completions[prefix] for prefix, weight in items]
    return counts, described([board.words(prefix, 0, weight) for prefix, weight in items])


def compare(one: float, other: float) -> int:
    return (one > other) - (one < other)


class Split:
    def __init__(self, board: Board, header: dict[str, str]) -> None:
        self.board, self.half, self.is_odd = board, board.n // 2, board.n % 2
        self.is_revised = header["revision"] == "2"
        self.span, outer = int(header.get("span", 1 << 16)), int(header.get("outer", 0))
        self.central = self.halves(list(range(outer, board.n - outer)))
        self.folds_mirror = self.is_odd and 1 in board.turns

    def reverse(self, half: int) -> int:
        return mask(self.half - 1 - j for j in range(self.half) if half >> j & 1)

    def upright(self, odd: int) -> int:
        image = self.reverse(odd) if self.is_odd else odd ^ mask(range(self.half))
        return min(odd, image, key=lambda half: (half.bit_count(), half & self.central[0]))

    def odd_key(self, odd: int) -> int:
        return self.upright(odd) & self.central[0]

    def even_key(self, even: int) -> int:
        return 0xFFFFFFFF if self.is_odd else self.odd_key(self.reverse(even))

    def key(self, lines: Halves) -> int:
        return min(self.odd_key(lines[0]), self.even_key(lines[1]))

    def halves(self, lines: list[int]) -> Halves:
        return mask(x // 2 for x in lines if x % 2), mask(x // 2 for x in lines if not x % 2)

    def block(self, rows: Halves) -> tuple[int, ...]:
        """What the row sets of a block have in common, in the order in which blocks are compared."""
        odd, even = rows
        return self.odd_key(odd), odd.bit_count(), odd & self.central[0], even & self.central[1]

    def image(self, rows: Halves, turn: int) -> Halves:
        n, swaps_colours = self.board.n, not self.is_odd and turn in (1, 2)
        white = [r for r in range(n) if rows[1 - r % 2] >> r // 2 & 1 != swaps_colours]
        return self.halves([n - 1 - r if turn & 2 else r for r in white])

    def weight(self, rows: Halves) -> int:
        images = {self.block(self.image(rows, turn)) for turn in self.board.turns if turn < 4}
        return len(images) if self.block(rows) == min(images) else 0

    def mirror_factor(self, odd: int) -> int:
        return 1 + compare(self.reverse(odd), odd) if self.folds_mirror else 1

    def choices(self, size: int) -> list[int]:
        sized = [odd for odd in range(1 << self.half) if odd.bit_count() == size and self.mirror_factor(odd)]
        return sorted(sized, key=lambda odd: -self.odd_key(odd))

    def evens(self, size: int) -> list[int]:
        sized = [
            even for even in range(1 << self.half + self.is_odd) if even.bit_count() == size + self.is_odd
        ]
        return sorted(sized, key=lambda even: -self.even_key(even))

    def terms(self) -> Counter[tuple[tuple[int, ...], int]]:
        """The weighted solutions of each block and range of choices."""
        terms: Counter[tuple[tuple[int, ...], int]] = Counter()
        for solution in self.board.placements(self.board.open, self.board.n):
            white = [(r, c) for r, c in solution if (r + c) % 2 == 0]
            rows, columns = self.halves([r for r, _ in white]), self.halves([c for _, c in white])
            factor = self.mirror_factor(columns[0]) * self.weight(rows)
            if 4 in self.board.turns:
                factor *= 1 + compare(self.key(columns), self.key(rows))
            if factor:
                place = self.choices(columns[0].bit_count()).index(columns[0])
                terms[self.block(rows), place // self.span] += factor
        return terms

    def runs(self) -> Iterator[tuple[list[Halves], int]]:
        """For each odd half not skipped: the least row sets of its blocks, and their ranges of choices."""
        turns = self.board.turns
        for size in range(self.half + 1):
            odds = [odd for odd in range(1 << self.half) if odd.bit_count() == size]
            for odd in least_of_each(odds, self.central[0]):
                if (3 if self.is_odd else 1) in turns and self.upright(odd) != odd:
                    continue
                key = self.odd_key(odd)
                evens = least_of_each(self.evens(size), self.central[1])
                blocks = [(odd, even) for even in evens if 3 not in turns or self.even_key(even) >= key]
                is_bounded = 4 in turns and (3 in turns or self.is_odd)
                choices = sum(not is_bounded or self.odd_key(choice) >= key for choice in self.choices(size))
                if blocks:
                    yield blocks, -(-choices // self.span)

    def column_words(self, rows: Halves) -> list[int]:
        """How many choices count at all and how many twice, and then the same for the even halves."""
        size, words = rows[0].bit_count(), []
        for keys in ([*map(self.odd_key, self.choices(size))], [*map(self.even_key, self.evens(size))]):
            counted = [sum(key >= self.key(rows) + above for key in keys) for above in (0, 1)]
            words += counted if 4 in self.board.turns else [len(keys), 0]
        return words

    def plan(self) -> Plan:
        terms, runs, sizes = self.terms(), list(self.runs()), range(self.half + 1)
        counts = [
            terms[self.block(rows), part] for run, parts in runs for rows in run for part in range(parts)
        ]
        words, middles = [len(counts)], [run[len(run) // 2] for run, _ in runs]
        for rows, (run, _) in zip(middles, runs, strict=True):
            words += [*rows, self.weight(rows), len(run)]
        if self.is_revised:
            for rows, (_, parts) in zip(middles, runs, strict=True):
                words += [parts, *self.column_words(rows)]
            for choice in (choice for size in sizes for choice in self.choices(size)):
                words += [choice, self.mirror_factor(choice), self.odd_key(choice)]
            words += [
                word for size in sizes for even in self.evens(size) for word in (even, self.even_key(even))
            ]
        return counts, words


def least_of_each(halves: list[int], central: int) -> list[int]:
    """Those that are less than all others with the same central lines."""
    return [half for half in halves if half == min(it for it in halves if it & central == half & central)]


def check(path: str) -> int:
    header, records = read(path)
    board = Board(header)
    if header["method"] == "split":
        counts, words = Split(board, header).plan()
    else:
        prefixes = plain_prefixes if board.long_diagonals else merged_prefixes
        counts, words = prefixes(board, int(header["dealt"]))
    if crc32(b"".join(word.to_bytes(4, "little") for word in words)) != int(header["fingerprint"], 16):
        sys.exit(f"{path}: wrong fingerprint")
    for unit, subtotal in records:
        if subtotal != (right := sum(counts[unit - 1 :: int(header["units"])])):
            sys.exit(f"{path}: unit {unit} is {right}, not {subtotal}")
    return len(records)


if __name__ == "__main__":
    print(sum(map(check, sys.argv[1:])), "records are right")
