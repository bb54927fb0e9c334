//! Counts how often waves go round the loops of `shaders/bulk.wgsl`, by searching random fans of an even board and
//! dealing their pages to lanes as the shader does. A wave goes round a loop as often as its busiest lane.

use std::collections::BTreeMap;

use fastrand::Rng;

pub const WAVE: usize = 64;
const PAGE: usize = 64;
const OUTER_ROWS: usize = 8;
const FANS: usize = 100;

#[derive(Default)]
pub struct Sample {
    /// For each step, the trips round each of its loops, in the order of the source.
    pub trips: BTreeMap<&'static str, Vec<f64>>,
    pub placements: f64,
}

/// The diagonals that are taken, in each direction.
type Node = [u32; 2];
/// By the set of even columns.
type Buckets = BTreeMap<u32, Vec<Node>>;

struct Fan<'a> {
    lines: usize,
    /// What a trip counts for.
    weight: f64,
    sample: &'a mut Sample,
}

/// Each row set and choice is as likely as any other, as in the plan. Both colours look alike.
pub fn measure(size: usize) -> Sample {
    let (mut sample, mut random, lines) = (Sample::default(), Rng::with_seed(1), size / 2);
    for _ in 0..FANS {
        let halves = std::iter::repeat_with(|| [(); 3].map(|()| random.u32(..1 << lines)));
        let [odd, even, choice] =
            { halves }.find(|all| all.iter().all(|half| half.count_ones() == all[0].count_ones())).unwrap();
        let central = (1 << (lines - OUTER_ROWS / 2)) - (1 << (OUTER_ROWS / 2));
        let is_kin = |half: &u32| half.count_ones() == even.count_ones() && (half ^ even) & central == 0;
        let rows = |half: u32, parity: usize| {
            let mut rows = Vec::from_iter(members(half).map(|line| 2 * line + parity));
            rows.sort_by_key(|row| (2 * row).abs_diff(size - 1));
            rows
        };
        let mut ends = Vec::from_iter((0..1 << lines).filter(is_kin).map(|half| rows(half, 0)));
        ends.sort();
        let mut fan = Fan { lines, weight: 1.0 / ends.len() as f64, sample: &mut sample };
        let roots = fan.plant(&rows(odd, 1), choice, [0; 2]);
        fan.search(&Buckets::from([(0, roots)]), &ends, 0);
    }
    sample
}

impl Fan<'_> {
    fn add(&mut self, step: &'static str, waves: f64, trips: &[usize]) {
        let sums = self.sample.trips.entry(step).or_insert_with(|| vec![0.0; trips.len()]);
        sums.iter_mut().zip(trips).for_each(|(sum, &trips)| *sum += self.weight * waves * trips as f64);
    }

    /// The device gets two pages for each node that has five rows to go, whether their nodes live or not.
    fn plant(&mut self, rows: &[usize], columns: u32, node: Node) -> Vec<Node> {
        let Some((&row, later)) = rows.split_first() else { return vec![node] };
        let children = members(columns & open(node, row)).map(|x| (x, with_queen(node, row, x)));
        let mut roots =
            Vec::from_iter(children.flat_map(|(x, child)| self.plant(later, columns ^ 1 << x, child)));
        if rows.len() == 5 {
            self.add("plant", 2.0, &[1, 5, 10]);
            roots.resize(2 * PAGE, [u32::MAX; 2]);
        }
        roots
    }

    fn search(&mut self, buckets: &Buckets, ends: &[Vec<usize>], placed: usize) {
        let pages = Vec::from_iter(
            buckets.iter().flat_map(|(&set, nodes)| nodes.chunks(PAGE).map(move |page| (set, page))),
        );
        let (width, sets) = (self.lines - placed, subsets(self.lines, placed + 1));
        let waves = |lanes: usize| lanes as f64 / WAVE as f64;
        self.add("turn", waves(2 * pages.len()), &[1]);
        if ends[0].len() == placed + 2 {
            self.add("pair", waves(pages.len() * width.div_ceil(2)), &[1, ends.len(), ends.len() * width]);
            self.add("clear", waves(ends.len() * 4 * sets), &[1]);
            let folded = waves(ends.len() * subsets(self.lines, self.lines / 2));
            self.add("fold", folded, &[1, placed + 2]);
            self.add("sum", folded / 2.0, &[1]);
            return ends.iter().for_each(|end| self.count_placements(&pages, end[placed], end[placed + 1]));
        }
        let branches = Vec::from_iter(ends.chunk_by(|one, other| one[placed] == other[placed]));
        self.add("measure", waves(pages.len() * width), &[1, branches.len()]);
        self.add("scatter", waves(pages.len() * width), &[1, branches.len(), 0, 0]);
        for ends in branches {
            self.add("clear", waves(sets / 2), &[1]);
            self.add("allot", waves(sets), &[1]);
            let children = self.scatter(&pages, ends[0][placed]);
            self.search(&children, ends, placed + 1);
        }
    }

    fn scatter(&mut self, pages: &[(u32, &[Node])], row: usize) -> Buckets {
        let (mut children, mut copies) = (Buckets::new(), Vec::new());
        for (set, page, x) in
            pages.iter().flat_map(|&(set, page)| members(self.free(set)).map(move |x| (set, page, x)))
        {
            let (mut by_word, bucket) = ([0; 2], children.entry(set | 1 << x).or_default());
            for (place, &node) in page.iter().enumerate().filter(|&(_, &node)| open(node, row) >> x & 1 == 1)
            {
                bucket.push(with_queen(node, row, x));
                by_word[place % 2] += 1;
            }
            copies.push(by_word);
        }
        for wave in copies.chunks(WAVE) {
            let [even, odd] = [0, 1].map(|word| wave.iter().map(|lane| lane[word]).max().unwrap_or(0));
            self.add("scatter", 1.0, &[0, 0, even, odd]);
        }
        children
    }

    fn count_placements(&mut self, pages: &[(u32, &[Node])], row: usize, last_row: usize) {
        for &(set, page) in pages {
            let free = self.free(set);
            let after = |node: Node, x: usize| {
                (open(with_queen(node, row, x), last_row) & (free ^ 1 << x)).count_ones()
            };
            let of_node = |&node: &Node| members(open(node, row) & free).map(|x| after(node, x)).sum::<u32>();
            self.sample.placements += self.weight * f64::from(page.iter().map(of_node).sum::<u32>());
        }
    }

    fn free(&self, set: u32) -> u32 {
        ((1 << self.lines) - 1) ^ set
    }
}

/// The diagonals through a row's first white square.
fn shifts(row: usize) -> [usize; 2] {
    [row.div_ceil(2), (31 + row % 2 - row) / 2]
}

fn open(node: Node, row: usize) -> u32 {
    !(node[0] >> shifts(row)[0] | node[1] >> shifts(row)[1])
}

fn with_queen(node: Node, row: usize, column: usize) -> Node {
    [0, 1].map(|direction| node[direction] | 1 << column << shifts(row)[direction])
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

fn subsets(all: usize, chosen: usize) -> usize {
    (0..chosen).fold(1, |ways, index| ways * (all - index) / (index + 1))
}
