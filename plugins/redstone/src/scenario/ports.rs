//! Takes the names of a build's signals from a scenario that was written for it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::platform::collections::HashSet;

use super::{Command, Scenario, ScenarioPort};
use crate::{BlockPos, Signal};

impl Scenario {
    /// The scenarios that are named after the build at `path`, such as `adder.scenario` and
    /// `adder.timing.scenario`. They lie beside it, or in a folder `scenarios` up to two levels above.
    pub fn find_for(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let Ok(path) = std::path::absolute(path) else {
            return Vec::new();
        };
        let above = path.ancestors().skip(1).take(3);
        let above = above.map(|folder| folder.join("scenarios"));
        let folders = path.parent().map(Path::to_owned).into_iter().chain(above);
        let is_named_after = |file: &PathBuf| {
            let stem = file.file_stem().map(Path::new);
            file.extension().is_some_and(|it| it == "scenario")
                && [file.file_stem(), stem.and_then(Path::file_stem)].contains(&path.file_stem())
        };
        let in_folder = |folder| {
            let files = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut files: Vec<_> = files.map(|it| it.path()).filter(is_named_after).collect();
            files.sort_by_key(|file| (file.as_os_str().len(), file.clone()));
            files
        };
        folders.flat_map(in_folder).collect()
    }

    /// Its ports as signals of the build with that file name. If it loads that build, they are
    /// measured from where it does.
    pub fn signals_for(&self, build: &Path) -> impl Iterator<Item = Signal> {
        let corner = self.corner_of(build);
        let ports = self.ports.iter().map(ScenarioPort::signal);
        ports.map(move |signal| signal.moved(|pos| (pos - corner).into()))
    }

    /// The blocks that it places in the cells of its [signals](Self::signals_for) before it starts, in
    /// Java's notation. These are the levers and lamps with which it works the build.
    pub fn probes_for(&self, build: &Path) -> impl Iterator<Item = (BlockPos, String)> {
        let corner = self.corner_of(build);
        let cells: HashSet<_> = self.ports.iter().flat_map(ScenarioPort::bits).collect();
        let commands = self.steps.iter().map(|step| &step.command);
        let setup = commands.take_while(|command| !command.starts_run());
        setup.filter_map(move |command| match *command {
            Command::Place(pos, cell) if cells.contains(&pos) => {
                Some(((pos - corner).into(), self.catalog.describe(cell)))
            }
            _ => None,
        })
    }

    fn corner_of(&self, build: &Path) -> BlockPos {
        let corner = self.steps.iter().find_map(|step| match step.command {
            Command::Load { ref file, at } if file.file_name() == build.file_name() => Some(at),
            _ => None,
        });
        corner.unwrap_or_default()
    }
}
