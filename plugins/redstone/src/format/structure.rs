use bevy::{math::IVec3, platform::collections::HashMap};

use crate::{
    BuildError, Rules,
    named::{NamedState, Property, plain},
    nbt::{Compound, Nbt},
};

/// Sponge schematics can say no more.
const MAX_SIDE: i32 = u16::MAX as i32;
const MAX_CELLS: u64 = 1 << 28;
const MAX_BLOCKS: usize = 1 << 24;
/// More than twice what the game has.
const MAX_STATES: usize = 1 << 16;
const MAX_STATE_BYTES: usize = 512;

/// What all the formats have in common, in the words of one edition.
#[derive(Debug)]
pub(crate) struct Structure {
    pub edition: Rules,
    pub size: IVec3,
    pub palette: Vec<SavedState>,
    /// Everything but air. Of two cells at one position, the later counts.
    pub cells: Vec<Cell>,
    /// Block entities, with their `id` and without their position.
    pub data: HashMap<IVec3, Compound>,
    /// The kind and position of each mob, cart, item frame and the like.
    pub entities: Vec<(String, IVec3)>,
    /// Where the game had a block update scheduled.
    pub pending_ticks: Vec<IVec3>,
    palette_index: HashMap<SavedState, u32>,
}

/// A block state with the game version that wrote it, from which the game upgrades old names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct SavedState {
    pub state: NamedState,
    pub version: Option<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    pub pos: IVec3,
    /// An index into the palette.
    pub entry: u32,
}

impl Structure {
    pub(crate) fn new(edition: Rules, size: IVec3) -> Result<Self, BuildError> {
        volume(size)?;
        Ok(Self {
            edition,
            size,
            palette: Vec::new(),
            cells: Vec::new(),
            data: HashMap::new(),
            entities: Vec::new(),
            pending_ticks: Vec::new(),
            palette_index: HashMap::new(),
        })
    }

    /// The state's place in the palette, or `None` for air.
    pub(crate) fn intern(
        &mut self,
        state: NamedState,
        version: Option<i32>,
    ) -> Result<Option<u32>, BuildError> {
        if state.is_air() {
            return Ok(None);
        }
        if state.to_string().len() > MAX_STATE_BYTES {
            let cause = format!("a block state in it is over {MAX_STATE_BYTES} bytes long");
            return Err(BuildError::TooLarge(cause));
        }
        let saved = SavedState { state, version };
        if let Some(&entry) = self.palette_index.get(&saved) {
            return Ok(Some(entry));
        }
        if self.palette.len() == MAX_STATES {
            let cause = format!("it has over {MAX_STATES} different block states");
            return Err(BuildError::TooLarge(cause));
        }
        let entry = self.palette.len() as u32;
        self.palette.push(saved.clone());
        self.palette_index.insert(saved, entry);
        Ok(Some(entry))
    }

    /// Interns a list of `{Name, Properties}`, as two of the Java formats have.
    pub(super) fn intern_java_palette(
        &mut self,
        palette: &[Nbt],
        version: Option<i32>,
    ) -> Result<Vec<Option<u32>>, BuildError> {
        let intern = |entry: &Nbt| {
            let entry: &Compound = entry.require("palette entry")?;
            let mut state = NamedState::new(entry.require("Name")?);
            let properties: Option<&Compound> = entry.get("Properties");
            for (key, value) in properties.into_iter().flat_map(Compound::iter) {
                state = state.with(key, Property::from_java(value.require(key)?));
            }
            self.intern(state, version)
        };
        palette.iter().map(intern).collect()
    }

    pub(crate) fn push(&mut self, pos: IVec3, entry: u32) -> Result<(), BuildError> {
        if pos.min_element() < 0 || pos.cmpge(self.size).any() {
            let IVec3 { x, y, z } = pos;
            let cause = format!("the block at {x},{y},{z} is outside its size");
            return Err(BuildError::Damaged(cause));
        }
        if self.cells.len() == MAX_BLOCKS {
            let cause = format!("it has over {MAX_BLOCKS} blocks");
            return Err(BuildError::TooLarge(cause));
        }
        self.cells.push(Cell { pos, entry });
        Ok(())
    }

    /// Keeps a block entity, less the position that each format spells in its own way.
    pub(super) fn keep_data(&mut self, pos: IVec3, mut data: Compound) {
        for key in ["x", "y", "z", "Pos"] {
            data.remove(key);
        }
        if let Some(id) = data.remove("Id") {
            data.insert("id", id);
        }
        self.data.insert(pos, data);
    }

    /// Notes an entity whose `Pos` is measured from `origin`.
    pub(super) fn note_entity(&mut self, kind: Option<&str>, pos: Option<&[Nbt]>, origin: IVec3) {
        let coordinate = |axis: usize| match pos.and_then(|pos| pos.get(axis)) {
            Some(Nbt::Float(number)) => number.floor() as i32,
            Some(Nbt::Double(number)) => number.floor() as i32,
            _ => 0,
        };
        let pos = IVec3::from_array([0, 1, 2].map(coordinate)).saturating_add(origin);
        (self.entities).push((plain(kind.unwrap_or("entity")).to_owned(), pos));
    }
}

/// The number of cells in a box, which must be within the limits.
pub(super) fn volume(size: IVec3) -> Result<usize, BuildError> {
    let IVec3 { x, y, z } = size;
    if size.min_element() < 0 {
        return Err(BuildError::damaged(format!("its size is {x}x{y}x{z}")));
    }
    if size.max_element() > MAX_SIDE {
        let cause = format!("it is {x}x{y}x{z}, and a side can be {MAX_SIDE} at most");
        return Err(BuildError::TooLarge(cause));
    }
    let cells = size.as_u64vec3().element_product();
    if cells > MAX_CELLS {
        let cause = format!("it is {x}x{y}x{z}, which is over {MAX_CELLS} cells");
        return Err(BuildError::TooLarge(cause));
    }
    Ok(cells as usize)
}

/// Every position in a box, in the order of the Java formats: x runs fastest, then z.
pub(super) fn java_order(size: IVec3) -> impl Iterator<Item = IVec3> {
    // With no width, the other two sides could still be billions of empty rows.
    let height = if size.min_element() == 0 { 0 } else { size.y };
    (0..height)
        .flat_map(move |y| (0..size.z).flat_map(move |z| (0..size.x).map(move |x| (x, y, z))))
        .map(IVec3::from)
}

/// What a cell's number stands for in a file's own palette.
pub(super) fn look_up<T: Copy>(palette: &[T], number: i64) -> Result<T, BuildError> {
    let entry = usize::try_from(number).ok().and_then(|i| palette.get(i));
    entry.copied().ok_or_else(|| not_in_palette(number))
}

pub(super) fn not_in_palette(number: i64) -> BuildError {
    BuildError::damaged(format!("block number {number} is not in the palette"))
}

/// A field that holds three ints.
pub(super) fn triple(compound: &Compound, name: &str) -> Result<IVec3, BuildError> {
    <[i32; 3]>::try_from(compound.require::<&[i32]>(name)?)
        .map(IVec3::from_array)
        .map_err(|_| BuildError::damaged(format!("`{name}` should hold three numbers")))
}

/// The fields `x`, `y` and `z`.
pub(super) fn xyz(compound: &Compound) -> Result<IVec3, BuildError> {
    let [x, y, z] = ["x", "y", "z"].map(|axis| compound.require(axis));
    Ok(IVec3::new(x?, y?, z?))
}
