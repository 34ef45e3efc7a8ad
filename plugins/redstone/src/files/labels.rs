//! The names that a circuit's signs give to its components.

use bevy::{math::IVec3, platform::collections::HashSet};

use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, Circuit, SignText, Signals,
    signal::labels::{self, Label},
};

/// A name takes in a further line of its sign only while it stays within so many characters. What
/// follows a heading is mostly remarks.
const BRIEF_NAME: usize = 20;
/// What the rules and arrows around a name are drawn with.
const DECORATION: [char; 9] = [' ', '-', '=', '*', '<', '>', '^', '←', '→'];

impl BlockCatalog {
    /// The signals that the signs in `circuit` name.
    ///
    /// A sign names the component that it hangs on, or else one that is on the same block or beside
    /// it. Signs such as `a0` to `a7`, `A 3` or `sum[2]` make a bus.
    pub fn signals_on_signs(&self, circuit: &Circuit) -> Signals {
        labels::gather(self.labels(circuit, circuit.cells()))
    }

    /// The name that the signs around `cells` give to them, if they give one.
    pub fn name_on_signs(&self, circuit: &Circuit, cells: &[BlockPos]) -> Option<String> {
        let span = || -labels::REACH..=labels::REACH;
        let offsets = span()
            .flat_map(|x| span().flat_map(move |y| span().map(move |z| IVec3::new(x, y, z))))
            .filter(|offset| offset.abs().element_sum() <= labels::REACH);
        let mut seen = HashSet::new();
        let near = offsets
            .flat_map(|offset| cells.iter().map(move |&pos| pos + offset))
            .filter(|&pos| seen.insert(pos) && matches!(circuit.block(pos), Block::Inert(_)))
            .map(|pos| (pos, circuit.get(pos)));
        labels::name_of(cells, &self.labels(circuit, near))
    }

    fn labels(
        &self,
        circuit: &Circuit,
        cells: impl Iterator<Item = (BlockPos, BlockCell)>,
    ) -> Vec<Label> {
        let label = |(pos, cell)| Label::new(circuit, pos, &heading(&self.sign(cell)?)?);
        cells.filter_map(label).collect()
    }
}

/// The first words of a sign, without the lines that only have arrows or rules.
fn heading(sign: &SignText) -> Option<String> {
    [&sign.front, &sign.back].into_iter().find_map(|side| {
        let lines = side.iter().map(|line| line.trim_matches(DECORATION));
        let mut lines = lines.filter(|line| line.contains(char::is_alphanumeric));
        let mut name = lines.next()?.to_owned();
        for line in lines {
            let is_number = line.len() <= 2 && line.parse::<u8>().is_ok();
            let is_remark = !is_number && !line.starts_with(char::is_alphabetic);
            if is_remark || name.chars().count() + 1 + line.chars().count() > BRIEF_NAME {
                break;
            }
            name = format!("{name} {line}");
        }
        Some(name)
    })
}
