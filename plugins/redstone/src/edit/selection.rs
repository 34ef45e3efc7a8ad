//! A box with two corners and a clipboard, and what commands do with them.

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    bulk::{BulkEdit, at_rest, last_copy, volume},
    clipboard::{Clipboard, PasteAir},
    command::{EditCommand, EditDirection, PastePlace},
    count::Count,
    error::EditError,
    movement::{BlockMove, grown},
    pattern::BlockFilter,
};
use crate::{
    BlockBox, BlockCatalog, BlockPos, Circuit, Facing, Heading, Orientation, sim::circuit::Piece,
};

/// What a builder has selected and copied. It runs commands with no app at all.
///
/// ```
/// # use bevy_tickwork_redstone::{prelude::*, *};
/// let (mut circuit, mut catalog) = (Circuit::default(), BlockCatalog::default());
/// let (mut selection, mut history) = (Selection::default(), EditHistory::default());
/// for line in ["//pos1 0,0,0", "//pos2 3,0,1", "//set red_wool", "//stack 2 up"] {
///     let outcome = selection.run(&line.parse()?, &circuit, &mut catalog, Viewpoint::default())?;
///     if let EditOutcome::Edit(edit) = outcome {
///         history.rewrite(&mut circuit, edit);
///     }
/// }
/// assert_eq!(circuit.len(), 24);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default, Clone)]
pub struct Selection {
    /// One corner of the box.
    pub first: Option<BlockPos>,
    /// The opposite corner.
    pub second: Option<BlockPos>,
    /// What was last copied.
    pub clipboard: Option<Clipboard>,
    /// The box that a turn in place has just led to, and the blocks that it covers.
    covered: Option<(BlockBox, Vec<Piece>)>,
}

/// What stands in for the player whom `WorldEdit`'s commands go by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewpoint {
    /// The way that the camera looks.
    pub facing: Facing,
    /// The same, but never up or down.
    pub heading: Heading,
    /// The block under the pointer.
    pub pointed: Option<BlockPos>,
}

/// It looks north, and points at nothing.
impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            facing: Facing::North,
            heading: Heading::North,
            pointed: None,
        }
    }
}

impl Viewpoint {
    fn resolve(self, direction: EditDirection) -> Facing {
        match direction {
            EditDirection::Me => self.facing,
            EditDirection::Towards(side) => side,
            EditDirection::Turned(quarters) => {
                Orientation::turns(quarters.into()).facing(self.heading.into())
            }
        }
    }

    fn or_pointed(self, pos: Option<BlockPos>) -> Result<BlockPos, EditError> {
        pos.or(self.pointed).ok_or(EditError::NoPosition)
    }
}

/// What is left to do once a [`Selection`] has run a command.
#[derive(Debug, Clone)]
pub enum EditOutcome {
    /// Only to tell the user this.
    Said(String),
    /// To make the edit.
    Edit(BulkEdit),
    /// To let the user place the clipboard.
    Preview(PasteAir),
    /// To take back that many edits.
    Undo(u32),
    /// To make that many again.
    Redo(u32),
}

impl Selection {
    /// The selected box, which is one cell while only one corner is set.
    pub fn region(&self) -> Option<BlockBox> {
        let first = self.first.or(self.second)?;
        Some(BlockBox::between(first, self.second.unwrap_or(first)))
    }

    /// Selects a box. Each corner stays on the sides that it was on.
    pub fn select(&mut self, region: BlockBox) {
        self.covered = None;
        let (first, second) = self.first.zip(self.second).unwrap_or_default();
        let is_high = IVec3::from(first).cmpgt(second.into());
        let (low, high) = (region.low().into(), region.high().into());
        self.first = Some(IVec3::select(is_high, high, low).into());
        self.second = Some(IVec3::select(is_high, low, high).into());
    }

    /// How many blocks are selected.
    pub fn block_count(&self, circuit: &Circuit) -> usize {
        let region = self.region();
        region.map_or(0, |region| at_rest(circuit).places_in(region).len())
    }

    /// Turns or mirrors the selected blocks where they are. The box goes with them.
    ///
    /// What the box covers of its neighbors comes back if it is turned on from there.
    pub fn orient_blocks(
        &mut self,
        orientation: Orientation,
        circuit: &Circuit,
        catalog: &mut BlockCatalog,
    ) -> Result<EditOutcome, EditError> {
        let way = BlockMove::in_place(self.needed()?, orientation)?;
        let (source, target) = (way.source(), way.target());
        let earlier = self.covered.take().filter(|&(region, _)| region == source);
        let earlier = earlier.into_iter().flat_map(|(_, pieces)| pieces);
        let (mut covered, freed): (Vec<_>, Vec<_>) =
            earlier.partition(|it| target.contains(it.pos));
        let blocks = at_rest(circuit);
        let is_carried = |pos: BlockPos| {
            let other_part = blocks.cell(pos).block.other_part();
            source.contains(pos) || other_part.is_some_and(|it| source.contains(pos.step(it.0)))
        };
        let beside = blocks.places_in(target).into_iter();
        covered.extend(blocks.pieces(beside.filter(|&pos| !is_carried(pos))));

        let mut edit = BulkEdit::carry(circuit, catalog, way, PasteAir::Erases);
        edit.pieces.extend(freed);
        self.select(target);
        self.covered = Some((target, covered));
        Ok(EditOutcome::Edit(edit))
    }

    /// Does the command's part that concerns the box and the clipboard, and works out the rest. If
    /// it fails, nothing has changed.
    pub fn run(
        &mut self,
        command: &EditCommand,
        circuit: &Circuit,
        catalog: &mut BlockCatalog,
        viewpoint: Viewpoint,
    ) -> Result<EditOutcome, EditError> {
        use EditOutcome::{Edit, Said};

        self.covered.take_if(|_| !command.only_looks());
        let side = |direction| viewpoint.resolve(direction);
        Ok(match *command {
            EditCommand::First(pos) => {
                let pos = *self.first.insert(viewpoint.or_pointed(pos)?);
                Said(format!("First corner at {pos}. {}", self.describe()?))
            }
            EditCommand::Second(pos) => {
                let pos = *self.second.insert(viewpoint.or_pointed(pos)?);
                Said(format!("Second corner at {pos}. {}", self.describe()?))
            }
            EditCommand::Deselect => {
                (self.first, self.second) = (None, None);
                Said("Nothing is selected now.".to_owned())
            }
            EditCommand::Expand(by, way) => self.resize(side(way), by.map(i64::from))?,
            EditCommand::Contract(by, way) => {
                self.resize(side(way).opposite(), by.map(|it| -i64::from(it)))?
            }
            EditCommand::ExpandVertically => {
                let region = self.needed()?;
                let (low, high) = circuit.bounds().unwrap_or((region.low(), region.high()));
                let by = [(high, region.high()), (region.low(), low)];
                let by = by.map(|(top, bottom)| (i64::from(top.y) - i64::from(bottom.y)).max(0));
                self.resize(Facing::Up, by)?
            }
            EditCommand::Shift(by, way) => {
                self.select(BlockMove::along(self.needed()?, side(way), by.into())?.target());
                Said(self.describe()?)
            }
            EditCommand::Size => {
                let blocks = Count::blocks(self.block_count(circuit));
                Said(format!("{} It holds {blocks}.", self.describe()?))
            }
            EditCommand::Count(ref filter) => {
                let count = count(circuit, catalog, self.needed()?, filter);
                Said(format!("Counted {}.", Count::blocks(count)))
            }
            EditCommand::Copy => {
                let blocks = Count::blocks(self.copy(circuit, catalog)?.len());
                Said(format!("{blocks} copied."))
            }
            EditCommand::Cut => {
                let clipboard = self.copy(circuit, catalog)?;
                clipboard.is_cut = true;
                Edit(BulkEdit::cut(clipboard))
            }
            EditCommand::Paste {
                place,
                air,
                selects,
            } => {
                let clipboard = self.clipboard.as_ref().ok_or(EditError::EmptyClipboard)?;
                let (source, orientation) = (clipboard.source(), clipboard.orientation());
                let target = match place {
                    PastePlace::Preview => return Ok(EditOutcome::Preview(air)),
                    PastePlace::At(low) => BlockMove::new(source, orientation, low)?.target(),
                    PastePlace::Original => BlockMove::in_place(source, orientation)?.target(),
                };
                let edit = BulkEdit::paste(circuit, catalog, clipboard, target.low(), air)?;
                self.ending_at(selects.then_some(target), edit)
            }
            EditCommand::Fill {
                region,
                ref only,
                ref block,
            } => {
                let region = region.map_or_else(|| self.needed(), Ok)?;
                Edit(match only {
                    Some(only) => BulkEdit::replace(circuit, catalog, region, only, block)?,
                    None => BulkEdit::fill(circuit, region, block.to_cell(catalog))?,
                })
            }
            EditCommand::SetPointed(ref block) => {
                let region = viewpoint.or_pointed(None)?.into();
                Edit(BulkEdit::fill(circuit, region, block.to_cell(catalog))?)
            }
            EditCommand::Move(by, how) => {
                let way = BlockMove::along(self.needed()?, side(how.direction), by.into())?;
                let edit = BulkEdit::carry(circuit, catalog, way, how.air);
                self.ending_at(how.selects.then_some(way.target()), edit)
            }
            EditCommand::Stack(count, how) => {
                let (region, side) = (self.needed()?, side(how.direction));
                let edit = BulkEdit::stack(circuit, region, side, count, how.air)?;
                let last = last_copy(region, side, count)?;
                self.ending_at(how.selects.then_some(last), edit)
            }
            EditCommand::Rotate(quarters) => self.orient(Orientation::turns(quarters), "turned")?,
            EditCommand::Flip(direction) => {
                let heading = match direction {
                    EditDirection::Me => viewpoint.heading,
                    _ => side(direction).heading().ok_or(EditError::UpsideDown)?,
                };
                self.orient(Orientation::mirror(heading), "mirrored")?
            }
            EditCommand::Undo(times) => EditOutcome::Undo(times),
            EditCommand::Redo(times) => EditOutcome::Redo(times),
        })
    }

    fn needed(&self) -> Result<BlockBox, EditError> {
        self.region().ok_or(EditError::NoSelection)
    }

    pub(crate) fn describe(&self) -> Result<String, EditError> {
        let region = self.needed()?;
        let ([x, y, z], cells) = (region.size().to_array(), Count::of(volume(region), "cell"));
        let (low, high) = (region.low(), region.high());
        Ok(format!(
            "The selection is {x} × {y} × {z}, {cells} from {low} to {high}."
        ))
    }

    /// Moves the face on that side outwards, and then the opposite one.
    fn resize(&mut self, side: Facing, by: [i64; 2]) -> Result<EditOutcome, EditError> {
        self.select(grown(
            grown(self.needed()?, side, by[0])?,
            side.opposite(),
            by[1],
        )?);
        Ok(EditOutcome::Said(self.describe()?))
    }

    /// A box of air leaves the clipboard as it is, which may hold what was cut.
    fn copy(
        &mut self,
        circuit: &Circuit,
        catalog: &BlockCatalog,
    ) -> Result<&mut Clipboard, EditError> {
        match Clipboard::copy(circuit, catalog, self.needed()?) {
            copy if copy.is_empty() => Err(EditError::NoBlocks),
            copy => Ok(self.clipboard.insert(copy)),
        }
    }

    fn orient(&mut self, orientation: Orientation, done: &str) -> Result<EditOutcome, EditError> {
        let clipboard = self.clipboard.as_mut().ok_or(EditError::EmptyClipboard)?;
        clipboard.orient(orientation);
        Ok(EditOutcome::Said(format!("The clipboard is {done}.")))
    }

    fn ending_at(&mut self, region: Option<BlockBox>, edit: BulkEdit) -> EditOutcome {
        if let Some(region) = region {
            self.select(region);
        }
        EditOutcome::Edit(edit)
    }
}

fn count(
    circuit: &Circuit,
    catalog: &BlockCatalog,
    region: BlockBox,
    filter: &BlockFilter,
) -> u128 {
    let blocks = at_rest(circuit);
    let pieces = blocks.pieces(blocks.places_in(region));
    let mut known = HashMap::new();
    let matching = pieces.iter().filter(|piece| {
        let entry = known.entry(piece.cell);
        *entry.or_insert_with(|| filter.matches(&catalog.java_state(piece.cell)))
    });
    let air = volume(region) - pieces.len() as u128;
    matching.count() as u128 + air * u128::from(filter.matches_air())
}
