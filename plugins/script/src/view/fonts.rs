//! Characters that the theme's font lacks.
//!
//! Bevy tries one of the system's fonts for each script. What that leaves as a box is looked for in
//! all the others, and reported if none has it.

use std::collections::BTreeSet;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
    text::{ComputedTextBlock, FontCx},
    ui::{UiSystems, widget::TextUiReader},
};
use bevy_tickwork_core::{Wake, WakeRequests};
use fontique::{Blob, FallbackKey, FamilyId, GenericFamily, QueryStatus, Script};

use super::{action::Reader, theme::Look};

/// The most characters that one report names.
const MAX_NAMED: usize = 6;

/// The fallbacks for Han are tried for text in any script.
const LAST_RESORT: Script = Script::from_bytes(*b"Hani");

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FontsInUse>()
        .add_systems(Startup, share_font_files)
        .add_systems(
            PostUpdate,
            (keep_fonts_loaded, find_missing_characters).after(UiSystems::PostLayout),
        );
}

/// The characters that a stage has told its reader that no font has.
#[derive(Component, Default)]
pub(super) struct ReportedCharacters(HashSet<char>);

/// Bevy forgets a system font two frames after it was used, and makes a new glyph atlas, which it
/// never frees, each time that it reads the file again. That would be one for every line.
#[derive(Resource, Default)]
struct FontsInUse(HashMap<u64, Blob<u8>>);

/// A shared cache finds a file for as long as anyone holds it.
fn share_font_files(mut fonts: ResMut<FontCx>) {
    fonts.source_cache.make_shared();
}

fn keep_fonts_loaded(
    blocks: Query<(Entity, &ComputedTextBlock), Changed<ComputedTextBlock>>,
    parents: Query<&ChildOf>,
    stages: Query<(), With<Reader>>,
    mut in_use: ResMut<FontsInUse>,
) {
    for (entity, block) in &blocks {
        if !parents.iter_ancestors(entity).any(|e| stages.contains(e)) {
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

fn find_missing_characters(
    mut commands: Commands,
    blocks: Query<(Entity, &ComputedTextBlock), Changed<ComputedTextBlock>>,
    mut texts: TextUiReader,
    parents: Query<&ChildOf>,
    mut stages: Query<(&mut Reader, &mut ReportedCharacters, &Look)>,
    mut fonts: ResMut<FontCx>,
    requests: Res<WakeRequests>,
) {
    let mut missing = HashMap::<Entity, BTreeSet<char>>::default();
    let mut incomplete = Vec::new();
    for (entity, block) in &blocks {
        let mut ancestors = parents.iter_ancestors(entity);
        let Some(stage) = ancestors.find(|&ancestor| stages.contains(ancestor)) else {
            continue;
        };
        let text: String = texts.iter(entity).map(|(_, _, text, ..)| text).collect();
        let boxes = characters_without_glyphs(block, &text);
        if !boxes.is_empty() {
            missing.entry(stage).or_default().extend(boxes);
            incomplete.push(entity);
        }
    }

    for (stage, mut characters) in missing {
        let Ok((mut reader, mut reported, look)) = stages.get_mut(stage) else {
            continue;
        };
        characters.retain(|character| !reported.0.contains(character));
        if characters.is_empty() {
            continue;
        }
        requests.request("looking for fonts", Wake::NextFrame);
        if add_fallbacks(&mut fonts, &mut characters) {
            for &entity in &incomplete {
                commands
                    .entity(entity)
                    .entry::<Text>()
                    .and_modify(|mut text| text.set_changed());
            }
        }
        if !characters.is_empty() {
            let (sample, codes) = describe(&characters);
            warn!(
                "no font has the characters {sample} ({codes}), so they show as boxes: install a \
                 font that has them, such as one of the Noto family, or set `StageTheme::font`"
            );
            reader.notice = Some(look.labels.no_font.replace("{}", &codes));
            reported.0.extend(characters);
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
            characters.extend(boxes.flat_map(str::chars).filter(|c| !c.is_control()));
        }
    }
    characters
}

/// Makes fallbacks of the fonts that have any of `characters`, which it takes out of the set.
/// Returns whether there are new fallbacks.
fn add_fallbacks(fonts: &mut FontCx, characters: &mut BTreeSet<char>) -> bool {
    let context = &mut fonts.context;
    let collection = &mut context.collection;
    // The system's own order of preference comes first.
    let mut families: Vec<FamilyId> = collection
        .generic_families(GenericFamily::SansSerif)
        .collect();
    let names: BTreeSet<String> = collection.family_names().map(String::from).collect();
    families.extend(names.iter().filter_map(|name| collection.family_id(name)));
    let key = FallbackKey::new(LAST_RESORT, None);
    let tried: Vec<_> = collection.fallback_families(key).collect();
    families.retain(|family| !tried.contains(family));

    let mut found = Vec::new();
    let mut query = collection.query(&mut context.source_cache);
    query.set_families(families);
    query.matches_with(|font| {
        if let Some(charmap) = font.charmap() {
            let wanted = characters.len();
            characters.retain(|&character| charmap.map(character).is_none_or(|glyph| glyph == 0));
            if characters.len() < wanted {
                found.push(font.family.0);
            }
        }
        if characters.is_empty() {
            QueryStatus::Stop
        } else {
            QueryStatus::Continue
        }
    });
    drop(query);
    !found.is_empty() && collection.append_fallbacks(key, found.into_iter())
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
