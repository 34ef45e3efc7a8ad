//! Which component a sign stands for, and which signs belong to one bus.

use std::{cmp::Reverse, collections::BTreeMap};

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    named::{Signal, tidy_name},
    parts::Kind,
    set::Signals,
};
use crate::{
    block::{BlockPos, Facing},
    sim::circuit::Circuit,
};

/// The most steps from a sign to what it names.
pub(crate) const REACH: i32 = 2;
/// For a row of signs that have only numbers.
const NAMELESS_BUS: &str = "bus";
/// A sign is tried as the next bit of no more rows than this, which keeps the cost linear.
const MAX_OPEN_ROWS: usize = 1024;

/// A sign that has a component near it.
#[derive(Debug)]
pub(crate) struct Label {
    pos: BlockPos,
    text: String,
    /// What it could stand for, the likeliest first. There is at least one.
    targets: Vec<(Doubt, BlockPos)>,
}

/// The lower, the likelier.
type Doubt = u32;

impl Label {
    pub fn new(circuit: &Circuit, pos: BlockPos, text: &str) -> Option<Self> {
        let support_of = |pos: BlockPos| {
            let side = circuit.get(pos).needs_support(circuit.rules());
            side.map(|side| pos.step(side))
        };
        let support = support_of(pos);
        let around = |pos: BlockPos| Facing::ALL.map(|side| pos.step(side));
        let doubt = |target: BlockPos| {
            let sort = match Kind::of(circuit.block(target))? {
                _ if Some(target) == support => return Some(0),
                Kind::Lever | Kind::Button | Kind::Lamp | Kind::Output => 10,
                Kind::Diode | Kind::Torch => 20,
                Kind::Dust | Kind::Other => 30,
            };
            Some(if support.is_some() && support_of(target) == support {
                sort
            } else if around(pos).contains(&target) {
                sort + 1
            } else {
                sort + 2
            })
        };
        let near = [pos].into_iter().chain(support).flat_map(around);
        let mut targets: Vec<_> = near.filter_map(|it| Some((doubt(it)?, it))).collect();
        targets.sort_unstable();
        let text: String = tidy_name(text).chars().take(Signal::MAX_NAME).collect();
        (!targets.is_empty()).then_some(Self { pos, text, targets })
    }

    /// The name and the number of a sign such as `a0`, `A 3` or `sum[2]`.
    fn numbered(&self) -> Option<(&str, u32)> {
        let text = self.text.trim_end_matches([']', ')', ' ']);
        let stem = text.trim_end_matches(|it: char| it.is_ascii_digit());
        let number = text[stem.len()..].parse().ok()?;
        let separators = [' ', '[', '(', '<', '_', '-', '.', ':', '#'];
        Some((stem.trim_end_matches(separators), number))
    }

    fn doubt_of(&self, target: BlockPos) -> Option<Doubt> {
        Some(self.targets.iter().find(|it| it.1 == target)?.0)
    }
}

/// Signs whose numbers count up from `first`.
struct Row<'a> {
    first: u32,
    labels: Vec<&'a Label>,
}

/// Buses come first, and so keep their plain names. A name that is taken gets a number.
pub(crate) fn gather(labels: Vec<Label>) -> Signals {
    let (mut groups, mut singles) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for label in &labels {
        match label.numbered() {
            Some((stem, number)) => {
                let group = groups.entry(stem.to_lowercase()).or_default();
                group.push((number, label));
            }
            None => singles.push(label),
        }
    }
    let mut found = Vec::new();
    for row in groups.into_values().flat_map(rows) {
        match row.to_bus() {
            Some(bus) => found.push(bus),
            None => singles.extend(row.labels),
        }
    }
    singles.sort_by_key(|label| label.text.to_lowercase());
    let mut lone = Vec::new();
    for alike in singles.chunk_by(|one, other| one.text.to_lowercase() == other.text.to_lowercase())
    {
        match stacked_bus(alike.to_vec()) {
            Some(bus) => found.push(bus),
            None => lone.extend_from_slice(alike),
        }
    }
    let single = |label: &Label| Signal::new(&label.text, [label.targets[0].1]).ok();
    found.extend(lone.into_iter().filter_map(single));

    let mut signals = Signals::default();
    signals.add_numbered(found);
    signals
}

/// Three or more like signs at even steps are what stacking one bit leaves.
fn stacked_bus(mut labels: Vec<&Label>) -> Option<Signal> {
    labels.sort_by_key(|label| label.pos);
    let [lowest, next, _, ..] = labels[..] else {
        return None;
    };
    let is_even = |pair: &[&Label]| pair[1].pos - pair[0].pos == next.pos - lowest.pos;
    if !labels.windows(2).all(is_even) {
        return None;
    }
    let name = match lowest.numbered() {
        Some(("", _)) => NAMELESS_BUS,
        Some((stem, _)) => stem,
        None => &lowest.text,
    };
    Signal::new(name, Row { first: 0, labels }.cells()).ok()
}

/// Each sign goes on from the nearest that has the number before its own.
fn rows(mut group: Vec<(u32, &Label)>) -> Vec<Row<'_>> {
    // Some builders write what each bit is worth: 1, 2, 4, 8.
    let are_weights = group.iter().all(|it| it.0.is_power_of_two());
    if are_weights && group.iter().any(|it| it.0 > 2) {
        for (number, _) in &mut group {
            *number = number.ilog2();
        }
    }
    group.sort_by_key(|&(number, label)| (number, label.pos));

    let (mut finished, mut open) = (Vec::new(), Vec::<Row>::new());
    for alike in group.chunk_by(|one, other| one.0 == other.0) {
        let number = alike[0].0;
        let is_over = |row: &mut Row| number - row.first != row.labels.len() as u32;
        finished.extend(open.extract_if(.., is_over));
        finished.extend(open.drain(open.len().min(MAX_OPEN_ROWS)..));

        let mut pairs = Vec::new();
        for (row, Row { labels, .. }) in open.iter().enumerate() {
            let last = labels[labels.len() - 1].pos;
            let gap = |label: &Label| (label.pos - last).as_i64vec3().abs().element_sum();
            let signs = alike.iter().take(MAX_OPEN_ROWS).enumerate();
            pairs.extend(signs.map(|(sign, &(_, label))| (gap(label), row, sign)));
        }
        pairs.sort_unstable();
        let mut left: Vec<_> = alike.iter().map(|it| Some(it.1)).collect();
        for (_, row, sign) in pairs {
            if !is_over(&mut open[row]) {
                open[row].labels.extend(left[sign].take());
            }
        }
        open.extend(left.into_iter().flatten().map(|label| Row {
            first: number,
            labels: vec![label],
        }));
    }
    finished.extend(open);
    finished
}

impl Row<'_> {
    fn to_bus(&self) -> Option<Signal> {
        let [lowest, _, ..] = self.labels[..] else {
            return None;
        };
        let stem = Some(lowest.numbered()?.0).filter(|stem| !stem.is_empty());
        let stem = stem.unwrap_or(NAMELESS_BUS);
        let name = match self.first {
            0 | 1 => stem.to_owned(),
            first => format!("{stem} {first}-{}", first + (self.labels.len() as u32 - 1)),
        };
        Signal::new(&name, self.cells()).ok()
    }

    /// In a column of signs and levers most signs touch two levers, so all are read the same way if
    /// they can be.
    fn cells(&self) -> Vec<BlockPos> {
        let mut fits = HashMap::<IVec3, (usize, Doubt)>::new();
        for label in &self.labels {
            for &(doubt, target) in &label.targets {
                let (count, total) = fits.entry(target - label.pos).or_default();
                (*count, *total) = (*count + 1, *total + doubt);
            }
        }
        let shared = fits.into_iter().filter(|it| it.1.0 == self.labels.len());
        let best = shared.min_by_key(|&(offset, (_, doubt))| (doubt, offset.to_array()));
        let cell = |label: &&Label| best.map_or(label.targets[0].1, |it| label.pos + it.0);
        self.labels.iter().map(cell).collect()
    }
}

/// What the sign of a single cell says, or the name that the signs of several share.
pub(crate) fn name_of(cells: &[BlockPos], labels: &[Label]) -> Option<String> {
    let label_of = |&cell: &BlockPos| {
        let meant = labels.iter().filter_map(|label| {
            let doubt = label.doubt_of(cell)?;
            (doubt == label.targets[0].0).then_some((doubt, label))
        });
        let best = meant.min_by_key(|&(doubt, label)| (doubt, Reverse(label.pos)));
        best.map(|(_, label)| label)
    };
    let label = cells.iter().find_map(label_of)?;
    let name = match label.numbered() {
        Some((stem, _)) if cells.len() > 1 => stem,
        _ => &label.text,
    };
    (!name.is_empty()).then(|| name.to_owned())
}
