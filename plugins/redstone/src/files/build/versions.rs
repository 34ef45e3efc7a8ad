//! Chooses the version of Java Edition that a file names, when its blocks are from several.

use bevy::platform::collections::HashSet;

use super::{Contents, changes};
use crate::{
    BuildError, OmissionKind, Rules,
    files::format::{FIRST_WITH_DOTS, GAME_VERSION, Omissions, Structure},
};

/// Writes the changes of `build` into `structure`, which keeps its version unless that loses
/// something and another loses nothing.
pub(super) fn write_in_best(
    structure: Structure,
    build: &Contents,
    omissions: &mut Omissions,
) -> Result<Structure, BuildError> {
    let write = |mut structure: Structure, version| {
        let mut omissions = Omissions::default();
        changes::write_into(&mut structure, build, version, &mut omissions)?;
        Ok::<_, BuildError>((structure, omissions))
    };
    let (preferred, others) = candidates(&structure, build);
    let untouched = (!others.is_empty()).then(|| structure.clone());
    let mut best = write(structure, preferred)?;
    if let Some(untouched) = untouched.filter(|_| best.1.has(OmissionKind::GameVersion)) {
        for version in others {
            let attempt = write(untouched.clone(), Some(version))?;
            if !attempt.1.has(OmissionKind::GameVersion) {
                best = attempt;
                break;
            }
        }
    }
    omissions.append(best.1);
    Ok(best.0)
}

/// The version to try first, and those to fall back on.
fn candidates(structure: &Structure, build: &Contents) -> (Option<i32>, Vec<i32>) {
    let own = structure.data_version;
    if structure.format.rules() != Rules::Java {
        return (own, Vec::new());
    }
    let catalog = &build.catalog;
    let cells = build.cells.iter().map(|&(_, cell)| cell);
    let pasted: HashSet<_> = cells
        .filter(|it| it.block.substance().is_some() || it.storage().is_some())
        .filter(|it| {
            catalog
                .origin(it.tag)
                .is_some_and(|it| it.java_version() != own)
        })
        .collect();
    let versions = pasted
        .into_iter()
        .filter_map(|it| catalog.origin_of(it)?.java_version());
    let versions: Vec<_> = versions.collect();
    let [newest, oldest] =
        [versions.iter().max(), versions.iter().min()].map(Option::<&i32>::copied);

    let preferred = own.or(newest);
    let default = (own.is_none() && newest.is_some()).then_some(GAME_VERSION);
    let mut others: Vec<_> = [newest, oldest, default].into_iter().flatten().collect();
    others.dedup();
    // Entities are not rewritten for another version, nor is lone dust, whose meaning changed.
    let has_entities = structure.regions.iter().any(|it| !it.entities.is_empty());
    let has_dust = build.cells.iter().any(|(_, cell)| cell.block.is_dust());
    let changes_dust =
        |to| has_dust && own.is_some_and(|own| (own < FIRST_WITH_DOTS) != (to < FIRST_WITH_DOTS));
    others.retain(|&it| Some(it) != preferred && !has_entities && !changes_dust(it));
    (preferred, others)
}
