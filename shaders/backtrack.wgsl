// Finishes prefixes by bitmask backtracking. Its twin is src/engine/cpu/backtrack.rs. A ticket is a prefix: the
// queens of the first rows. Plainly, with sets of columns as words whose bit c is column c:
//
//     count(row, columns, left, right):
//         if row is past the last: return 1
//         for each queen in open[row] & ~(columns | left | right):
//             add count(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1)
//
// The rule changes only what the next row sees. Without LONG_DIAGONALS, `left` and `right` forget all but the last
// queen. With WRAP the shifts are rotations. With KNIGHTS the last two queens close two more squares each. With
// REGIONS a queen must stand in an unused region, and leave none unused that has no cell further down.
//
// The row is not kept: it is the number of columns taken. And the recursion is a loop, which steps back in one of
// two ways:
// - By a stack in workgroup memory, at one step a node, which is faster on hardware.
// - ON_PATH, by undoing the last move, for long diagonals without regions. With its rows held in registers too, a
//   step touches no memory, which makes a software adapter several times faster.

override LONG_DIAGONALS: bool = true;
override WRAP: bool = false;
override KNIGHTS: bool = false;
override REGIONS: bool = false;
override ON_PATH: bool = false;
// The entries of a lane's stack. With regions, as many again follow them.
override STACK: u32 = 1u;
override STACK_SIZE: u32 = STACK * WORKGROUP;
override STACKS: u32 = select(1u, 2u, REGIONS);
override WORKGROUP_ENTRIES: u32 = STACKS * STACK_SIZE;
const PATH_BITS = 5u;

const NODE_SLOT = 2u;
const TICKET_SLOT = 3u;
const WAY_BACK_SLOT = 4u;
const FIRST_STACK_SLOT = 5u;

// `lookup` holds the regions due before each of 33 rows, each of 32 × 32 cells' region as a set of one, and then
// each case's open squares in 33 rows.
const CELL_REGIONS = 33u;
const CASES = 1057u;
const ROWS_PER_CASE = 33u;

struct Prefix {
    columns: u32,
    left: u32,
    right: u32,
    regions: u32,
    // The case in the low half. Then a byte each for the columns of the last two queens, from 1, or 0 for none.
    case_and_queens: u32,
    total: u32,
    weight: array<u32, 4>,
}

struct Count {
    low: u32,
    high: u32,
    // The ticket plus one, once the count is whole.
    stamp: u32,
}

// The queens so far, as the next row sees them.
struct Node {
    columns: u32,
    left: u32,
    right: u32,
    // Kept only for KNIGHTS on a stack; a path has it already.
    last_queen: u32,
    // The next row's open squares that are still to try.
    untried: u32,
}

struct Lane {
    ticket: u32,
    // Where the rows of the ticket's case start in `lookup`.
    case_rows: u32,
    // The ticket's solutions before this round, in 64 bits.
    count: vec2<u32>,
    node: Node,
    // With a stack: its first free entry, and the regions used.
    stack_top: u32,
    regions: u32,
    // On a path: the steps that lead back to the prefix, and the bits that the diagonals have shifted out on the
    // way down, to be shifted in again on the way back.
    path_length: u32,
    left_overflow: u32,
    right_overflow: u32,
    // The path's length at the last row.
    last_level: u32,
}

@group(0) @binding(4) var<storage, read_write> counts: array<Count>;
@group(0) @binding(5) var<storage, read> lookup: array<u32>;
@group(0) @binding(6) var<storage, read> prefixes: array<Prefix>;

var<private> lane: Lane;
// Entry e of a lane is at e * WORKGROUP + local, so no two lanes meet in a bank. Entry 0 has nothing to try.
var<workgroup> stack: array<vec4<u32>, WORKGROUP_ENTRIES>;

// The last queen is among the columns and no untried square is, so the two share a word.
fn packed(node: Node) -> vec4<u32> {
    return vec4(node.columns, node.left, node.right, node.untried | select(0u, node.last_queen, KNIGHTS));
}

fn unpacked(words: vec4<u32>) -> Node {
    let last_queen = select(0u, words.w & words.x, KNIGHTS);
    return Node(words.x, words.y, words.z, last_queen, words.w ^ last_queen);
}

fn without(node: Node, square: u32) -> Node {
    return Node(node.columns, node.left, node.right, node.last_queen, node.untried ^ square);
}

fn shifted_up(squares: u32) -> u32 {
    return select(squares << 1u, on_board((squares << 1u) | (squares >> (batch.size - 1u))), WRAP);
}

fn shifted_down(squares: u32) -> u32 {
    return select(squares >> 1u, on_board((squares >> 1u) | (squares << (batch.size - 1u))), WRAP);
}

fn on_board(squares: u32) -> u32 {
    return squares & (~0u >> (32u - batch.size));
}

// The next row's squares that are a knight's move from the last two queens.
fn knight_moves(last: u32, before_last: u32) -> u32 {
    return select(0u, (last << 2u) | (last >> 2u) | (before_last << 1u) | (before_last >> 1u), KNIGHTS);
}

fn row_word(index: u32) -> u32 {
    return lookup[index];
}

// In bounds: the host gives only cases that it has listed, and a row is a number of columns, so at most 32.
fn open_squares(node: Node, row: u32) -> u32 {
    return row_word(lane.case_rows + row) & ~(node.columns | node.left | node.right);
}

// Without regions the last row's one free column is a solution if it is open, and needs no step of its own.
fn counted(open: u32, is_last: bool) -> u32 {
    leaves += u32(is_last & (open != 0u));
    return select(open, 0u, is_last);
}

fn begin(ticket: u32, local: u32) {
    // In bounds: `search` gives only tickets below `batch.tickets`, and each has a prefix and a count.
    let prefix = &prefixes[ticket];
    lane.count = vec2(counts[ticket].low, counts[ticket].high);
    lane.ticket = ticket;
    lane.case_rows = CASES + ROWS_PER_CASE * (prefix.case_and_queens & 0xffffu);
    let recent = (vec2(prefix.case_and_queens) >> vec2(16u, 24u)) & vec2(0xffu);
    let queens = select(vec2(1u) << (recent - 1u), vec2(0u), recent == vec2(0u));
    let row = countOneBits(prefix.columns);
    lane.node = Node(prefix.columns, prefix.left, prefix.right, select(queens.x, 0u, ON_PATH), 0u);
    let open = open_squares(lane.node, row) & ~knight_moves(queens.x, queens.y);
    leaves += u32(row == batch.size);
    if REGIONS {
        lane.node.untried = open;
    } else {
        lane.node.untried = counted(open, row + 1u == batch.size);
    }
    if ON_PATH {
        // With KNIGHTS the host takes a path only for prefixes that have two queens to begin it with.
        path = vec4(select(0u, (recent.x - 1u) | ((recent.y - 1u) << PATH_BITS), KNIGHTS), 0u, 0u, 0u);
        lane.path_length = 0u;
        lane.last_level = batch.size - 1u - row;
        hold_rows(lane.case_rows + row, lane.case_rows + batch.size);
    } else {
        stack[local] = vec4(0u);
        lane.stack_top = WORKGROUP + local;
        lane.regions = prefix.regions;
    }
}

fn is_busy() -> bool {
    return (lane.node.untried | select(0u, lane.path_length, ON_PATH)) != 0u;
}

fn advance() {
    if ON_PATH {
        advance_on_path();
    } else {
        advance_on_stack();
    }
}

// Places one queen. Then the lane goes on with the child, else with the rest of this row, else with an older node.
fn advance_on_stack() {
    let node = lane.node;
    let top = lane.stack_top;
    // In bounds: a busy lane has not taken entry 0. It is read before it is known to be needed, to hide the wait.
    let older = stack[top - WORKGROUP];
    let row = countOneBits(node.columns) + 1u;
    let queen = lowest(node.untried);
    let rest = without(node, queen);
    let left = shifted_up(select(0u, node.left, LONG_DIAGONALS) | queen);
    let right = shifted_down(select(0u, node.right, LONG_DIAGONALS) | queen);
    var child = Node(node.columns | queen, left, right, queen, 0u);
    let open = open_squares(child, row) & ~knight_moves(queen, node.last_queen);
    var regions = lane.regions;
    if REGIONS {
        // In bounds: a queen was still to place, so `row` is from 1 to 32.
        regions |= lookup[CELL_REGIONS + 32u * (row - 1u) + index_of(queen)];
        let fits = regions != lane.regions && (lookup[row] & ~regions) == 0u;
        child.untried = select(0u, open, fits);
        leaves += u32(fits && row == batch.size);
    } else {
        child.untried = counted(open, row + 1u == batch.size);
    }
    let is_alive = child.untried != 0u;
    let has_rest = rest.untried != 0u;
    if is_alive & has_rest {
        // In bounds: STACK has an entry for each row of a ticket that can have a living child, and entry 0.
        stack[top] = packed(rest);
        if REGIONS {
            stack[STACK_SIZE + top].x = lane.regions;
        }
    }
    if REGIONS {
        let older_regions = stack[STACK_SIZE + top - WORKGROUP].x;
        lane.regions = select(select(older_regions, lane.regions, has_rest), regions, is_alive);
    }
    lane.node = unpacked(select(select(older, packed(rest), has_rest), packed(child), is_alive));
    lane.stack_top += select(0u, WORKGROUP, is_alive) - select(WORKGROUP, 0u, has_rest);
    nodes += 1u;
}

// Steps down to the next untried square, or back if there is none. Both are computed, so lanes never part ways.
fn advance_on_path() {
    let node = lane.node;
    let down = node.untried != 0u;
    let queen = select(1u << (path.x & 31u), lowest(node.untried), down);
    let left_placed = node.left | queen;
    let right_placed = node.right | queen;
    let left_undone = (shifted_down(node.left) | select(lane.left_overflow << 31u, 0u, WRAP)) ^ queen;
    let right_undone = (shifted_up(node.right) | select(lane.right_overflow >> 31u, 0u, WRAP)) ^ queen;
    let left = select(left_undone, shifted_up(left_placed), down);
    let right = select(right_undone, shifted_down(right_placed), down);
    let left_overflow = select(lane.left_overflow >> 1u, (lane.left_overflow << 1u) | (left_placed >> 31u), down);
    let right_overflow = select(lane.right_overflow << 1u, (lane.right_overflow >> 1u) | (right_placed << 31u), down);
    let next_path = path_after(down, index_of(queen));
    let jumps = knight_moves(1u << (next_path.x & 31u), 1u << ((next_path.x >> PATH_BITS) & 31u));
    let columns = node.columns ^ queen;
    let path_length = lane.path_length + select(~0u, 1u, down);
    let unattacked = held_row(path_length) & ~(columns | left | right | jumps);
    let open = counted(unattacked, path_length == lane.last_level);
    let next = Node(columns, left, right, 0u, open & left_to_try(queen, down));
    // A dead end is never entered, which saves the step back.
    let stays = down & (open == 0u);
    lane.node = unpacked(select(packed(next), packed(without(node, queen)), stays));
    lane.path_length = select(path_length, lane.path_length, stays);
    lane.left_overflow = select(left_overflow, lane.left_overflow, stays);
    lane.right_overflow = select(right_overflow, lane.right_overflow, stays);
    path = select(next_path, path, stays);
    nodes += u32(down);
}

fn save_state(id: u32, local: u32) {
    saved[saved_at(NODE_SLOT, id)] = packed(lane.node);
    saved[saved_at(TICKET_SLOT, id)] = vec4(lane.ticket, lane.case_rows, lane.count);
    if ON_PATH {
        let overflows = select(vec2(lane.left_overflow, lane.right_overflow), vec2(0u), WRAP);
        saved[saved_at(WAY_BACK_SLOT, id)] = vec4(lane.path_length, overflows, lane.last_level);
        return;
    }
    saved[saved_at(WAY_BACK_SLOT, id)] = vec4(lane.stack_top, select(0u, lane.regions, REGIONS), 0u, 0u);
    for (var entry = 0u; entry < STACKS * STACK; entry++) {
        saved[saved_at(FIRST_STACK_SLOT + entry, id)] = stack[entry * WORKGROUP + local];
    }
}

fn restore_state(id: u32, local: u32) {
    let ticket = saved[saved_at(TICKET_SLOT, id)];
    let way_back = saved[saved_at(WAY_BACK_SLOT, id)];
    lane.node = unpacked(saved[saved_at(NODE_SLOT, id)]);
    lane.ticket = ticket.x;
    lane.case_rows = ticket.y;
    lane.count = ticket.zw;
    if ON_PATH {
        lane.path_length = way_back.x;
        lane.left_overflow = way_back.y;
        lane.right_overflow = way_back.z;
        lane.last_level = way_back.w;
        let root = countOneBits(lane.node.columns) - lane.path_length;
        hold_rows(lane.case_rows + root, lane.case_rows + batch.size);
        return;
    }
    lane.stack_top = way_back.x;
    lane.regions = way_back.y;
    for (var entry = 0u; entry < STACKS * STACK; entry++) {
        stack[entry * WORKGROUP + local] = saved[saved_at(FIRST_STACK_SLOT + entry, id)];
    }
}

fn settle() {
    lane.count = add_wide(lane.count, vec2(leaves, 0u));
    nodes += select(leaves, 0u, REGIONS);
}

fn end() {
    // In bounds, as in `begin`.
    counts[lane.ticket] = Count(lane.count.x, lane.count.y, lane.ticket + 1u);
}

// Adds each stamped count, times its prefix's weight, to its unit's total.
@compute @workgroup_size(64)
fn sum(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let ticket = (group.x * batch.slices + group.y) * 64u + local;
    // The first test keeps the indices in bounds.
    if ticket >= batch.tickets || counts[ticket].stamp != ticket + 1u {
        return;
    }
    let count = vec2(counts[ticket].low, counts[ticket].high);
    let limbs = prefixes[ticket].weight;
    let weight = vec4(limbs[0], limbs[1], limbs[2], limbs[3]);
    let product = add_limbs(multiply_limbs(weight, count.x), vec4(0u, multiply_limbs(weight, count.y).xyz));
    add_to_total(prefixes[ticket].total, product, count, 1u);
}
