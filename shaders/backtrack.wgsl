// Finishes prefixes by bitmask backtracking. Its twin is src/engine/cpu/backtrack.rs.
//
// A ticket is a prefix. Bit c of a node's words is column c: `columns` holds those taken, so its population is
// the next row's number, and `left` and `right` hold that row's squares on an attacked diagonal. Under the
// LinkedIn rule a diagonal reaches one row only.
//
// On the stack, `extra.x` holds the regions used. The path serves the classic rule without regions, and there
// `extra` holds the bits that `left` and `right` have shifted out, to be shifted in again on the way back.
// `task` is the ticket, where its case's rows start in `lookup`, and its 64-bit count so far.

override CLASSIC: bool = true;
override REGIONS: bool = false;
override EXTRA_ON_STACK: bool = REGIONS;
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

fn opened(columns: u32, left: u32, right: u32, extra: vec2<u32>) -> Node {
    return Node(columns, left, right, lookup[task.y + countOneBits(columns)] & ~(columns | left | right), extra);
}

fn is_complete(columns: u32) -> bool {
    return countOneBits(columns) == dispatch.size;
}

fn begin(ticket: u32) {
    task = vec4(ticket, CASES + ROWS_PER_CASE * prefixes[ticket].case_index, 0u, 0u);
    let columns = prefixes[ticket].columns;
    node = opened(columns, prefixes[ticket].left, prefixes[ticket].right, vec2(prefixes[ticket].regions, 0u));
    leaves += u32(is_complete(columns));
}

fn below(parent: Node, queen: u32) -> Node {
    let lasting = select(0u, ~0u, CLASSIC);
    let left = ((parent.left & lasting) | queen) << 1u;
    let right = ((parent.right & lasting) | queen) >> 1u;
    var child = opened(parent.columns | queen, left, right, parent.extra);
    if REGIONS {
        let row = countOneBits(parent.columns);
        let region = lookup[CELL_REGIONS + 32u * row + index_of(queen)];
        child.extra.x |= region;
        if ((parent.extra.x & region) | (lookup[row + 1u] & ~child.extra.x)) != 0u {
            child.open = 0u;
            return child;
        }
    }
    leaves += u32(is_complete(child.columns));
    return child;
}

fn across(here: Node, queen: u32, down: bool) -> Node {
    let placed = vec2(here.left, here.right) | vec2(queen);
    let lower = vec4(
        placed.x << 1u,
        placed.y >> 1u,
        (here.extra.x << 1u) | (placed.x >> 31u),
        (here.extra.y >> 1u) | (placed.y << 31u),
    );
    let higher = vec4(
        ((here.left >> 1u) | (here.extra.x << 31u)) ^ queen,
        ((here.right << 1u) | (here.extra.y >> 31u)) ^ queen,
        here.extra.x >> 1u,
        here.extra.y << 1u,
    );
    let moved = select(higher, lower, down);
    leaves += u32(is_complete(here.columns ^ queen));
    return opened(here.columns ^ queen, moved.x, moved.y, moved.zw);
}

fn settle() {
    task = vec4(task.xy, add_wide(task.zw, vec2(leaves, 0u)));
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
