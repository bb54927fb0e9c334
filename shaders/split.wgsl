// Searches the two colours of a row set apart, tallies each by column set, and takes the dot product.
// Its twin is src/engine/cpu/split.rs; src/plan/row_sets explains the method. Plainly:
//
//     for each choice of white's odd columns:
//         for each colour:
//             for each placement of a queen in each of its rows that takes just its odd columns:
//                 table[colour][the even columns that this leaves to white] += 1
//         for each set of even columns:
//             total += weight * table[white][set] * table[black][set]
//
// `search` fills the tables and `sum` multiplies them. A colour fills its odd columns first. So a ticket, which names
// a colour, a choice and the first few queens, writes to one short row of a table, and neighbouring tickets to the
// same row.
//
// Lanes step back along their path, which beats a stack even on hardware. They never enter the last row: its open
// squares wait, and one is tallied at each turn while the search goes on.

const PATH_BITS = 4u;
const TICKETS_PER_HINT = 32u;
// The most queens that a ticket places.
override DIGITS: u32 = 4u;
// A software adapter reaches storage one lane at a time, with a branch for each. So there a tally costs more than
// a step, however few lanes have one to make.
override SLOW_STORAGE: bool = false;
// Whether `first_ranks` serves in place of `lookup`.
override FEW_RANKS: bool = false;
override SUM_WORKGROUP: u32 = 64u;

const FIRST_RANKS = 2048u;
const NOWHERE = 0xffffffffu;

const NODE_SLOT = 2u;
const ROWS_SLOT = 3u;
const TICKET_SLOT = 4u;

// One colour of some choices of one row set. The two colours' searches are neighbours.
struct ColourSearch {
    first_ticket: u32,
    end_ticket: u32,
    // A ticket's digits, in this base, pick the first queens from the choice's columns.
    base: u32,
    digits: u32,
    tickets_per_choice: u32,
    first_row: u32,
    // Where the choices start in `lookup`. Each is its columns, with its weight in the high half.
    first_choice: u32,
    choices: u32,
    odd_flip: u32,
    even_flip: u32,
    table: u32,
    width: u32,
    doubled_choices: u32,
    doubled_evens: u32,
    weight: u32,
    total: u32,
}

// A spare row comes before each search's first, for a lane to read when it has nowhere to step back to.
// A row is one word: its open squares, then these flags, then two shifts of 5 bits.
const SQUARES = 0xffff0000u;
const IN_EVEN_COLUMNS = 0x8000u;
const IS_LAST = 0x4000u;

// A row's squares are the high 16 bits of a word.
struct Taken {
    // At first those that the choice leaves to the other colour, so all are set once the odd columns are filled.
    // From then on a clear bit is a taken even column.
    columns: u32,
    // These never move: a colour has at most 32 diagonals each way, and a row's shifts lay them over its squares.
    left: u32,
    right: u32,
}

struct Lane {
    taken: Taken,
    // The next row, its index in `rows`, and its open squares that are still to try.
    row: u32,
    row_index: u32,
    untried: u32,
    // The last row's open squares that are still to tally, and the columns taken above them.
    waiting: u32,
    waiting_columns: u32,
    // The index of the first row after the ticket's own queens.
    root: u32,
    // The ticket's row of the tables, and that row's width.
    table_row: u32,
    width: u32,
    // Turns a placement's columns into white's even half.
    flip: u32,
}

@group(0) @binding(4) var<storage, read_write> tables: array<atomic<u32>>;
// The rank of every even half, then the lists of choices.
@group(0) @binding(5) var<storage, read> lookup: array<u32>;
@group(0) @binding(6) var<storage, read> searches: array<ColourSearch>;
@group(0) @binding(7) var<storage, read> rows: array<u32>;
// For each stretch of tickets, the search that holds its first.
@group(0) @binding(8) var<storage, read> hints: array<u32>;
// The start of `lookup` again. Lavapipe reads a uniform for all lanes at once.
@group(0) @binding(9) var<uniform> first_ranks: array<vec4<u32>, FIRST_RANKS / 4u>;

var<private> lane: Lane;
// With SLOW_STORAGE, the counter that `settle` is to raise. By then the lookup is over, and no branch waits for it.
var<private> due: u32 = NOWHERE;

fn shifts(row: u32) -> vec2<u32> {
    return vec2(row, row >> 5u) & vec2(31u);
}

// Places a queen in `row`, or takes it away again.
fn toggled(taken: Taken, queen: u32, row: u32) -> Taken {
    let diagonals = vec2(queen) >> shifts(row);
    return Taken(taken.columns ^ queen, taken.left ^ diagonals.x, taken.right ^ diagonals.y);
}

fn open_squares(taken: Taken, row: u32) -> u32 {
    let inversion = bitcast<u32>(bitcast<i32>(row << 16u) >> 31u);
    let diagonals = vec2(taken.left, taken.right) << shifts(row);
    return row & ~(taken.columns ^ inversion) & ~(diagonals.x | diagonals.y) & SQUARES;
}

fn row_word(index: u32) -> u32 {
    return rows[index];
}

fn row_at(index: u32) -> u32 {
    if HELD_ROWS != 0u {
        return held_row(index - lane.root);
    }
    // In bounds: no lane steps down from the last row, and a spare row comes before the first.
    return row_word(index);
}

fn begin(ticket: u32, local: u32) {
    // In bounds: every ticket below `batch.tickets` has a hint, and lies in the hinted search or a later one.
    var index = hints[ticket / TICKETS_PER_HINT];
    while ticket >= searches[index].end_ticket {
        index += 1u;
    }
    let search = &searches[index];
    let within = ticket - search.first_ticket;
    let choice = within / search.tickets_per_choice;
    // In bounds: a search has `tickets_per_choice` tickets, at least 1, for each of its choices.
    let usable = (lookup[search.first_choice + choice] ^ search.odd_flip) << 16u;
    var taken = Taken(~usable, 0u, 0u);
    var open = open_squares(taken, rows[search.first_row]);
    var digits = within - choice * search.tickets_per_choice;
    // In bounds: a search has more rows than digits.
    let root = search.first_row + min(search.digits, DIGITS);
    for (var row = search.first_row; row < root; row++) {
        var later = usable;
        for (var skip = digits % search.base; skip != 0u; skip--) {
            later &= later - 1u;
        }
        digits /= search.base;
        let queen = lowest(later) & open;
        taken = toggled(taken, queen, rows[row]);
        open = select(open_squares(taken, rows[row + 1u]), 0u, queen == 0u);
    }
    let is_last = (rows[root] & IS_LAST) != 0u;
    lane.taken = taken;
    lane.row = rows[root];
    lane.row_index = root;
    lane.untried = select(open, 0u, is_last);
    lane.waiting = select(0u, open, is_last);
    lane.waiting_columns = taken.columns;
    lane.root = root;
    lane.table_row = search.table + choice * search.width;
    lane.width = search.width;
    lane.flip = search.even_flip ^ 0xffffu;
    hold_rows(root, arrayLength(&rows) - 1u);
}

fn is_busy() -> bool {
    return (lane.untried | lane.waiting | (lane.row_index ^ lane.root)) != 0u;
}

fn rank_of(evens: u32) -> u32 {
    if FEW_RANKS {
        return first_ranks[evens % FIRST_RANKS / 4u][evens % 4u];
    }
    // In bounds: this is a set of the board's even columns, and each has a rank.
    return lookup[evens];
}

fn tally_one() {
    let queen = lowest(lane.waiting);
    lane.waiting ^= queen;
    let rank = rank_of(((lane.waiting_columns ^ queen) >> 16u) ^ lane.flip);
    // Column sets of higher rank have the weight 0, and no place in the table.
    if rank < lane.width {
        if SLOW_STORAGE {
            due = lane.table_row + rank;
        } else {
            atomicAdd(&tables[lane.table_row + rank], 1u);
        }
        leaves += 1u;
    }
    placements += 1u;
}

fn settle() {
    if SLOW_STORAGE && due != NOWHERE {
        if DIGITS == 0u {
            // A ticket that places no queens has its row of the table to itself.
            atomicStore(&tables[due], atomicLoad(&tables[due]) + 1u);
        } else {
            atomicAdd(&tables[due], 1u);
        }
    }
    due = NOWHERE;
}

fn advance() {
    settle();
    if lane.waiting != 0u {
        tally_one();
    }
    take_step();
    if SLOW_STORAGE {
        take_step();
    }
}

// Steps down to the next untried square, or back if there is none. Both are computed, so lanes never part ways.
// A lane that has finished its search stays where it is.
fn take_step() {
    let down = lane.untried != 0u;
    let queen = select(0x10000u << (path.x & 15u), lowest(lane.untried), down);
    let index = lane.row_index + select(~0u, 1u, down);
    let row = row_at(index);
    let taken = toggled(lane.taken, queen, select(row, lane.row, down));
    let open = open_squares(taken, row) & left_to_try(queen, down);
    let is_last = (row & IS_LAST) != 0u;
    // A dead end is never entered, which saves the step back. Nor is the last row, whose squares go to wait as
    // soon as no others do.
    let moves = select(lane.row_index != lane.root, (open != 0u) & !is_last, down);
    let finishes = down & is_last & (lane.waiting == 0u);
    let is_tried = finishes | (down & (open == 0u));
    lane.taken.columns = select(lane.taken.columns, taken.columns, moves);
    lane.taken.left = select(lane.taken.left, taken.left, moves);
    lane.taken.right = select(lane.taken.right, taken.right, moves);
    lane.row = select(lane.row, row, moves);
    lane.row_index = select(lane.row_index, index, moves);
    lane.untried = select(select(lane.untried, lane.untried ^ queen, is_tried), open, moves);
    lane.waiting = select(lane.waiting, open, finishes);
    lane.waiting_columns = select(lane.waiting_columns, taken.columns, finishes);
    path = select(path, path_after(down, index_of(queen) & 15u), moves);
    nodes += u32(down & (moves | is_tried));
}

fn save_state(id: u32, local: u32) {
    saved[saved_at(NODE_SLOT, id)] = vec4(lane.taken.columns, lane.taken.left, lane.taken.right, lane.untried);
    saved[saved_at(ROWS_SLOT, id)] = vec4(lane.row, lane.row_index, lane.waiting, lane.waiting_columns);
    saved[saved_at(TICKET_SLOT, id)] = vec4(lane.root, lane.table_row, lane.width, lane.flip);
}

fn restore_state(id: u32, local: u32) {
    let node = saved[saved_at(NODE_SLOT, id)];
    let place = saved[saved_at(ROWS_SLOT, id)];
    let ticket = saved[saved_at(TICKET_SLOT, id)];
    lane.taken = Taken(node.x, node.y, node.z);
    lane.untried = node.w;
    lane.row = place.x;
    lane.row_index = place.y;
    lane.waiting = place.z;
    lane.waiting_columns = place.w;
    lane.root = ticket.x;
    lane.table_row = ticket.y;
    lane.width = ticket.z;
    lane.flip = ticket.w;
    hold_rows(lane.root, arrayLength(&rows) - 1u);
}

fn end() {}

// A workgroup takes every `slices`-th choice of a pair of searches, and its lanes share the even halves.
@compute @workgroup_size(SUM_WORKGROUP)
fn sum(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    // In bounds: the host sends a workgroup for each pair, and each search has a table of `choices` × `width`.
    let search = searches[2u * group.x];
    let other_table = searches[2u * group.x + 1u].table;
    var dot = vec4(0u);
    var tallied = vec2(0u);
    var entries = 0u;
    for (var choice = group.y; choice < search.choices; choice += batch.slices) {
        let doubled = select(0u, search.doubled_evens, choice < search.doubled_choices);
        let mirrored = (lookup[search.first_choice + choice] >> 16u) - 1u;
        for (var rank = local; rank < search.width; rank += SUM_WORKGROUP) {
            let place = choice * search.width + rank;
            let one = atomicLoad(&tables[search.table + place]);
            let other = atomicLoad(&tables[other_table + place]);
            let product = multiply_wide(one, other);
            let doublings = mirrored + u32(rank < doubled);
            let carried = (product >> vec2(1u)) >> vec2(31u - doublings);
            dot = add_limbs(dot, vec4(product << vec2(doublings), 0u, 0u) | vec4(0u, carried, 0u));
            tallied = add_wide(add_wide(tallied, vec2(one, 0u)), vec2(other, 0u));
            entries += 1u;
        }
    }
    if entries != 0u {
        add_to_total(search.total, multiply_limbs(dot, search.weight), tallied, entries);
    }
}
