// Persistent lanes: the part of a search kernel that does not depend on the method.
//
// A lane takes a ticket from the queue, searches the subtree that the ticket names, and takes the next. It works
// in rounds of ROUND steps and pays for them from a pool that the host fills, so a dispatch lasts as long as the
// host wants, however many lanes the device runs at once. Then it saves itself for the next dispatch, and stamps.
//
// A lane's state is the four vectors below. The method's file says what they mean, and supplies PATH_BITS, begin,
// is_busy, advance, settle, end, save_stack and restore_stack.

override WORKGROUP: u32 = 64u;
override PATH_WORDS: u32 = 4u;

const ROUND = 32u;
const ROUNDS_PER_GRANT = 32u;
const SAVED_BEFORE_STACK = 5u;

struct Dispatch {
    lanes: u32,
    tickets: u32,
    // No lane may take more. Software adapters end all loops after 65,535 turns, silently.
    most_grants: u32,
    // Always 2, which the compiler must not know.
    two: u32,
    size: u32,
    // The second dimension of `sum`'s workgroups.
    slices: u32,
    unused: vec2<u32>,
}

// What a workgroup's lanes did in this dispatch.
struct Report {
    stamps: atomic<u32>,
    tickets: atomic<u32>,
    rounds: atomic<u32>,
    nodes: atomic<u32>,
    leaves: atomic<u32>,
}

struct Control {
    next_ticket: atomic<u32>,
    grants_left: atomic<i32>,
    reports: array<Report>,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(1) var<storage, read_write> control: Control;
@group(0) @binding(2) var<storage, read_write> saved: array<vec4<u32>>;

// The columns taken, the diagonals attacked in each direction, and the next row's squares still to try.
var<private> node: vec4<u32>;
// The rest of what a step changes.
var<private> extra: vec4<u32>;
// The queens placed, the last one lowest. With it a lane steps back by undoing a move, and needs no stack.
var<private> path: vec4<u32>;
// What belongs to the ticket in hand.
var<private> task: vec4<u32>;
var<private> nodes: u32;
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
fn untried(queen: u32, down: bool) -> u32 {
    return select(0u - (queen << 1u), ~0u, down);
}

fn saved_at(slot: u32, lane: u32) -> u32 {
    return slot * dispatch.lanes + lane;
}

fn save(lane: u32, local: u32) {
    saved[saved_at(0u, lane)].x = 1u;
    saved[saved_at(1u, lane)] = node;
    saved[saved_at(2u, lane)] = extra;
    saved[saved_at(3u, lane)] = path;
    saved[saved_at(4u, lane)] = task;
    save_stack(lane, local);
}

// Whether the lane has a ticket in hand.
fn restore(lane: u32, local: u32) -> bool {
    if saved[saved_at(0u, lane)].x == 0u {
        return false;
    }
    saved[saved_at(0u, lane)].x = 0u;
    node = saved[saved_at(1u, lane)];
    extra = saved[saved_at(2u, lane)];
    path = in_use(saved[saved_at(3u, lane)]);
    task = saved[saved_at(4u, lane)];
    restore_stack(lane, local);
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn search(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let lane = group.x * WORKGROUP + local;
    var in_hand = restore(lane, local);
    // A lane with nothing to do must leave the pool to the others.
    let working = in_hand || atomicLoad(&control.next_ticket) < dispatch.tickets;
    var rounds = 0u;
    var tickets = 0u;
    var all_leaves = 0u;
    while working {
        if rounds % ROUNDS_PER_GRANT == 0u {
            if rounds == dispatch.most_grants * ROUNDS_PER_GRANT || atomicSub(&control.grants_left, 1) <= 0 {
                break;
            }
        }
        if !in_hand {
            let ticket = atomicAdd(&control.next_ticket, 1u);
            if ticket >= dispatch.tickets {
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
        save(lane, local);
    }
    if rounds != 0u {
        atomicAdd(&control.reports[group.x].tickets, tickets);
        atomicAdd(&control.reports[group.x].rounds, rounds);
        atomicAdd(&control.reports[group.x].nodes, nodes);
        atomicAdd(&control.reports[group.x].leaves, all_leaves);
    }
    // The stamp takes two turns of a loop, so it is lost if a driver has begun to cut loops short.
    for (var turn = 0u; turn < dispatch.two; turn++) {
        atomicAdd(&control.reports[group.x].stamps, 1u);
    }
}
