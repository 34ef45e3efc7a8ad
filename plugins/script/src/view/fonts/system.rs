//! The fonts that are installed on this machine.
//!
//! They are listed by `fontdb`, since Bevy's feature `system_font_discovery` panics at start-up
//! where fontconfig knows no font.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use bevy::platform::collections::HashMap;
use fontdb::{Database, FaceInfo, Source, Stretch, Style, Weight};
use fontique::{Blob, FontInfo, SourceId, SourceInfo, SourceKind};

/// Parts of the names of sans-serif families, best first. Font files have no reliable flag for it.
const SANS_SERIF_NAMES: [&str; 8] = [
    "Noto Sans",
    "Segoe UI",
    "Helvetica",
    "Sans",
    "Arial",
    " UI",
    "Gothic",
    "Hei",
];

/// The weights and styles that markup can ask for.
const STYLES: [(Weight, Style); 4] = [
    (Weight::NORMAL, Style::Normal),
    (Weight::BOLD, Style::Normal),
    (Weight::NORMAL, Style::Italic),
    (Weight::BOLD, Style::Italic),
];

/// The installed families, and the files that have been loaded from them.
pub(super) struct SystemFonts {
    /// Best first.
    families: Vec<SystemFamily>,
    loaded_files: HashMap<Arc<Path>, Blob<u8>>,
}

struct SystemFamily {
    /// The name to register it under. The prefix keeps it apart from a font of the app's own that
    /// has the same name, and perhaps fewer characters.
    alias: String,
    faces: Vec<FaceInfo>,
}

impl SystemFonts {
    /// Reads the header of every installed font.
    pub fn scan() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();

        let mut faces_by_family = BTreeMap::<&str, Vec<FaceInfo>>::new();
        for face in database.faces() {
            // macOS marks its private fonts with a dot. One has a placeholder for every character.
            if let Some((name, _)) = face.families.first()
                && !name.starts_with('.')
            {
                faces_by_family.entry(name).or_default().push(face.clone());
            }
        }

        let mut families: Vec<_> = faces_by_family
            .into_iter()
            .map(|(name, faces)| SystemFamily {
                alias: format!("system:{name}"),
                faces,
            })
            .collect();
        families.sort_by_cached_key(SystemFamily::rank);
        Self {
            families,
            loaded_files: HashMap::default(),
        }
    }

    /// The alias and the regular face of each family, best first.
    pub fn regular_faces(&self) -> impl Iterator<Item = (String, FontInfo)> {
        self.families.iter().filter_map(|family| {
            let face = family.regular();
            let font = open(path_of(face)?, face.index)?;
            Some((family.alias.clone(), font))
        })
    }

    /// The files that hold a family's regular, bold and italic faces.
    pub fn load(&mut self, alias: &str) -> Vec<Blob<u8>> {
        let Some(family) = self.families.iter().find(|family| family.alias == alias) else {
            return Vec::new();
        };

        let mut files = Vec::new();
        for (weight, style) in STYLES {
            let face = family.closest(weight, style);
            let Some(path) = path_of(face) else {
                continue;
            };
            if !self.loaded_files.contains_key(path)
                && let Some(file) = open(path, face.index).and_then(|font| font.load(None))
            {
                self.loaded_files.insert(path.into(), file);
            }
            if let Some(file) = self.loaded_files.get(path)
                && !files.contains(file)
            {
                files.push(file.clone());
            }
        }
        files
    }
}

impl SystemFamily {
    fn regular(&self) -> &FaceInfo {
        self.closest(Weight::NORMAL, Style::Normal)
    }

    fn closest(&self, weight: Weight, style: Style) -> &FaceInfo {
        self.faces
            .iter()
            .min_by_key(|face| distance(face, weight, style))
            .expect("a family should have at least the face that named it")
    }

    /// Lower is better: proportional, sans-serif, regular, and first in its file.
    fn rank(&self) -> impl Ord + use<> {
        let face = self.regular();
        let sans_serif = SANS_SERIF_NAMES
            .iter()
            .position(|part| self.alias.contains(part))
            .unwrap_or(SANS_SERIF_NAMES.len());
        let distance = distance(face, Weight::NORMAL, Style::Normal);
        (face.monospaced, sans_serif, distance, face.index)
    }
}

/// How far `face` is from a weight and a style. As in CSS, width counts most and weight least.
fn distance(face: &FaceInfo, weight: Weight, style: Style) -> impl Ord + use<> {
    let is_upright = |style| style == Style::Normal;
    (
        face.stretch != Stretch::Normal,
        is_upright(face.style) != is_upright(style),
        face.weight.0.abs_diff(weight.0),
    )
}

fn path_of(face: &FaceInfo) -> Option<&Path> {
    match &face.source {
        Source::File(path) => Some(path),
        _ => None,
    }
}

/// Files are mapped into memory, so only the parts that are used are read from the disk.
fn open(path: &Path, index: u32) -> Option<FontInfo> {
    let source = SourceInfo::new(SourceId::new(), SourceKind::Path(path.into()));
    FontInfo::from_source(source, index)
}
