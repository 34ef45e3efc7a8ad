//! Writes a build: the files that it came from, with the changes since.

use bevy::math::IVec3;

use super::{Build, Contents, versions};
use crate::{
    BuildError, BuildFormat, Omission, OmissionKind,
    files::format::{self, Bounds, Omissions, Overlay, Structure},
    files::names::Names,
};

/// The contents of a file, and what the build has that the file lacks.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BuildExport {
    /// What to write to the file.
    pub bytes: Vec<u8>,
    /// What its format cannot hold.
    pub omissions: Vec<Omission>,
}

pub(super) fn export(build: &Contents, format: BuildFormat) -> Result<BuildExport, BuildError> {
    let mut omissions = Omissions::default();
    let mut names = Names::default();
    let (structure, pasted) = assemble_sources(build, format, &mut names, &mut omissions)?;
    let structure = versions::write_in_best(structure, build, &mut omissions)?;
    for version in pasted {
        if structure.data_version.is_some_and(|named| named < version) {
            let subject = format!("data version {version}");
            omissions.add(OmissionKind::GameVersion, subject, 1);
        }
    }
    let mut structure = structure.convert(format, &mut omissions)?;
    if let Some(own) = &build.names {
        names.signals = own.signals.clone();
    }
    structure.names = names.write();
    let bytes = format::write(structure)?;

    // Whatever the limits are, no file is written that could not be opened.
    Build::read(&bytes, Some(format)).map_err(|error| match error {
        BuildError::Damaged(cause) | BuildError::Unsupported(cause) => {
            BuildError::Unrepresentable(cause)
        }
        error => error,
    })?;
    let omissions = omissions.into_list();
    Ok(BuildExport { bytes, omissions })
}

/// The files behind the build as one structure of its size, in the edition of `format`.
///
/// The first of those nearest to `format` gives the metadata and the regions. The names of all go
/// into `names`. Also returns the versions of Java Edition that they are from.
fn assemble_sources(
    build: &Contents,
    format: BuildFormat,
    names: &mut Names,
    omissions: &mut Omissions,
) -> Result<(Structure, Vec<i32>), BuildError> {
    let mut sources: Vec<_> = build.catalog.sources().iter().collect();
    sources.sort_by_key(|it| (it.format() != format, it.format().rules() != format.rules()));

    let mut overlay: Option<Overlay> = None;
    let mut versions = Vec::new();
    for source in sources {
        let structure = source.read()?;
        if overlay.is_some() {
            structure.report_header(omissions);
        }
        versions.extend(structure.data_version);
        names.take_in(source, &structure);
        let copies = std::iter::repeat_n(structure, source.places.len());
        for (structure, place) in copies.zip(&source.places) {
            let mut part = place.cut(structure)?;
            if let Some(overlay) = &mut overlay {
                overlay.add(part, place.low(), omissions)?;
                continue;
            }
            part.reframe(Bounds::new(
                IVec3::ZERO.wrapping_sub(place.low()),
                build.size,
            ))?;
            if part.format.rules() != format.rules() {
                part = part.convert(format, omissions)?;
            }
            overlay = Some(Overlay::new(part));
        }
    }
    let Some(overlay) = overlay else {
        return Ok((Structure::empty(format, build.size)?, versions));
    };
    Ok((overlay.finish()?, versions))
}
