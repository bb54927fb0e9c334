//! Telling what is not a board is slow work, so a file may hold only so much of it.

use super::draft::Draft;

/// The bytes that a file may hold before its first right board.
const AT_FIRST: usize = 2 << 20;

/// The bytes that each cell of a right board adds: more than the wordiest form takes.
const FOR_A_CELL: usize = 128;

/// No attempt to read a value looks at more than about this many bytes of it.
pub const ONE_ATTEMPT: usize = 1 << 16;

#[derive(Default)]
pub struct Allowance {
    earned: usize,
    spent: usize,
}

impl Allowance {
    pub fn earn(&mut self, draft: &Draft) {
        self.earned += draft.size().map_or(0, |size| size * size * FOR_A_CELL);
    }

    pub fn spend(&mut self, bytes: usize) {
        self.spent += bytes;
    }

    /// Why reading ends here, if it does.
    pub fn check(&self) -> Result<(), String> {
        if self.spent <= AT_FIRST + self.earned {
            return Ok(());
        }
        Err(format!("more than {} MiB of the file is no part of a right board", AT_FIRST >> 20))
    }
}
