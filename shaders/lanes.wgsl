// Persistent lanes: the part of a search kernel that does not depend on the method.
//
// A lane takes a ticket from the queue, searches the subtree that the ticket names, and takes the next. It works
// in rounds of ROUND steps and pays for them from a pool that the host fills, so a dispatch lasts as long as the
// host wants, however many lanes the device runs at once. Then it saves itself for the next dispatch, and stamps.
//
// A lane walks its subtree in one of two ways:
// - on a stack in workgroup memory, at one step a node. This is the way for hardware.
// - on a path packed in registers, undoing a move to step back. A software adapter does every indexed load one
//   lane at a time, and is several times faster this way.
//
// The method's file supplies PATH_BITS, EXTRA_ON_STACK, begin, settle, end, below and across.

override WORKGROUP: u32 = 64u;
override ON_PATH: bool = false;
// The entries of a lane's stack, or the words of its path.
override STACK: u32 = 1u;
override PATH_WORDS: u32 = 4u;
override STACK_SIZE: u32 = STACK * WORKGROUP;
override EXTRA_SIZE: u32 = select(1u, STACK_SIZE, EXTRA_ON_STACK);

const ROUND = 32u;
const ROUNDS_PER_GRANT = 32u;
const SAVED_BEFORE_STACK = 4u;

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

// A placement of some rows, with the squares of the next row that are still to try.
struct Node {
    columns: u32,
    left: u32,
    right: u32,
    open: u32,
    // The method's own. The stack holds its x if EXTRA_ON_STACK.
    extra: vec2<u32>,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(1) var<storage, read_write> control: Control;
@group(0) @binding(2) var<storage, read_write> saved: array<vec4<u32>>;

// Entry e of a lane is at e * WORKGROUP + lane, so no two lanes meet in a bank. Entry 0 has nothing open.
var<workgroup> stack: array<vec4<u32>, STACK_SIZE>;
var<workgroup> stack_extra: array<u32, EXTRA_SIZE>;

var<private> node: Node;
// The method's own words about the ticket in hand.
var<private> task: vec4<u32>;
// The first free entry of the stack, or the length of the path.
var<private> top: u32;
var<private> path: vec4<u32>;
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

fn step_on_stack() {
    let queen = lowest(node.open);
    let rest = node.open ^ queen;
    if rest != 0u {
        stack[top] = vec4(node.columns, node.left, node.right, rest);
        if EXTRA_ON_STACK {
            stack_extra[top] = node.extra.x;
        }
        top += WORKGROUP;
    }
    node = below(node, queen);
    if node.open == 0u {
        top -= WORKGROUP;
        let entry = stack[top];
        node = Node(entry.x, entry.y, entry.z, entry.w, node.extra);
        if EXTRA_ON_STACK {
            node.extra.x = stack_extra[top];
        }
    }
    nodes += 1u;
}

fn step_on_path() {
    let down = node.open != 0u;
    let queen = select(1u << (path.x & ((1u << PATH_BITS) - 1u)), lowest(node.open), down);
    var next = across(node, queen, down);
    next.open &= select(0u - (queen << 1u), ~0u, down);
    let in_use = select(vec4(0u), vec4(~0u), vec4(0u, 1u, 2u, 3u) < vec4(PATH_WORDS));
    let longer = (path << vec4(PATH_BITS)) | vec4(index_of(queen) & ((1u << PATH_BITS) - 1u), path.xyz >> vec3(32u - PATH_BITS));
    let shorter = (path >> vec4(PATH_BITS)) | vec4(path.yzw << vec3(32u - PATH_BITS), 0u);
    // A dead end is never entered, which saves the step back.
    if down && next.open == 0u {
        node.open ^= queen;
    } else {
        node = next;
        path = select(shorter, longer, down) & in_use;
        top += select(~0u, 1u, down);
    }
    nodes += u32(down);
}

fn is_busy() -> bool {
    return node.open != 0u || (ON_PATH && top != 0u);
}

fn saved_at(slot: u32, lane: u32) -> u32 {
    return slot * dispatch.lanes + lane;
}

fn save(lane: u32, local: u32) {
    let entries = select(top / WORKGROUP, top, ON_PATH);
    saved[saved_at(0u, lane)] = vec4(1u, entries, node.extra);
    saved[saved_at(1u, lane)] = vec4(node.columns, node.left, node.right, node.open);
    saved[saved_at(2u, lane)] = task;
    if ON_PATH {
        saved[saved_at(3u, lane)] = path;
        return;
    }
    for (var entry = 1u; entry < entries; entry++) {
        saved[saved_at(SAVED_BEFORE_STACK + entry, lane)] = stack[entry * WORKGROUP + local];
        if EXTRA_ON_STACK {
            saved[saved_at(SAVED_BEFORE_STACK + STACK + entry, lane)].x = stack_extra[entry * WORKGROUP + local];
        }
    }
}

// Whether the lane has a ticket in hand.
fn restore(lane: u32, local: u32) -> bool {
    let head = saved[saved_at(0u, lane)];
    if head.x == 0u {
        return false;
    }
    saved[saved_at(0u, lane)].x = 0u;
    let words = saved[saved_at(1u, lane)];
    node = Node(words.x, words.y, words.z, words.w, head.zw);
    task = saved[saved_at(2u, lane)];
    if ON_PATH {
        top = head.y;
        path = saved[saved_at(3u, lane)];
        return true;
    }
    top = head.y * WORKGROUP + local;
    for (var entry = 1u; entry < head.y; entry++) {
        stack[entry * WORKGROUP + local] = saved[saved_at(SAVED_BEFORE_STACK + entry, lane)];
        if EXTRA_ON_STACK {
            stack_extra[entry * WORKGROUP + local] = saved[saved_at(SAVED_BEFORE_STACK + STACK + entry, lane)].x;
        }
    }
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn search(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let lane = group.x * WORKGROUP + local;
    if !ON_PATH {
        stack[local] = vec4(0u);
    }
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
            top = select(WORKGROUP + local, 0u, ON_PATH);
            begin(ticket);
        }
        for (var turn = 0u; turn < ROUND && is_busy(); turn++) {
            if ON_PATH {
                step_on_path();
            } else {
                step_on_stack();
            }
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
