//! Edits of whole boxes, by the commands that a builder types.

mod commands;
mod machines;
mod properties;
mod seams;
mod turning;

use std::{collections::BTreeMap, path::Path};

use bevy_tickwork_redstone::{
    BlockCatalog, BlockMove, EditCommand, EditHistory, EditOutcome, Heading, Orientation, Rules,
    Selection, Viewpoint, prelude::*,
};

/// A circuit, and all that an editor keeps beside it.
#[derive(Default, Clone)]
pub struct Desk {
    pub circuit: Circuit,
    pub catalog: BlockCatalog,
    pub history: EditHistory,
    pub selection: Selection,
    pub viewpoint: Viewpoint,
}

impl Desk {
    pub fn new(rules: Rules) -> Self {
        Self {
            circuit: Circuit::new(rules),
            ..Self::default()
        }
    }

    /// With all of the build selected.
    pub fn with(build: &Build) -> Self {
        let mut desk = Self::new(build.rules());
        build.paste(&mut desk.circuit, &mut desk.catalog, BlockPos::default());
        desk.circuit.apply_edits();
        desk.selection.select(desk.circuit.bounds().unwrap().into());
        desk
    }

    /// Runs commands, which `;` separates, and returns what the last one said.
    pub fn run(&mut self, lines: &str) -> String {
        let replies = lines.split(';').map(|line| {
            let reply = self.attempt(line);
            reply.unwrap_or_else(|error| panic!("{line}: {error}"))
        });
        replies.fold(String::new(), |_, reply| reply)
    }

    pub fn attempt(&mut self, line: &str) -> Result<String, Box<dyn std::error::Error>> {
        let (command, catalog) = (line.parse::<EditCommand>()?, &mut self.catalog);
        let outcome = self
            .selection
            .run(&command, &self.circuit, catalog, self.viewpoint)?;
        Ok(self.carry_out(outcome))
    }

    /// Turns the selected blocks where they are.
    pub fn orient(&mut self, orientation: Orientation) -> BlockMove {
        let way = BlockMove::in_place(self.selection.region().unwrap(), orientation);
        let outcome = self
            .selection
            .orient_blocks(orientation, &self.circuit, &mut self.catalog);
        self.carry_out(outcome.unwrap());
        way.unwrap()
    }

    fn carry_out(&mut self, outcome: EditOutcome) -> String {
        let applied = match outcome {
            EditOutcome::Said(text) => return text,
            EditOutcome::Edit(edit) => self.history.rewrite(&mut self.circuit, edit),
            EditOutcome::Undo(_) => self.history.undo(&mut self.circuit),
            EditOutcome::Redo(_) => self.history.redo(&mut self.circuit),
            EditOutcome::Preview(_) => None,
        };
        applied.map_or("0 blocks changed".to_owned(), |it| it.to_string())
    }

    pub fn describe(&self, [x, y, z]: [i32; 3]) -> String {
        self.catalog
            .describe(self.circuit.get(BlockPos::new(x, y, z)))
    }

    /// The names of that many blocks from the origin eastwards, with `-` for air.
    pub fn row(&self, length: i32) -> String {
        let names = (0..length).map(|x| match self.describe([x, 0, 0]).split('[').next() {
            Some("air") | None => "-".to_owned(),
            Some(name) => name.to_owned(),
        });
        names.collect::<Vec<_>>().join(" ")
    }

    /// Every block with its state and its items.
    pub fn picture(&self) -> BTreeMap<BlockPos, String> {
        let entry = |(pos, cell)| {
            // A turn spells out the direction that a block has by default.
            let block = self.catalog.describe(cell).replace("[facing=north]", "");
            let items = self.circuit.inventory(pos);
            (
                pos,
                format!(
                    "{block} {:?}",
                    items.map(|it| it.iter().collect::<Vec<_>>())
                ),
            )
        };
        self.circuit.cells().map(entry).collect()
    }
}

pub fn demo(name: &str) -> Build {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/circuits");
    Build::open(folder.join(name)).unwrap()
}

pub fn orientations() -> impl Iterator<Item = Orientation> {
    let turns = (0..4).map(Orientation::turns);
    turns.flat_map(|it| [it, it.then(Orientation::mirror(Heading::East))])
}
