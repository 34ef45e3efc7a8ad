//! Chooses the fonts to fall back on, and keeps them in Bevy's font collection.
//!
//! "Script" here means a writing system, as in Unicode.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use fontique::{Blob, Collection, FamilyId, FontInfo, FontInfoOverride, GenericFamily, Script};
use icu_properties::{CodePointMapData, PropertyNamesShort, props};

use super::system::SystemFonts;

/// Text layout tries the fallbacks of a run's own script, and then those of Han.
const LAST_RESORT: Script = Script::from_bytes(*b"Hani");

/// The families that the stage has added to Bevy's fallbacks.
#[derive(Resource, Default)]
pub(super) struct FontFallbacks {
    /// In the order in which they are tried.
    by_script: BTreeMap<Script, Vec<Fallback>>,
    /// `None` until a text needs more than the app's own fonts.
    system: Option<SystemFonts>,
}

struct Fallback {
    family: String,
    /// Empty for a family that Bevy registers itself.
    files: Vec<Blob<u8>>,
}

/// A family, and the characters of a text that it has.
struct Candidate {
    family: String,
    characters: BTreeSet<char>,
}

/// What one script of a text needs from a font.
#[derive(Default)]
struct Needs {
    /// The characters that no fallback has yet.
    missing: BTreeSet<char>,
    /// Those, and the rest of the text in this script, which should be in the same face.
    all: BTreeSet<char>,
}

impl FontFallbacks {
    /// Finds fonts for the `missing` characters of `text`, and leaves in the set those that no font
    /// has. Returns whether there are new fallbacks.
    pub fn cover(
        &mut self,
        collection: &mut Collection,
        text: &str,
        missing: &mut BTreeSet<char>,
    ) -> bool {
        let mut by_script = BTreeMap::<Script, Needs>::new();
        for character in std::mem::take(missing) {
            let needs = by_script.entry(script_of(character)).or_default();
            needs.missing.insert(character);
            needs.all.insert(character);
        }
        for character in text.chars().filter(|character| !character.is_ascii()) {
            if let Some(needs) = by_script.get_mut(&script_of(character)) {
                needs.all.insert(character);
            }
        }

        let mut has_new_fallbacks = false;
        for (script, mut needs) in by_script {
            needs.remove_covered(collection, script);
            while self.add_best_family(collection, script, &mut needs) {
                has_new_fallbacks = true;
            }
            missing.extend(needs.missing);
        }
        has_new_fallbacks
    }

    /// Puts the fallbacks into `collection`, unless they are there already.
    pub fn install(&self, collection: &mut Collection) {
        for (&script, fallbacks) in &self.by_script {
            let ours: Vec<_> = fallbacks
                .iter()
                .filter_map(|fallback| fallback.register(collection))
                .collect();
            let mut current: Vec<_> = collection.fallback_families(script).collect();
            if !current.starts_with(&ours) {
                current.retain(|family| !ours.contains(family));
                collection.set_fallbacks(script, ours.into_iter().chain(current));
            }
        }
    }

    /// Returns whether any family has one of the missing characters.
    fn add_best_family(
        &mut self,
        collection: &mut Collection,
        script: Script,
        needs: &mut Needs,
    ) -> bool {
        if needs.missing.is_empty() {
            return false;
        }
        let fallbacks = self.by_script.entry(script).or_default();
        let is_untried = |(family, _): &(String, FontInfo)| {
            fallbacks.iter().all(|fallback| fallback.family != *family)
        };

        let mut best = needs.best_of(registered_faces(collection).filter(is_untried));
        let mut files = Vec::new();
        let covered = best.as_ref().map_or(0, |best| best.characters.len());
        if covered < needs.all.len() {
            let system = self.system.get_or_insert_with(SystemFonts::scan);
            if let Some(installed) = needs.best_of(system.regular_faces().filter(is_untried))
                && installed.characters.len() > covered
            {
                files = system.load(&installed.family);
                best = Some(installed);
            }
        }
        let Some(Candidate { family, characters }) = best else {
            return false;
        };

        debug!("falling back on `{family}` for the script `{script}`");
        let fallback = Fallback { family, files };
        // A family that has the whole text goes first, so that no word mixes two faces.
        if characters == needs.all {
            fallbacks.insert(0, fallback);
        } else {
            fallbacks.push(fallback);
        }
        needs.missing = &needs.missing - &characters;
        self.install(collection);
        true
    }
}

impl Fallback {
    fn register(&self, collection: &mut Collection) -> Option<FamilyId> {
        if collection.family_id(&self.family).is_none() {
            let name = FontInfoOverride {
                family_name: Some(&self.family),
                ..default()
            };
            for file in &self.files {
                collection.register_fonts(file.clone(), Some(name));
            }
        }
        collection.family_id(&self.family)
    }
}

impl Needs {
    /// A whole cluster is reported as missing when a font lacks only its accent.
    fn remove_covered(&mut self, collection: &mut Collection, script: Script) {
        let families: Vec<_> = collection.fallback_families(script).collect();
        for family in families {
            if let Some(face) = regular_face(collection, family) {
                self.missing = &self.missing - &characters_in(&face, &self.missing);
            }
        }
    }

    /// The first of `faces` that has most of the text, and something that is missing.
    fn best_of(&self, faces: impl Iterator<Item = (String, FontInfo)>) -> Option<Candidate> {
        let mut best = None;
        let mut most = 0;
        for (family, face) in faces {
            let characters = characters_in(&face, &self.all);
            if characters.len() > most && !characters.is_disjoint(&self.missing) {
                most = characters.len();
                best = Some(Candidate { family, characters });
            }
            if most == self.all.len() {
                break;
            }
        }
        best
    }
}

/// The script whose fallbacks should supply `character`.
fn script_of(character: char) -> Script {
    match CodePointMapData::<props::Script>::new().get(character) {
        // Punctuation can be in a run of any script, and kana must match the kanji beside them.
        props::Script::Common
        | props::Script::Inherited
        | props::Script::Unknown
        | props::Script::Hiragana
        | props::Script::Katakana
        | props::Script::Bopomofo => LAST_RESORT,
        script => PropertyNamesShort::new()
            .get(script)
            .and_then(|code| Script::parse(code).ok())
            .unwrap_or(LAST_RESORT),
    }
}

/// The name and the regular face of each family that Bevy knows, sans-serif first. These are the
/// app's font assets, and the system's fonts too if the app has `system_font_discovery` on.
fn registered_faces(collection: &mut Collection) -> impl Iterator<Item = (String, FontInfo)> {
    let mut families: Vec<_> = collection
        .generic_families(GenericFamily::SansSerif)
        .collect();
    let names: BTreeSet<_> = collection.family_names().map(String::from).collect();
    families.extend(names.iter().filter_map(|name| collection.family_id(name)));

    families.into_iter().filter_map(move |family| {
        let name = collection.family_name(family)?.to_owned();
        Some((name, regular_face(collection, family)?))
    })
}

fn regular_face(collection: &mut Collection, family: FamilyId) -> Option<FontInfo> {
    collection.family(family)?.default_font().cloned()
}

/// Those of `characters` that `face` has a glyph for.
fn characters_in(face: &FontInfo, characters: &BTreeSet<char>) -> BTreeSet<char> {
    let Some(file) = face.load(None) else {
        return BTreeSet::new();
    };
    let Some(charmap) = face.charmap_index().charmap(file.as_ref()) else {
        return BTreeSet::new();
    };
    characters
        .iter()
        .copied()
        .filter(|&character| charmap.map(character).is_some_and(|glyph| glyph != 0))
        .collect()
}
