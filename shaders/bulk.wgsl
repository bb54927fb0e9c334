// Counts the placements of a colour dozens at a time. Its twin is src/engine/cpu/bulk, and docs/split.md has a
// worked example. Each line on the left is an entry point, and one dispatch of it is a *step*.
//
//   clear       zero the counters
//   plant       bucket[∅] = the nodes that fill the odd columns
//               for each row in even columns but the last two:
//   measure         for each bucket U and free column x: size[U + x] += its nodes in which (row, x) is open
//   allot           give each new bucket its pages
//   scatter         copy those nodes there, each with a queen on (row, x)
//   pair        for each bucket U, and free columns x and y whose cells in the last two rows are not in line:
//                   counts[U + x][y] += its nodes in which both cells are open
//   fold        for each set V: tally[V] += counts[V − y][y], for each y in V
//   sum         total += white's tally × black's
//
// A node is the diagonals that no queen has taken, a word for each direction. A *page* is up to 64 nodes of one
// bucket. `turn` follows `plant` and `scatter`, and stores each page again as a *plane* for each diagonal: 64 bits,
// one for each node. The nodes that leave a cell open are then the AND of two planes.
//
// Searches that begin with the same rows share a *branch*, and so its buckets. A step works on one level of many
// branches at once, with a lane for each page and free column. No lane waits for another, and none uses workgroup
// memory. A step runs only if the one before it has stamped all its work, so it can trust the pages that it finds.

const PAGE = 64u;
const COLUMNS = 16u;
const FALLING = 32u;

// For each set of columns, `lookup` has its rank among those of its size, and the other columns in 16 digits of
// four bits. Lists of sets follow.
const RANKS = 0u;
const FREE_COLUMNS = 0x10000u;

struct Step {
    stamp: u32,
    lanes: u32,
    // Always 2, which the compiler must not know.
    two: u32,
    // The pages that a level can hold. Levels take turns in two stretches of so many.
    capacity: u32,
    // The level in hand: the step that counted its pages, and its stretch.
    level_stamp: u32,
    first_page: u32,
    // The counters, or the records of `script`, that the step works on.
    first: u32,
    count: u32,
    // The lanes that share a page or a record.
    width: u32,
}

// A step is whole when `done` has reached `wanted`.
struct Stamp {
    wanted: atomic<u32>,
    done: atomic<u32>,
    pages: atomic<u32>,
    // The nodes or placements that it found, in two limbs.
    found: array<atomic<u32>, 2>,
}

// A row's open squares, and the diagonals through its first.
struct Row {
    rising: u32,
    falling: u32,
    open: u32,
    // Where the counters start that a queen in this row adds to.
    counters: u32,
}

// A branch is two records of `script`: the row that it placed last, and this. An *end* is three: the last two rows
// of one search, and its TallyPlace.
struct Branch {
    first_child: u32,
    past_children: u32,
    first_end: u32,
    past_ends: u32,
}

struct TallyPlace {
    start: u32,
    // White's sets of even columns in `lookup`, and what turns one into this colour's.
    first_set: u32,
    sets: u32,
    flip: u32,
}

struct Page {
    branch: u32,
    columns: u32,
    nodes: u32,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<storage, read_write> stamps: array<Stamp>;
// Two for each bucket: its size, which becomes its next free place, and its end. Then the counts of each end.
@group(0) @binding(2) var<storage, read_write> counters: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> tallies: array<atomic<u32>>;
// Both stretches of pages, and then a label for each page.
@group(0) @binding(5) var<storage, read_write> nodes: array<vec2<u32>>;
// Node n of a page is bit n / 2 of word n % 2.
@group(0) @binding(6) var<storage, read_write> planes: array<vec2<u32>>;
@group(0) @binding(7) var<storage, read> lookup: array<u32>;
@group(0) @binding(8) var<storage, read> script: array<vec4<u32>>;

// In bounds: the host makes room for a stamp for each step.
fn may_run() -> bool {
    if step.stamp == 0u {
        return true;
    }
    let wanted = atomicLoad(&stamps[step.stamp - 1u].wanted);
    return wanted != 0u && wanted == atomicLoad(&stamps[step.stamp - 1u].done);
}

// Lane 0 says how much there is to do, and counts that as a piece of work too.
fn stamp(lane: u32, all: u32, done: u32) {
    // It takes two turns of a loop, so it comes out short if a driver has begun to cut loops.
    var twice = 0u;
    for (var turn = 0u; turn < step.two; turn++) {
        twice += done + u32(lane == 0u);
    }
    if twice != 0u {
        atomicAdd(&stamps[step.stamp].done, twice);
    }
    if lane == 0u {
        atomicStore(&stamps[step.stamp].wanted, 2u * (all + 1u));
    }
}

fn report(found: vec2<u32>) {
    if any(found != vec2(0u)) {
        let high = found.y + u32(atomicAdd(&stamps[step.stamp].found[0], found.x) > ~found.x);
        if high != 0u {
            atomicAdd(&stamps[step.stamp].found[1], high);
        }
    }
}

// In bounds, here and below: an index into `script` comes from the step, or from another record of the same script.
fn row_at(index: u32) -> Row {
    let words = script[index];
    return Row(words.x, words.y, words.z, words.w);
}

fn branch_at(index: u32) -> Branch {
    let words = script[index + 1u];
    return Branch(words.x, words.y, words.z, words.w);
}

// In bounds: a whole step has found at most `capacity` pages.
fn pages_in_hand() -> u32 {
    return atomicLoad(&stamps[step.level_stamp].pages);
}

fn label_at(page: u32) -> u32 {
    return 2u * step.capacity * PAGE + page;
}

fn page_in_hand(index: u32) -> Page {
    let label = nodes[label_at(step.first_page + index)];
    return Page(label.x, label.y & 0xffffu, label.y >> 16u);
}

// In bounds: a set has 16 bits. The host gives a branch or an end counters for every rank that its rows can reach.
fn rank_of(columns: u32) -> u32 {
    return lookup[RANKS + columns];
}

// Past the last free column come taken ones.
fn free_column(page: Page, which: u32) -> u32 {
    return (lookup[FREE_COLUMNS + 2u * page.columns + which / 8u] >> (which % 8u * 4u)) & 15u;
}

// The nodes of a page that leave a cell's diagonals free. In bounds: a row's first diagonals are at most 16.
fn open_nodes(page_index: u32, row: Row, column: u32) -> vec2<u32> {
    let first = page_index * PAGE + column;
    return planes[first + row.rising] & planes[first + FALLING + row.falling];
}

fn has_square(page: Page, row: Row, column: u32) -> bool {
    return (((row.open & ~page.columns) >> column) & 1u) != 0u;
}

fn population(bits: vec2<u32>) -> u32 {
    return countOneBits(bits.x) + countOneBits(bits.y);
}

// In bounds: the host has made room for four times `count` counters.
@compute @workgroup_size(64)
fn clear(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    var done = 0u;
    for (var four = id.x; four < step.count; four += step.lanes) {
        atomicStore(&counters[4u * four], 0u);
        atomicStore(&counters[4u * four + 1u], 0u);
        atomicStore(&counters[4u * four + 2u], 0u);
        atomicStore(&counters[4u * four + 3u], 0u);
        done += 1u;
    }
    stamp(id.x, step.count, done);
}

// A record names a page of roots: a node that has up to five rows in odd columns to go, the columns left for them,
// the number of the page's first way to order those columns, and a branch. A way that fails leaves a node of zeros.
// In bounds: the host plants at most `capacity` pages.
@compute @workgroup_size(64)
fn plant(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    var done = 0u;
    for (var root = id.x; root < step.count * PAGE; root += step.lanes) {
        let record = script[step.first + root / PAGE];
        var node = record.xy;
        var columns = record.z & 0xffffu;
        var way = (record.z >> 16u) + root % PAGE;
        // The branch's row is the last in odd columns, and the others stand before it.
        let past_rows = record.w + 1u;
        for (var left = countOneBits(columns); left != 0u; left--) {
            var later = columns;
            for (var skip = way % left; skip != 0u; skip--) {
                later &= later - 1u;
            }
            let queen = later & (0u - later);
            let row = row_at(past_rows - left);
            let diagonals = vec2(queen) << vec2(row.rising, row.falling);
            let is_open = (row.open & queen) != 0u && all((node & diagonals) == diagonals);
            node = select(vec2(0u), node ^ diagonals, is_open);
            columns ^= queen;
            way /= left;
        }
        nodes[root] = select(vec2(0u), node, way == 0u);
        if root % PAGE == 0u {
            nodes[label_at(root / PAGE)] = vec2(record.w, PAGE << 16u);
        }
        done += 1u;
    }
    if id.x == 0u {
        atomicStore(&stamps[step.stamp].pages, step.count);
    }
    stamp(id.x, step.count * PAGE, done);
}

// Eight rows of two matrices of 32 × 32 bits. A vector is a row of each, and then the next row of each.
struct Band {
    a: vec4<u32>,
    b: vec4<u32>,
    c: vec4<u32>,
    d: vec4<u32>,
}

// Two rows, `distance` apart, exchange the upper one's bits outside `stays` for the lower one's inside it.
fn upper_rows(upper: vec4<u32>, lower: vec4<u32>, distance: u32, stays: u32) -> vec4<u32> {
    return (upper & vec4(stays)) | ((lower & vec4(stays)) << vec4(distance));
}

fn lower_rows(upper: vec4<u32>, lower: vec4<u32>, distance: u32, stays: u32) -> vec4<u32> {
    return ((upper >> vec4(distance)) & vec4(stays)) | (lower & vec4(~stays));
}

fn upper_band(upper: Band, lower: Band, distance: u32, stays: u32) -> Band {
    return Band(
        upper_rows(upper.a, lower.a, distance, stays),
        upper_rows(upper.b, lower.b, distance, stays),
        upper_rows(upper.c, lower.c, distance, stays),
        upper_rows(upper.d, lower.d, distance, stays),
    );
}

fn lower_band(upper: Band, lower: Band, distance: u32, stays: u32) -> Band {
    return Band(
        lower_rows(upper.a, lower.a, distance, stays),
        lower_rows(upper.b, lower.b, distance, stays),
        lower_rows(upper.c, lower.c, distance, stays),
        lower_rows(upper.d, lower.d, distance, stays),
    );
}

fn load_rows(first: u32, is_falling: bool) -> vec4<u32> {
    let one = vec4(nodes[first], nodes[first + 1u]);
    let other = vec4(nodes[first + 2u], nodes[first + 3u]);
    return select(vec4(one.xz, other.xz), vec4(one.yw, other.yw), is_falling);
}

fn load_band(first: u32, is_falling: bool) -> Band {
    return Band(
        load_rows(first, is_falling),
        load_rows(first + 4u, is_falling),
        load_rows(first + 8u, is_falling),
        load_rows(first + 12u, is_falling),
    );
}

// Each of these three makes the exchanges that remain among its rows.
fn store_4_planes(first: u32, upper: vec4<u32>, lower: vec4<u32>, in_use: vec2<u32>) {
    let one = upper_rows(upper, lower, 2u, 0x33333333u);
    let other = lower_rows(upper, lower, 2u, 0x33333333u);
    let even = upper_rows(vec4(one.xy, other.xy), vec4(one.zw, other.zw), 1u, 0x55555555u);
    let odd = lower_rows(vec4(one.xy, other.xy), vec4(one.zw, other.zw), 1u, 0x55555555u);
    planes[first] = even.xy & in_use;
    planes[first + 1u] = odd.xy & in_use;
    planes[first + 2u] = even.zw & in_use;
    planes[first + 3u] = odd.zw & in_use;
}

fn store_8_planes(first: u32, band: Band, in_use: vec2<u32>) {
    let stays = 0x0f0f0f0fu;
    store_4_planes(first, upper_rows(band.a, band.c, 4u, stays), upper_rows(band.b, band.d, 4u, stays), in_use);
    store_4_planes(first + 4u, lower_rows(band.a, band.c, 4u, stays), lower_rows(band.b, band.d, 4u, stays), in_use);
}

fn store_16_planes(first: u32, upper: Band, lower: Band, in_use: vec2<u32>) {
    store_8_planes(first, upper_band(upper, lower, 8u, 0x00ff00ffu), in_use);
    store_8_planes(first + 8u, lower_band(upper, lower, 8u, 0x00ff00ffu), in_use);
}

// A lane transposes one direction of one page in its registers, by five rounds of exchanges.
@compute @workgroup_size(64)
fn turn(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    let halves = 2u * pages_in_hand();
    let is_falling = id.x % 2u == 1u;
    var done = 0u;
    for (var half = id.x; half < halves; half += step.lanes) {
        let first = (step.first_page + half / 2u) * PAGE;
        let a = load_band(first, is_falling);
        let b = load_band(first + 16u, is_falling);
        let c = load_band(first + 32u, is_falling);
        let d = load_band(first + 48u, is_falling);
        // The rest of a bucket's last page holds what an earlier level left there.
        let bits = (vec2(page_in_hand(half / 2u).nodes) + vec2(1u, 0u)) / 2u;
        let in_use = select((vec2(1u) << bits) - 1u, vec2(~0u), bits == vec2(32u));
        let stays = 0x0000ffffu;
        store_16_planes(half * FALLING, upper_band(a, c, 16u, stays), upper_band(b, d, 16u, stays), in_use);
        store_16_planes(half * FALLING + 16u, lower_band(a, c, 16u, stays), lower_band(b, d, 16u, stays), in_use);
        done += 1u;
    }
    stamp(id.x, halves, done);
}

// The first page of a lane that shares each page with others, and the distance to its next. A few lanes are spare.
fn pages_of(lane: u32) -> vec2<u32> {
    let stride = step.lanes / step.width;
    return vec2(select(~0u, lane / step.width, lane < stride * step.width), stride);
}

fn bucket_at(page: Page, row: Row, column: u32) -> u32 {
    return row.counters + 2u * rank_of(page.columns | (1u << column));
}

@compute @workgroup_size(64)
fn measure(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    let pages = pages_in_hand();
    let own = pages_of(id.x);
    let which = id.x % step.width;
    var done = 0u;
    var found = 0u;
    for (var index = own.x; index < pages; index += own.y) {
        let page = page_in_hand(index);
        let branch = branch_at(page.branch);
        let column = free_column(page, which);
        for (var child = branch.first_child; child < branch.past_children; child += 2u) {
            let row = row_at(child);
            let children = population(open_nodes(index, row, column));
            if has_square(page, row, column) && children != 0u {
                // It cannot wrap: a node has at most one child in a bucket.
                atomicAdd(&counters[bucket_at(page, row, column)], children);
                found += children;
            }
        }
        done += 1u;
    }
    report(vec2(found, 0u));
    stamp(id.x, pages * step.width, done);
}

// A bucket that does not fit is left without a stamp. So nothing more runs, and the host tries again with less.
@compute @workgroup_size(64)
fn allot(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    var done = 0u;
    for (var bucket = id.x; bucket < step.count; bucket += step.lanes) {
        let counter = step.first + 2u * bucket;
        let size = atomicLoad(&counters[counter]);
        if size != 0u {
            let pages = (size + PAGE - 1u) / PAGE;
            let earlier = atomicAdd(&stamps[step.stamp].pages, pages);
            if earlier + pages > step.capacity {
                break;
            }
            let start = (step.first_page + earlier) * PAGE;
            atomicStore(&counters[counter], start);
            atomicStore(&counters[counter + 1u], start + size);
        }
        done += 1u;
    }
    stamp(id.x, step.count, done);
}

// Copies the nodes at `first`, `first` + 2 … that `chosen` names, with a queen on these diagonals.
fn copy_nodes(first: u32, chosen: u32, diagonals: vec2<u32>, start: u32) {
    var place = start;
    for (var rest = chosen; rest != 0u; rest &= rest - 1u) {
        nodes[place] = nodes[first + 2u * firstTrailingBit(rest)] ^ diagonals;
        place += 1u;
    }
}

// In bounds: `measure` has counted these very nodes, and `allot` has found room for them.
@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    let pages = pages_in_hand();
    let own = pages_of(id.x);
    let which = id.x % step.width;
    var done = 0u;
    for (var index = own.x; index < pages; index += own.y) {
        let page = page_in_hand(index);
        let branch = branch_at(page.branch);
        let column = free_column(page, which);
        for (var child = branch.first_child; child < branch.past_children; child += 2u) {
            let row = row_at(child);
            let chosen = open_nodes(index, row, column);
            let children = population(chosen);
            if has_square(page, row, column) && children != 0u {
                let bucket = bucket_at(page, row, column);
                let start = atomicAdd(&counters[bucket], children);
                // Whoever writes a page's first node labels it.
                let next_page = (start + PAGE - 1u) / PAGE;
                if next_page * PAGE < start + children {
                    let filled = min(atomicLoad(&counters[bucket + 1u]) - next_page * PAGE, PAGE);
                    nodes[label_at(next_page)] = vec2(child, page.columns | (1u << column) | (filled << 16u));
                }
                let first = (step.first_page + index) * PAGE;
                let diagonals = vec2(1u << column) << vec2(row.rising, row.falling);
                copy_nodes(first, chosen.x, diagonals, start);
                copy_nodes(first + 1u, chosen.y, diagonals, start + countOneBits(chosen.x));
            }
        }
        done += 1u;
    }
    stamp(id.x, pages * step.width, done);
}

// A cell of the last row: its column, the nodes that leave it open, and the columns of the row before that are in
// line with it.
struct LastCell {
    y: u32,
    open: vec2<u32>,
    in_line: u32,
}

fn last_cell(page_index: u32, page: Page, one: Row, other: Row, y: u32) -> LastCell {
    let open = select(vec2(0u), open_nodes(page_index, other, y), has_square(page, other, y));
    let diagonals = (vec2(1u << y) << vec2(other.rising, other.falling)) >> vec2(one.rising, one.falling);
    return LastCell(y, open, diagonals.x | diagonals.y | (1u << y));
}

// It cannot wrap: a node adds at most 1 to a counter.
fn count_pair(counts: u32, queen: u32, open: vec2<u32>, cell: LastCell) {
    let placements = select(0u, population(open & cell.open), (queen & cell.in_line) == 0u);
    if placements != 0u {
        atomicAdd(&counters[counts + cell.y], placements);
    }
}

// A lane has two columns y. The lanes of a page go through x together, so they add to neighbouring counters.
@compute @workgroup_size(64)
fn pair(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    let pages = pages_in_hand();
    let own = pages_of(id.x);
    let which = id.x % step.width;
    var done = 0u;
    for (var index = own.x; index < pages; index += own.y) {
        let page = page_in_hand(index);
        let branch = branch_at(page.branch);
        let ys = vec2(free_column(page, which), free_column(page, which + step.width));
        for (var end = branch.first_end; end < branch.past_ends; end += 3u) {
            let one = row_at(end);
            let other = row_at(end + 1u);
            let left = last_cell(index, page, one, other, ys.x);
            let right = last_cell(index, page, one, other, ys.y);
            for (var rest = one.open & ~page.columns; rest != 0u; rest &= rest - 1u) {
                let x = firstTrailingBit(rest);
                let counts = one.counters + COLUMNS * rank_of(page.columns | (1u << x));
                let open = open_nodes(index, one, x);
                count_pair(counts, 1u << x, open, left);
                count_pair(counts, 1u << x, open, right);
            }
        }
        done += 1u;
    }
    stamp(id.x, pages * step.width, done);
}

// A lane for each end and set. A tally that wraps shows in `sum`, which then sees fewer placements than this.
// In bounds: the host gives each tally a counter for each of its sets.
@compute @workgroup_size(64)
fn fold(@builtin(global_invocation_id) id: vec3<u32>) {
    if !may_run() {
        return;
    }
    var done = 0u;
    var found = vec2(0u);
    for (var entry = id.x; entry < step.count * step.width; entry += step.lanes) {
        let end = step.first + 3u * (entry / step.width);
        let rank = entry % step.width;
        let words = script[end + 2u];
        let tally = TallyPlace(words.x, words.y, words.z, words.w);
        if rank < tally.sets {
            let columns = lookup[tally.first_set + rank] ^ tally.flip;
            let counts = row_at(end).counters;
            var placements = 0u;
            for (var rest = columns; rest != 0u; rest &= rest - 1u) {
                let y = firstTrailingBit(rest);
                placements += atomicLoad(&counters[counts + COLUMNS * rank_of(columns ^ (1u << y)) + y]);
            }
            if placements != 0u {
                atomicAdd(&tallies[tally.start + rank], placements);
                found = add_wide(found, vec2(placements, 0u));
            }
        }
        done += 1u;
    }
    report(found);
    stamp(id.x, step.count * step.width, done);
}

// Two records for each tile: where white's and black's tallies start, their length and their sets; then how many of
// the first sets count at all, and how many twice. `step.lanes` lanes share a tile, and its total is their stamp.
@compute @workgroup_size(64)
fn sum(@builtin(global_invocation_id) id: vec3<u32>) {
    let words = script[2u * id.y];
    let starts = words.xy;
    let length = words.z;
    let sets = words.w;
    let weighted = script[2u * id.y + 1u].xy;
    var dot = vec4(0u);
    var tallied = vec2(0u);
    var entries = 0u;
    for (var entry = id.x; entry < length; entry += step.lanes) {
        let white = atomicLoad(&tallies[starts.x + entry]);
        let black = atomicLoad(&tallies[starts.y + entry]);
        let product = vec4(multiply_wide(white, black), 0u, 0u);
        let counts = vec2(entry % sets) < weighted;
        dot = add_limbs(add_limbs(dot, select(vec4(0u), product, counts.x)), select(vec4(0u), product, counts.y));
        tallied = add_wide(add_wide(tallied, vec2(white, 0u)), vec2(black, 0u));
        entries += 1u;
    }
    if entries != 0u {
        add_to_total(id.y, dot, tallied, entries);
    }
}
