// Persistent lanes: the part of a search kernel that does not depend on the method. A lane is one GPU thread, and
// a ticket is the number of a subtree to search. In each dispatch every lane does this:
//
//     take up the ticket that it saved last time, if any
//     while the pool grants it another round:
//         if it has no ticket: take the next from the queue, or stop if there is none
//         advance up to ROUND times
//         if the subtree is finished: hand the ticket in
//     save the ticket in hand, if any
//     say what it did, and stamp
//
// The host fills the pool, so a dispatch lasts as long as the host wants, however many lanes run at once.
//
// The method's file keeps a lane's state, and supplies PATH_BITS, row_word, begin, is_busy, advance, settle, end,
// save_state and restore_state.
//
// No index is checked as the shaders run, so each has its reason beside it. All of those reasons rest on the
// buffers holding this very batch, which the host confirms before it dispatches (src/engine/gpu/buffers.rs).

override WORKGROUP: u32 = 64u;
override PATH_WORDS: u32 = 4u;
// The rows whose words a lane holds in registers: at most 28, or 0 if it loads them as it goes.
override HELD_ROWS: u32 = 0u;

const ROUND = 32u;
const ROUNDS_PER_GRANT = 32u;

// A saved lane is a column of slots in `saved`. The method's own slots come after these two.
const IN_HAND_SLOT = 0u;
const PATH_SLOT = 1u;

struct BatchSizes {
    lanes: u32,
    tickets: u32,
    // The board's rows.
    size: u32,
    // The second dimension of `sum`'s workgroups.
    slices: u32,
}

// What a workgroup's lanes did in this dispatch.
struct Activity {
    stamps: atomic<u32>,
    tickets: atomic<u32>,
    rounds: atomic<u32>,
    nodes: atomic<u32>,
    placements: atomic<u32>,
    leaves: atomic<u32>,
}

struct Control {
    next_ticket: atomic<u32>,
    grants_left: atomic<i32>,
    // No lane may make more. Software adapters end all loops after 65,535 turns, silently.
    most_rounds: u32,
    // Always 2, which the compiler must not know.
    two: u32,
    activities: array<Activity>,
}

@group(0) @binding(0) var<uniform> batch: BatchSizes;
@group(0) @binding(1) var<storage, read_write> control: Control;
@group(0) @binding(2) var<storage, read_write> saved: array<vec4<u32>>;

// The queens placed, as one number of 128 bits with the last queen lowest. With it a lane steps back by undoing a
// move, and needs no stack.
var<private> path: vec4<u32>;
// A word for each row of the ticket in hand. A software adapter does every indexed load one lane at a time, so it
// is faster to hold them all and pick one by selects.
var<private> held_rows: array<vec4<u32>, 7>;
// The queens placed in this dispatch. `split` counts the last queen of a placement apart, whatever its weight.
var<private> nodes: u32;
var<private> placements: u32;
// The complete placements found in this round.
var<private> leaves: u32;

fn lowest(members: u32) -> u32 {
    return members & (0u - members);
}

// The index of a set's only member, read from a float's exponent: vector units cannot count zeros.
fn index_of(member: u32) -> u32 {
    return ((bitcast<u32>(f32(bitcast<i32>(member))) >> 23u) + 1u) & 31u;
}

// The path after a step down to the square `index`, or back.
fn path_after(down: bool, index: u32) -> vec4<u32> {
    let longer = (path << vec4(PATH_BITS)) | vec4(index, path.xyz >> vec3(32u - PATH_BITS));
    let shorter = (path >> vec4(PATH_BITS)) | vec4(path.yzw << vec3(32u - PATH_BITS), 0u);
    return in_use(select(shorter, longer, down));
}

// Known zeros let the compiler drop the words of a path that is short.
fn in_use(words: vec4<u32>) -> vec4<u32> {
    return select(vec4(0u), words, vec4(0u, 1u, 2u, 3u) < vec4(PATH_WORDS));
}

// The squares that are left after stepping back from `queen`; stepping down, all.
fn left_to_try(queen: u32, down: bool) -> u32 {
    return select(0u - (queen << 1u), ~0u, down);
}

// Holds the rows from index `first` on. No index passes `last`, which keeps it in bounds.
// Lavapipe would not unroll a loop here or below, and would then keep the rows in memory.
fn hold_rows(first: u32, last: u32) {
    held_rows[0] = four_rows(first, last, 0u);
    held_rows[1] = four_rows(first, last, 4u);
    held_rows[2] = four_rows(first, last, 8u);
    held_rows[3] = four_rows(first, last, 12u);
    held_rows[4] = four_rows(first, last, 16u);
    held_rows[5] = four_rows(first, last, 20u);
    held_rows[6] = four_rows(first, last, 24u);
}

fn four_rows(first: u32, last: u32, level: u32) -> vec4<u32> {
    if level >= HELD_ROWS {
        return vec4(0u);
    }
    let at = min(first + level + vec4(0u, 1u, 2u, 3u), vec4(last));
    return vec4(row_word(at.x), row_word(at.y), row_word(at.z), row_word(at.w));
}

// The word of the row so many below the ticket's first.
fn held_row(level: u32) -> u32 {
    var words = held_rows[0];
    words = select(words, held_rows[1], (HELD_ROWS > 4u) & (level >= 4u));
    words = select(words, held_rows[2], (HELD_ROWS > 8u) & (level >= 8u));
    words = select(words, held_rows[3], (HELD_ROWS > 12u) & (level >= 12u));
    words = select(words, held_rows[4], (HELD_ROWS > 16u) & (level >= 16u));
    words = select(words, held_rows[5], (HELD_ROWS > 20u) & (level >= 20u));
    words = select(words, held_rows[6], (HELD_ROWS > 24u) & (level >= 24u));
    let pair = select(words.xy, words.zw, (level & 2u) != 0u);
    return select(pair.x, pair.y, (level & 1u) != 0u);
}

// In bounds: `saved` has all of the method's slots for each of `batch.lanes` lanes (`Variant::saved_bytes`).
fn saved_at(slot: u32, id: u32) -> u32 {
    return slot * batch.lanes + id;
}

fn save(id: u32, local: u32) {
    saved[saved_at(IN_HAND_SLOT, id)].x = 1u;
    saved[saved_at(PATH_SLOT, id)] = path;
    save_state(id, local);
}

// Whether the lane has a ticket in hand.
fn restore(id: u32, local: u32) -> bool {
    if saved[saved_at(IN_HAND_SLOT, id)].x == 0u {
        return false;
    }
    saved[saved_at(IN_HAND_SLOT, id)].x = 0u;
    path = in_use(saved[saved_at(PATH_SLOT, id)]);
    restore_state(id, local);
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn search(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let id = group.x * WORKGROUP + local;
    var in_hand = restore(id, local);
    // A lane with nothing to do must leave the pool to the others.
    let working = in_hand || atomicLoad(&control.next_ticket) < batch.tickets;
    let most_rounds = select(0u, control.most_rounds, working);
    var rounds = 0u;
    var tickets = 0u;
    var all_leaves = 0u;
    while rounds < most_rounds {
        if rounds % ROUNDS_PER_GRANT == 0u && atomicSub(&control.grants_left, 1) <= 0 {
            break;
        }
        if !in_hand {
            let ticket = atomicAdd(&control.next_ticket, 1u);
            if ticket >= batch.tickets {
                break;
            }
            begin(ticket, local);
        }
        for (var turn = 0u; turn < ROUND; turn++) {
            if !is_busy() {
                break;
            }
            advance();
        }
        settle();
        all_leaves += leaves;
        leaves = 0u;
        rounds += 1u;
        in_hand = is_busy();
        if !in_hand {
            end();
            tickets += 1u;
        }
    }
    if in_hand {
        save(id, local);
    }
    // In bounds: there is one for each workgroup.
    let activity = &control.activities[group.x];
    if rounds != 0u {
        atomicAdd(&activity.tickets, tickets);
        atomicAdd(&activity.rounds, rounds);
        atomicAdd(&activity.nodes, nodes);
        atomicAdd(&activity.placements, placements);
        atomicAdd(&activity.leaves, all_leaves);
    }
    // The stamp takes two turns of a loop, so it is lost if a driver has begun to cut loops short.
    let two = control.two;
    for (var turn = 0u; turn < two; turn++) {
        atomicAdd(&activity.stamps, 1u);
    }
}
