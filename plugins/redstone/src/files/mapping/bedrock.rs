//! Bedrock's block states, old and new, to and from Java's notation.

use super::{
    WATERLOGGED, heading_of,
    name_table::{BLOCKS, Fit, Translation},
};
use crate::{
    Facing, Rules,
    block::named_state::{NamedState, Property},
    files::format::PAIR_OFFSET,
    files::nbt::{Compound, Nbt},
};

/// In the tables, this marks a field of Bedrock's block entity.
const FIELD: &str = "data.";
/// The fields of Bedrock's block entities that are part of the block state in Java.
pub(super) const STATE_FIELDS: &str = "Base color facing note SkullType Rotation PlantBlock";
/// The angle between two of the sixteen ways that a head can face.
const DEGREES_PER_TURN: f32 = 22.5;

/// The block in Java's notation. Its state is valid there, unless its name is unknown.
pub(super) fn to_java(bedrock: &NamedState, data: &Compound) -> Translation {
    let is_wet = bedrock.is(WATERLOGGED);
    let whole = with_fields(bedrock.clone(), data).with(WATERLOGGED, is_wet);
    let mut java = translate(&whole, Rules::Java);
    if java.state.word("type") == Some("single")
        && let Some(half) = chest_type(&java.state, data)
    {
        java.state = java.state.with("type", half);
    }
    java
}

/// The block as Bedrock has it, and the fields that its block entity needs.
pub(super) fn from_java(java: &NamedState) -> (Translation, Compound) {
    let mut bedrock = translate(java, Rules::Bedrock);
    let mut state = NamedState::new(bedrock.state.name());
    let mut data = Compound::default();
    for (key, value) in bedrock.state.properties() {
        match key.strip_prefix(FIELD) {
            Some(field) => data.insert(field, to_field(field, value)),
            None if key == WATERLOGGED => {}
            None => state = state.with(key, value.clone()),
        }
    }
    // Any of Bedrock's blocks can have water in its second layer.
    if java.is(WATERLOGGED) || bedrock.state.is(WATERLOGGED) {
        state = state.with(WATERLOGGED, true);
    }
    bedrock.state = state;
    (bedrock, data)
}

fn translate(state: &NamedState, edition: Rules) -> Translation {
    BLOCKS
        .translate(state, edition)
        .or_else(|| translate_as_spruce(state, edition))
        .unwrap_or_else(|| Translation {
            state: NamedState::new(state.name()),
            fit: Fit::Unknown,
            misfit: None,
            holds_water: false,
        })
}

/// The button, door or slab of a material that is newer than the tables has the usual properties.
fn translate_as_spruce(state: &NamedState, edition: Rules) -> Option<Translation> {
    const MODEL: &str = "spruce";

    let name = state.name();
    if name.contains(':') {
        return None;
    }
    name.match_indices('_').find_map(|(index, _)| {
        let (material, shape) = name.split_at(index);
        let model = state.clone().renamed(format!("{MODEL}{shape}"));
        let mut translation = BLOCKS.translate(&model, edition)?;
        let name = translation.state.name().replacen(MODEL, material, 1);
        translation.state = translation.state.renamed(name);
        translation.fit = Fit::Unknown;
        Some(translation)
    })
}

/// Adds the fields of the block entity that the tables go by.
fn with_fields(mut state: NamedState, data: &Compound) -> NamedState {
    for (field, value) in data.iter() {
        let value = match (field, value) {
            ("Rotation", Nbt::Float(degrees)) => {
                Property::Number(((degrees / DEGREES_PER_TURN).round() as i32).rem_euclid(16))
            }
            ("PlantBlock", Nbt::Compound(plant)) => plant_name(plant).as_str().into(),
            ("RecordItem" | "book", _) => Property::Flag(true),
            _ => match value.get() {
                Some(number) if super::matches_any(field, STATE_FIELDS) => Property::Number(number),
                _ => continue,
            },
        };
        state = state.with(&format!("{FIELD}{field}"), value);
    }
    state
}

/// Java's name for what is in a flower pot.
fn plant_name(plant: &Compound) -> String {
    let mut state = NamedState::new(plant.get("name").unwrap_or_default());
    let states: Option<&Compound> = plant.get("states");
    for (key, value) in states.into_iter().flat_map(Compound::iter) {
        if let Nbt::Text(word) = value {
            state = state.with(key, word.as_str());
        }
    }
    translate(&state, Rules::Java).state.name().to_owned()
}

fn to_field(field: &str, value: &Property) -> Nbt {
    match (field, value) {
        ("Base", &Property::Number(colour)) => Nbt::Int(colour),
        ("Rotation", &Property::Number(turns)) => Nbt::Float(turns as f32 * DEGREES_PER_TURN),
        (_, Property::Word(plant)) => {
            let (plant, _) = from_java(&NamedState::new(plant));
            let states = plant.state.properties();
            let states = states.map(|(key, value)| (key, to_state(value)));
            Nbt::from([
                ("name", Nbt::Text(plant.state.namespaced_name())),
                ("states", Nbt::Compound(states.collect())),
            ])
        }
        (_, &Property::Number(number)) => Nbt::Byte(number as i8),
        (_, flag) => to_state(flag),
    }
}

fn to_state(value: &Property) -> Nbt {
    match value {
        Property::Flag(flag) => Nbt::Byte((*flag).into()),
        Property::Number(number) => Nbt::Int(*number),
        Property::Word(word) => Nbt::Text(word.clone()),
    }
}

fn chest_type(java: &NamedState, data: &Compound) -> Option<&'static str> {
    let left = Facing::from(heading_of(java)?.clockwise()).offset();
    let pair = [data.get::<i32>(PAIR_OFFSET[0])?, data.get(PAIR_OFFSET[1])?];
    let halves = [(left, "left"), (-left, "right")];
    let half = halves.iter().find(|(side, _)| pair == [side.x, side.z]);
    half.map(|half| half.1)
}
