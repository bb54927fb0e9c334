//! What `bulk` costs for each placement: the length of each compiled loop, times how often a wave goes round it.

use crate::driver::{self, Kernel, Result};
use crate::trips::{self, WAVE};

const SIZE: usize = 28;

pub fn report(family: &str) -> Result<()> {
    let (sample, mut total) = (trips::measure(SIZE), 0.0);
    println!("\nbulk at N={SIZE}. A wave's instruction counts {WAVE} times, even for its idle lanes.\n");
    println!("step     registers  scratch  local memory  loops, outermost first  for each placement");
    for (step, trips) in &sample.trips {
        let dump =
            driver::dump(&Kernel { files: &["limbs", "bulk"], entry_point: step, constants: &[] }, family)?;
        let lengths = loop_lengths(&driver::listing(&dump).ok_or("the driver printed no listing")?);
        // The last loop runs once for each lane, as it stamps its work.
        let lengths = lengths.split_last().map(|(_, others)| others).filter(|it| it.len() == trips.len());
        let lengths = lengths.ok_or_else(|| format!("`{step}` has other loops than the model"))?;
        let [registers, scratch, local] =
            ["VGPRs", "Scratch size", "LDS size"].map(|name| driver::statistic(&dump, name));
        let instructions: f64 = lengths.iter().zip(trips).map(|(&length, trips)| length as f64 * trips).sum();
        let (each, lengths) = (instructions * WAVE as f64 / sample.placements, format!("{lengths:?}"));
        println!("{step:<8} {:>9}  {:>7}  {:>12}  {lengths:<22}  {each:>18.1}", registers?, scratch?, local?);
        total += each;
    }
    println!("all{total:>82.1}");
    Ok(())
}

/// The instructions of each loop, less those of the loops inside it. Every branch counts as taken.
fn loop_lengths(lines: &[&str]) -> Vec<usize> {
    let loops = driver::loops(lines);
    let innermost = |line: usize| loops.iter().rposition(|range| range.contains(&line));
    let own_lines = |index: usize| {
        Vec::from_iter(
            loops[index].clone().filter(|&line| innermost(line) == Some(index)).map(|line| lines[line]),
        )
    };
    (0..loops.len()).map(|index| driver::instructions(&own_lines(index)).count()).collect()
}
