// Searches the two colours of a row set apart, tallies each by column set, and takes the dot product.
// Its twin is src/engine/cpu/split.rs; src/plan/row_sets explains the method.
//
// A colour fills its odd columns first, and these are chosen beforehand. So a ticket, which names a search, a
// choice and the first few queens, writes to one short row of a table, and neighbouring tickets to the same row.
//
// `columns` holds the odd columns in its low half and the even ones in its high half; those that the choice
// leaves to the other colour start as taken. Its population therefore tells the next row. A colour has at most
// 32 diagonals each way. On the stack, `left` and `right` are rotated to lie over the next row's half of
// `columns`. On the path they never move, and `extra` is that row's packed word and its index.
// `task` is where the search's rows start less the population at the start, the table's row, its width, and
// the flip that turns this colour's even columns into white's.

override EXTRA_ON_STACK: bool = false;
const PATH_BITS = 4u;
const TICKETS_PER_HINT = 32u;

// One colour of some choices of one row set. The two colours' searches are neighbours.
struct Search {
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

// After a search's last row comes one that has only IS_PAST_LAST.
struct Row {
    // In this row's half of `columns`.
    open: u32,
    // The rotations from the row before.
    left_turn: u32,
    right_turn: u32,
    // The open squares in the low half, then 5 bits for the shift of each of a node's words.
    packed: u32,
}

const IS_PAST_LAST = 0x80000000u;

@group(0) @binding(4) var<storage, read_write> tables: array<atomic<u32>>;
// The rank of every even half, then the lists of choices.
@group(0) @binding(5) var<storage, read> lookup: array<u32>;
@group(0) @binding(6) var<storage, read> searches: array<Search>;
@group(0) @binding(7) var<storage, read> rows: array<Row>;
// For each stretch of tickets, the search that holds its first.
@group(0) @binding(8) var<storage, read> hints: array<u32>;

fn rotated(word: u32, turn: u32) -> u32 {
    return (word << (turn & 31u)) | (word >> ((0u - turn) & 31u));
}

fn tally(columns: u32) {
    let rank = lookup[(columns >> 16u) ^ task.w];
    // Column sets of higher rank have the weight 0.
    if rank < task.z {
        atomicAdd(&tables[task.y + rank], 1u);
        leaves += 1u;
    }
}

fn below(parent: Node, queen: u32) -> Node {
    let columns = parent.columns | queen;
    let row = rows[task.x + countOneBits(columns)];
    if row.packed == IS_PAST_LAST {
        tally(columns);
    }
    let left = rotated(parent.left | queen, row.left_turn);
    let right = rotated(parent.right | queen, row.right_turn);
    return Node(columns, left, right, row.open & ~(columns | left | right), parent.extra);
}

fn shifts(packed: u32) -> vec3<u32> {
    return (vec3(packed) >> vec3(16u, 21u, 26u)) & vec3(31u);
}

// On the path a queen is a square of its row's half.
fn across(here: Node, queen: u32, down: bool) -> Node {
    let index = here.extra.y + select(~0u, 1u, down);
    let packed = rows[index].packed;
    let taken = vec3(here.columns, here.left, here.right) ^ (vec3(queen) << shifts(select(packed, here.extra.x, down)));
    if packed == IS_PAST_LAST {
        tally(taken.x);
    }
    let closed = taken >> shifts(packed);
    return Node(taken.x, taken.y, taken.z, packed & 0xffffu & ~(closed.x | closed.y | closed.z), vec2(packed, index));
}

fn begin(ticket: u32) {
    var index = hints[ticket / TICKETS_PER_HINT];
    while ticket >= searches[index].end_ticket {
        index += 1u;
    }
    let search = &searches[index];
    let within = ticket - search.first_ticket;
    let choice = within / search.tickets_per_choice;
    let usable = (lookup[search.first_choice + choice] ^ search.odd_flip) & 0xffffu;
    let closed = usable ^ 0xffffu;
    let first_row = search.first_row;
    task = vec4(first_row - countOneBits(closed), search.table + choice * search.width, search.width, search.even_flip);
    let open = select(rows[first_row].open, rows[first_row].packed & 0xffffu, ON_PATH);
    // A colour may have no row in odd columns.
    node = Node(closed, 0u, 0u, open & ~select(closed, 0u, usable == 0u), vec2(rows[first_row].packed, first_row));
    var digits = within - choice * search.tickets_per_choice;
    for (var placed = search.digits; placed != 0u && node.open != 0u; placed--) {
        var later = usable;
        for (var skip = digits % search.base; skip != 0u; skip--) {
            later &= later - 1u;
        }
        digits /= search.base;
        let queen = lowest(later) & node.open;
        if queen == 0u {
            node.open = 0u;
        } else if ON_PATH {
            node = across(node, queen, true);
        } else {
            node = below(node, queen);
        }
    }
}

fn settle() {}

fn end() {}

// A workgroup takes every `slices`-th choice of a pair of searches, and its lanes share the even halves.
@compute @workgroup_size(64)
fn sum(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let search = searches[2u * group.x];
    let other_table = searches[2u * group.x + 1u].table;
    var dot = vec4(0u);
    var tallied = vec2(0u);
    var entries = 0u;
    for (var choice = group.y; choice < search.choices; choice += dispatch.slices) {
        let doubled = select(0u, search.doubled_evens, choice < search.doubled_choices);
        let mirrored = (lookup[search.first_choice + choice] >> 16u) - 1u;
        for (var rank = local; rank < search.width; rank += 64u) {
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
