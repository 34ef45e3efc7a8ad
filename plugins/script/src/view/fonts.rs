//! Characters that the theme's font lacks.
//!
//! Whatever layout leaves as a box is looked for in the app's other fonts, then in the system's,
//! and is reported if none has it. This file finds the boxes, `fallbacks` chooses fonts for them,
//! and `system` lists what is installed.

mod fallbacks;
mod system;

use std::collections::BTreeSet;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
    text::{ComputedTextBlock, FontCx, load_font_assets_into_font_collection},
    ui::{UiSystems, widget::TextUiReader},
};
use bevy_tickwork_core::{Wake, WakeRequests};
use fallbacks::FontFallbacks;
use fontique::Blob;

use super::{reader::ReaderState, stage::fill_label, ui::ScaledTheme};

/// The most characters that one report names.
const MAX_NAMED: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FontsInUse>()
        .init_resource::<FontFallbacks>()
        .add_systems(Startup, share_font_files)
        .add_systems(
            PostUpdate,
            (
                restore_fallbacks
                    .after(load_font_assets_into_font_collection)
                    .before(UiSystems::Content),
                (keep_fonts_loaded, find_missing_characters).after(UiSystems::PostLayout),
            ),
        );
}

/// The characters that a stage has told its reader that no font has.
#[derive(Component, Default)]
pub(super) struct ReportedCharacters(HashSet<char>);

/// With `system_font_discovery` on, Bevy forgets a system font two frames after it was used. Each
/// time that it reads the file again it makes a new glyph atlas, which it never frees.
#[derive(Resource, Default)]
struct FontsInUse(HashMap<u64, Blob<u8>>);

/// A shared cache finds a file for as long as anyone holds it.
fn share_font_files(mut fonts: ResMut<FontCx>) {
    fonts.source_cache.make_shared();
}

/// Bevy empties its font collection whenever a font asset is removed.
fn restore_fallbacks(fallbacks: Res<FontFallbacks>, mut fonts: ResMut<FontCx>) {
    fallbacks.install(&mut fonts.collection);
}

fn keep_fonts_loaded(
    blocks: Query<(Entity, &ComputedTextBlock), Changed<ComputedTextBlock>>,
    parents: Query<&ChildOf>,
    stages: Query<(), With<ReaderState>>,
    mut in_use: ResMut<FontsInUse>,
) {
    for (entity, block) in &blocks {
        if !parents
            .iter_ancestors(entity)
            .any(|ancestor| stages.contains(ancestor))
        {
            continue;
        }
        for line in block.buffer().lines() {
            for run in line.runs() {
                let file = &run.font().data;
                in_use.0.entry(file.id()).or_insert_with(|| file.clone());
            }
        }
    }
}

/// The texts of one stage that have boxes in them.
#[derive(Default)]
struct IncompleteTexts {
    /// All of them, joined.
    text: String,
    missing: BTreeSet<char>,
}

fn find_missing_characters(
    mut commands: Commands,
    blocks: Query<(Entity, &ComputedTextBlock), Changed<ComputedTextBlock>>,
    mut texts: TextUiReader,
    parents: Query<&ChildOf>,
    mut stages: Query<(&mut ReaderState, &mut ReportedCharacters, &ScaledTheme)>,
    mut fonts: ResMut<FontCx>,
    mut fallbacks: ResMut<FontFallbacks>,
    requests: Res<WakeRequests>,
) {
    let mut by_stage = HashMap::<Entity, IncompleteTexts>::default();
    let mut incomplete_blocks = Vec::new();
    for (entity, block) in &blocks {
        let mut ancestors = parents.iter_ancestors(entity);
        let Some(stage) = ancestors.find(|&ancestor| stages.contains(ancestor)) else {
            continue;
        };
        let text: String = texts.iter(entity).map(|(_, _, text, ..)| text).collect();
        let missing = characters_without_glyphs(block, &text);
        if !missing.is_empty() {
            let incomplete = by_stage.entry(stage).or_default();
            incomplete.text.push_str(&text);
            incomplete.missing.extend(missing);
            incomplete_blocks.push(entity);
        }
    }

    for (stage, IncompleteTexts { text, mut missing }) in by_stage {
        let Ok((mut reader, mut reported, theme)) = stages.get_mut(stage) else {
            continue;
        };
        missing.retain(|character| !reported.0.contains(character));
        if missing.is_empty() {
            continue;
        }

        requests.request("looking for fonts", Wake::NextFrame);
        if fallbacks.cover(&mut fonts.collection, &text, &mut missing) {
            for &entity in &incomplete_blocks {
                commands
                    .entity(entity)
                    .entry::<Text>()
                    .and_modify(|mut text| text.set_changed());
            }
        }

        if !missing.is_empty() {
            let (sample, codes) = describe(&missing);
            warn!(
                "no font has the characters {sample} ({codes}), so they show as boxes: install a \
                 font that has them, such as one of the Noto family, or set `StageTheme::font`"
            );
            reader.notice = Some(fill_label(&theme.labels.no_font, codes));
            reported.0.extend(missing);
        }
    }
}

/// The characters of `text`, which `block` is the layout of, that are drawn as boxes.
fn characters_without_glyphs(block: &ComputedTextBlock, text: &str) -> Vec<char> {
    let mut characters = Vec::new();
    for line in block.buffer().lines() {
        for run in line.runs() {
            let boxes = run
                .clusters()
                .filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0))
                .filter_map(|cluster| text.get(cluster.text_range()));
            characters.extend(boxes.flat_map(str::chars));
        }
    }
    characters.retain(|character| !character.is_control());
    characters
}

/// The first few characters as they are, and as code points, which any font can show.
fn describe(characters: &BTreeSet<char>) -> (String, String) {
    let named = characters.iter().take(MAX_NAMED);
    let mut codes: Vec<_> = named
        .clone()
        .map(|&character| format!("U+{:04X}", u32::from(character)))
        .collect();
    if characters.len() > MAX_NAMED {
        codes.push("...".into());
    }
    (named.collect(), codes.join(", "))
}
