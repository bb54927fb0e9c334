//! Disjoint sets of numbers.

pub struct Sets {
    parents: Vec<usize>,
}

impl Sets {
    /// The numbers below `count`, each on its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// A new number, on its own.
    pub fn add(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    /// The least number in the set of `member`.
    pub fn least(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Returns false if they were in one set already.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.least(one), self.least(other));
        self.parents[one.max(other)] = one.min(other);
        one != other
    }

    /// Each number's set, counted from 0 in the order of first appearance.
    pub fn numbered(mut self) -> Vec<usize> {
        let (mut numbers, mut next) = (Vec::with_capacity(self.parents.len()), 0);
        for member in 0..self.parents.len() {
            let least = self.least(member);
            numbers.push(if least == member { next } else { numbers[least] });
            next += usize::from(least == member);
        }
        numbers
    }
}

/// Two cells, by their places in reading order, and how much speaks for their being in different regions.
#[derive(Clone, Copy)]
pub struct Link {
    pub cells: [usize; 2],
    pub weight: f32,
}

/// Joins the cells along their lightest links until `sets` are left, and returns each cell's set.
pub fn join_lightest(cells: usize, links: &[Link], sets: usize) -> Vec<usize> {
    let mut links = links.to_vec();
    links.sort_by(|one, other| one.weight.total_cmp(&other.weight));
    let mut joined = Sets::new(cells);
    links.iter().filter(|link| joined.join(link.cells[0], link.cells[1])).take(cells - sets).for_each(drop);
    joined.numbered()
}
