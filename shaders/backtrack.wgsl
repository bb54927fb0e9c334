// Finishes prefixes by bitmask backtracking. Its twin is src/engine/cpu/backtrack.rs.
//
// A ticket is a prefix. Bit c of a node's words is column c, so the population of its columns is the next row's
// number. Its diagonals are that row's attacked squares; under the LinkedIn rule they reach one row only.
// `task` is the ticket, where its case's rows start in `lookup`, and its 64-bit count so far.
//
// A lane walks its subtree in one of two ways:
// - On a stack in workgroup memory, at one step a node, which is faster on hardware. `extra` is the stack's first
//   free entry, then the regions used.
// - On its path, for the classic rule without regions. A software adapter does every indexed load one lane at a
//   time, and is several times faster this way. `extra` is the path's length, then the bits that each diagonal
//   word has shifted out, to be shifted in again on the way back.

override CLASSIC: bool = true;
override REGIONS: bool = false;
override ON_PATH: bool = false;
// The entries of a lane's stack. With regions, as many again follow them.
override STACK: u32 = 1u;
override STACK_SIZE: u32 = STACK * WORKGROUP;
override STACKS: u32 = select(1u, 2u, REGIONS);
override WORKGROUP_ENTRIES: u32 = STACKS * STACK_SIZE;
const PATH_BITS = 5u;

// `lookup` holds the regions due before each row, each cell's region as a set of one, then each case's rows.
const CELL_REGIONS = 33u;
const CASES = 1057u;
const ROWS_PER_CASE = 33u;

struct Prefix {
    columns: u32,
    left: u32,
    right: u32,
    regions: u32,
    case_index: u32,
    total: u32,
    weight: array<u32, 4>,
}

struct Count {
    low: u32,
    high: u32,
    // The ticket plus one, once the count is whole.
    stamp: u32,
}

@group(0) @binding(4) var<storage, read_write> counts: array<Count>;
@group(0) @binding(5) var<storage, read> lookup: array<u32>;
@group(0) @binding(6) var<storage, read> prefixes: array<Prefix>;

// Entry e of a lane is at e * WORKGROUP + lane, so no two lanes meet in a bank. Entry 0 has nothing open.
var<workgroup> stack: array<vec4<u32>, WORKGROUP_ENTRIES>;

fn opened(taken: vec3<u32>, row: u32) -> vec4<u32> {
    return vec4(taken, lookup[task.y + row] & ~(taken.x | taken.y | taken.z));
}

// Without regions the last row's one free column is a solution if it is open, and needs no step of its own.
fn counted(child: vec4<u32>, row: u32) -> vec4<u32> {
    let is_last = row + 1u == dispatch.size;
    leaves += u32(is_last & (child.w != 0u));
    return vec4(child.xyz, select(child.w, 0u, is_last));
}

fn begin(ticket: u32, local: u32) {
    task = vec4(ticket, CASES + ROWS_PER_CASE * prefixes[ticket].case_index, 0u, 0u);
    let row = countOneBits(prefixes[ticket].columns);
    node = opened(vec3(prefixes[ticket].columns, prefixes[ticket].left, prefixes[ticket].right), row);
    leaves += u32(row == dispatch.size);
    if !REGIONS {
        node = counted(node, row);
    }
    if ON_PATH {
        extra = vec4(0u);
    } else {
        stack[local] = vec4(0u);
        extra = vec4(WORKGROUP + local, prefixes[ticket].regions, 0u, 0u);
    }
}

fn is_busy() -> bool {
    return select(node.w, node.w | extra.x, ON_PATH) != 0u;
}

fn advance() {
    if ON_PATH {
        advance_on_path();
    } else {
        advance_on_stack();
    }
}

// The stack is read before it is known to be needed, which hides the wait.
fn advance_on_stack() {
    let older = stack[extra.x - WORKGROUP];
    let row = countOneBits(node.x) + 1u;
    let queen = lowest(node.w);
    let rest = vec4(node.xyz, node.w ^ queen);
    let diagonals = select(vec2(0u), node.yz, CLASSIC) | vec2(queen);
    var child = opened(vec3(node.x | queen, diagonals.x << 1u, diagonals.y >> 1u), row);
    var regions = extra.y;
    if REGIONS {
        regions |= lookup[CELL_REGIONS + 32u * (row - 1u) + index_of(queen)];
        let fits = regions != extra.y && (lookup[row] & ~regions) == 0u;
        child.w = select(0u, child.w, fits);
        leaves += u32(fits && row == dispatch.size);
    } else {
        child = counted(child, row);
    }
    let is_alive = child.w != 0u;
    let has_rest = rest.w != 0u;
    if is_alive & has_rest {
        stack[extra.x] = rest;
        if REGIONS {
            stack[STACK_SIZE + extra.x].x = extra.y;
        }
    }
    if REGIONS {
        extra.y = select(select(stack[STACK_SIZE + extra.x - WORKGROUP].x, extra.y, has_rest), regions, is_alive);
    }
    node = select(select(older, rest, has_rest), child, is_alive);
    extra.x += select(0u, WORKGROUP, is_alive) - select(WORKGROUP, 0u, has_rest);
    nodes += 1u;
}

fn advance_on_path() {
    let down = node.w != 0u;
    let queen = select(1u << (path.x & 31u), lowest(node.w), down);
    let placed = node.yz | vec2(queen);
    let lower = vec4(
        placed.x << 1u,
        placed.y >> 1u,
        (extra.y << 1u) | (placed.x >> 31u),
        (extra.z >> 1u) | (placed.y << 31u),
    );
    let higher = vec4(
        ((node.y >> 1u) | (extra.y << 31u)) ^ queen,
        ((node.z << 1u) | (extra.z >> 31u)) ^ queen,
        extra.y >> 1u,
        extra.z << 1u,
    );
    let diagonals = select(higher, lower, down);
    let row = countOneBits(node.x ^ queen);
    let next = counted(opened(vec3(node.x ^ queen, diagonals.xy), row), row);
    // A dead end is never entered, which saves the step back.
    let stays = down & (next.w == 0u);
    node = select(vec4(next.xyz, next.w & untried(queen, down)), vec4(node.xyz, node.w ^ queen), stays);
    extra = select(vec4(extra.x + select(~0u, 1u, down), diagonals.zw, 0u), extra, stays);
    path = select(path_after(down, index_of(queen)), path, stays);
    nodes += u32(down);
}

fn save_stack(lane: u32, local: u32) {
    for (var entry = 0u; !ON_PATH && entry < STACKS * STACK; entry++) {
        saved[saved_at(SAVED_BEFORE_STACK + entry, lane)] = stack[entry * WORKGROUP + local];
    }
}

fn restore_stack(lane: u32, local: u32) {
    for (var entry = 0u; !ON_PATH && entry < STACKS * STACK; entry++) {
        stack[entry * WORKGROUP + local] = saved[saved_at(SAVED_BEFORE_STACK + entry, lane)];
    }
}

fn settle() {
    task = vec4(task.xy, add_wide(task.zw, vec2(leaves, 0u)));
    nodes += select(leaves, 0u, REGIONS);
}

fn end() {
    counts[task.x] = Count(task.z, task.w, task.x + 1u);
}

// Adds each stamped count, times its prefix's weight, to its unit's total.
@compute @workgroup_size(64)
fn sum(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let ticket = (group.x * dispatch.slices + group.y) * 64u + local;
    if ticket >= dispatch.tickets || counts[ticket].stamp != ticket + 1u {
        return;
    }
    let count = vec2(counts[ticket].low, counts[ticket].high);
    let limbs = prefixes[ticket].weight;
    let weight = vec4(limbs[0], limbs[1], limbs[2], limbs[3]);
    let product = add_limbs(multiply_limbs(weight, count.x), vec4(0u, multiply_limbs(weight, count.y).xyz));
    add_to_total(prefixes[ticket].total, product, count, 1u);
}
