//! Finding the scripts that a file, a folder or a `.yarnproject` stands for.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
};

use super::{Root, read_error};
use crate::{compile::Language, project::yarn_project::YarnProject};

/// The most folders that are searched for scripts. It ends a loop of symbolic links too.
const MAX_FOLDERS: usize = 10_000;

/// What a [`Root`] stands for. The paths are relative to it.
#[derive(Default)]
pub(crate) struct Selection {
    pub scripts: Vec<PathBuf>,
    /// The `.yarnproject` files that were followed.
    pub projects: Vec<PathBuf>,
    pub language: Option<String>,
}

impl Root<'_> {
    pub async fn select(&mut self) -> io::Result<Selection> {
        let mut selection = Selection::default();
        match self.file.clone() {
            Some(file) if YarnProject::is_project_file(&file) => {
                self.select_project(file, &mut selection).await?;
            }
            Some(file) => selection.scripts.push(file),
            None => self.select_folder(&mut selection).await?,
        }
        Ok(selection)
    }

    /// Takes every script, except that a project decides for the folder that it is in.
    async fn select_folder(&mut self, selection: &mut Selection) -> io::Result<()> {
        let files = self
            .files_below(PathBuf::new(), usize::MAX, |_| true)
            .await?;
        let mut projects: Vec<(&Path, YarnProject)> = Vec::new();
        for file in files
            .iter()
            .filter(|file| YarnProject::is_project_file(file))
        {
            let folder = file.parent().unwrap_or(file);
            let is_nested = projects
                .iter()
                .any(|&(outer, _)| folder != outer && folder.starts_with(outer));
            if !is_nested {
                projects.push((folder, self.select_project(file.clone(), selection).await?));
            }
        }
        for file in &files {
            let mut enclosing = projects
                .iter()
                .filter_map(|(folder, project)| Some((file.strip_prefix(folder).ok()?, project)));
            let is_selected = match Language::of(file) {
                Some(Language::Adv) => !enclosing.any(|(path, project)| project.excludes(path)),
                Some(Language::Yarn) => enclosing.next().is_none(),
                None => false,
            };
            if is_selected {
                selection.scripts.push(file.clone());
            }
        }
        if selection.scripts.is_empty() {
            let cause = "the folder has no `.adv` or `.yarn` file";
            return Err(read_error(&self.shown, cause));
        }
        Ok(())
    }

    async fn select_project(
        &mut self,
        file: PathBuf,
        selection: &mut Selection,
    ) -> io::Result<YarnProject> {
        let shown = self.shown.join(&file);
        let contents = self.read(&file).await?;
        let project = YarnProject::parse(&contents).map_err(|error| read_error(&shown, error))?;
        let folder = file.parent().unwrap_or(&file);
        let within = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();

        let mut scripts = Vec::new();
        for search in &project.searches {
            let path = self.fix_case_in(folder, &search.path).await;
            if !self.may_reach(&path) {
                let cause = format!("`{}` lies outside its asset source", search.path);
                return Err(read_error(&shown, cause));
            }
            // What is not there is skipped, as Yarn Spinner does.
            if !self.may_exist(&path).await {
                continue;
            }
            if search.depth == 0 {
                scripts.push(path);
            } else {
                let is_wanted = |folder: &Path| !project.excludes(&within(folder));
                scripts.extend(self.files_below(path, search.depth, is_wanted).await?);
            }
        }
        scripts.retain(|path| Language::of(path).is_some() && project.includes(&within(path)));
        if scripts.is_empty() {
            let cause = "its `sourceFiles` and `excludeFiles` leave no script";
            return Err(read_error(&shown, cause));
        }
        selection.scripts.extend(scripts);
        selection.projects.push(file);
        selection.language = selection.language.take().or(project.language.clone());
        Ok(project)
    }

    /// False only if a folder on the way can be listed, and lacks the next name.
    async fn may_exist(&mut self, relative: &Path) -> bool {
        for path in relative.ancestors() {
            if let Some((folder, name)) = path.parent().zip(path.file_name())
                && let Some(names) = self.list(folder).await
            {
                return names.contains_key(&name.to_string_lossy().to_lowercase());
            }
        }
        true
    }

    /// The files up to `depth` levels below `top`, nearest first, in the folders that are wanted.
    async fn files_below(
        &mut self,
        top: PathBuf,
        depth: usize,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut folders = VecDeque::from([(top, depth)]);
        while let Some((folder, depth)) = folders.pop_front() {
            let shown = self.shown.join(&folder);
            let listing = self.list(&folder).await;
            let names = listing.ok_or_else(|| read_error(&shown, "the folder cannot be listed"))?;
            let entries: Vec<_> = names
                .values()
                .flatten()
                .map(|name| folder.join(name))
                .collect();
            for entry in entries {
                let path = self.path(&entry);
                if !self.files.is_folder(&path).await {
                    files.push(entry);
                } else if depth > 1 && is_wanted(&entry) {
                    folders.push_back((entry, depth - 1));
                }
            }
            if self.listings.len() + folders.len() > MAX_FOLDERS {
                let cause = format!("it has more than {MAX_FOLDERS} folders");
                return Err(read_error(&self.shown, cause));
            }
        }
        Ok(files)
    }
}
