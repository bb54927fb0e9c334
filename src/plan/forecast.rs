//! Forecasts the size of a search tree by following a small random sample of it, level by level.
//! This is Knuth's estimator with many probes at once, which steadies it.

const SAMPLE: usize = 192;

/// The same numbers on every machine and in every release, which a generator crate does not promise.
pub struct Dice(u64);

impl Dice {
    pub fn new() -> Self {
        Self(1)
    }

    /// A number below `bound`, from Knuth's MMIX generator.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(self.0) * bound as u128) >> 64) as usize
    }

    /// At most `SAMPLE` numbers below `count`, one from each of as many even stretches.
    pub fn spread(&mut self, count: usize) -> impl Iterator<Item = usize> {
        let stretches = count.min(SAMPLE);
        let start = move |stretch: usize| (stretch as u64 * count as u64 / stretches as u64) as usize;
        (0..stretches).map(move |stretch| start(stretch) + self.below(start(stretch + 1) - start(stretch)))
    }
}

/// The expected number of nodes at the level of `roots` and at each of the `levels` below.
/// `children` gets a node's distance from the roots, and appends its children.
pub fn level_sizes<Node: Copy>(
    roots: &[Node],
    levels: usize,
    mut children: impl FnMut(usize, Node, &mut Vec<Node>),
) -> Vec<f64> {
    let mut dice = Dice::new();
    let mut sizes = vec![roots.len() as f64];
    let mut sample: Vec<Node> = dice.spread(roots.len()).map(|index| roots[index]).collect();
    let mut next = Vec::new();
    for level in 0..levels {
        next.clear();
        sample.iter().for_each(|&node| children(level, node, &mut next));
        sizes.push(sizes[level] * next.len() as f64 / sample.len().max(1) as f64);
        sample = dice.spread(next.len()).map(|index| next[index]).collect();
    }
    sizes
}
