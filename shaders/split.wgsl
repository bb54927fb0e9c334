// Searches the two colours of a row set apart, tallies each by column set, and takes the dot product.
// Its twin is src/engine/cpu/split.rs; src/plan/row_sets explains the method.
//
// A colour fills its odd columns first, and these are chosen beforehand. So a ticket, which names a search, a
// choice and the first few queens, writes to one short row of a table, and neighbouring tickets to the same row.
//
// A row's squares are the high 16 bits of a word. A node's diagonals never move: a colour has at most 32 each way,
// and a row's shifts lay them over its squares. Its columns start with those that the choice leaves to the other
// colour, so all are set once the odd columns are filled; from then on a clear bit is a taken even column.
//
// Lanes walk on their path, which beats a stack even on hardware, and never enter the last row: its open squares
// wait in `extra.z`, with the columns above them in `extra.w`, and one is tallied at each step.
// `extra.xy` are the next row and its index. `task` is the first row's index, the table's row, its width, and the
// flip that turns a node's columns into white's even half.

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

// A spare row comes before each search's first, for a lane to read when it has nowhere to step back to.
// A row is one word: its open squares, then these flags, then two shifts of 5 bits.
const SQUARES = 0xffff0000u;
const IN_EVEN_COLUMNS = 0x8000u;
const IS_LAST = 0x4000u;

@group(0) @binding(4) var<storage, read_write> tables: array<atomic<u32>>;
// The rank of every even half, then the lists of choices.
@group(0) @binding(5) var<storage, read> lookup: array<u32>;
@group(0) @binding(6) var<storage, read> searches: array<Search>;
@group(0) @binding(7) var<storage, read> rows: array<u32>;
// For each stretch of tickets, the search that holds its first.
@group(0) @binding(8) var<storage, read> hints: array<u32>;

fn shifts(row: u32) -> vec2<u32> {
    return vec2(row, row >> 5u) & vec2(31u);
}

// Places a queen in `row`, or takes it away again.
fn toggled(taken: vec3<u32>, queen: u32, row: u32) -> vec3<u32> {
    return taken ^ vec3(queen, vec2(queen) >> shifts(row));
}

fn open_squares(taken: vec3<u32>, row: u32) -> u32 {
    let inversion = bitcast<u32>(bitcast<i32>(row << 16u) >> 31u);
    let diagonals = taken.yz << shifts(row);
    return row & ~(taken.x ^ inversion) & ~(diagonals.x | diagonals.y) & SQUARES;
}

fn begin(ticket: u32, local: u32) {
    var index = hints[ticket / TICKETS_PER_HINT];
    while ticket >= searches[index].end_ticket {
        index += 1u;
    }
    let search = &searches[index];
    let within = ticket - search.first_ticket;
    let choice = within / search.tickets_per_choice;
    let usable = (lookup[search.first_choice + choice] ^ search.odd_flip) << 16u;
    var taken = vec3(~usable, 0u, 0u);
    var open = open_squares(taken, rows[search.first_row]);
    var digits = within - choice * search.tickets_per_choice;
    let root = search.first_row + search.digits;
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
    node = vec4(taken, select(open, 0u, is_last));
    extra = vec4(rows[root], root, select(0u, open, is_last), taken.x);
    task = vec4(root, search.table + choice * search.width, search.width, search.even_flip ^ 0xffffu);
}

fn is_busy() -> bool {
    return (node.w | extra.z | (extra.y ^ task.x)) != 0u;
}

fn tally_one() {
    let queen = lowest(extra.z);
    extra.z ^= queen;
    let rank = lookup[((extra.w ^ queen) >> 16u) ^ task.w];
    // Column sets of higher rank have the weight 0.
    if rank < task.z {
        atomicAdd(&tables[task.y + rank], 1u);
        leaves += 1u;
    }
    nodes += 1u;
}

fn advance() {
    if extra.z != 0u {
        tally_one();
    }
    let down = node.w != 0u;
    let queen = select(0x10000u << (path.x & 15u), lowest(node.w), down);
    let index = extra.y + select(~0u, 1u, down);
    let row = rows[index];
    let taken = toggled(node.xyz, queen, select(row, extra.x, down));
    let open = open_squares(taken, row) & untried(queen, down);
    let is_last = (row & IS_LAST) != 0u;
    // A dead end is never entered, which saves the step back. Nor is the last row, which waits for `extra.z`.
    let moves = select(extra.y != task.x, (open != 0u) & !is_last, down);
    let finishes = down & is_last & (extra.z == 0u);
    let is_tried = finishes | (down & (open == 0u));
    node = select(vec4(node.xyz, select(node.w, node.w ^ queen, is_tried)), vec4(taken, open), moves);
    extra = vec4(select(extra.xy, vec2(row, index), moves), select(extra.zw, vec2(open, taken.x), finishes));
    path = select(path, path_after(down, index_of(queen) & 15u), moves);
    nodes += u32(down & (moves | is_tried));
}

fn save_stack(lane: u32, local: u32) {}

fn restore_stack(lane: u32, local: u32) {}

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
