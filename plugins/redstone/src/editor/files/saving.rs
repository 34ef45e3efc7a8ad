//! Saves, one at a time and in the order in which they were asked for.

use std::{collections::VecDeque, path::PathBuf};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, block_on, futures::check_ready},
    window::ExitSystems,
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use super::{
    CustomFileDialogs, EditorFile, FileAction,
    question::Doubt,
    writing::{self, Belongings, Draft, Home, Order, Refusal, Replaces, Written},
};
use crate::{
    BuildError, BuildFormat, Circuit, Omission, OpenBuild, Rules, Signals,
    editor::{EditorSystems, Notice, RedstoneEditor, file_events::Saved, name_of, past::Past},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act)
        .add_systems(
            Update,
            (finish, start)
                .chain()
                .after(EditorSystems::Input)
                .before(EditorSystems::Show),
        )
        .add_systems(
            Last,
            (
                stay_awake.in_set(WakeSystems::Request),
                finish.in_set(AtExit),
            ),
        )
        .configure_sets(
            Last,
            AtExit
                .run_if(on_message::<AppExit>)
                .after(ExitSystems)
                .after(WakeSystems::Read),
        );
}

/// Waits for the save that is under way, in the app's last frame.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct AtExit;

/// Where a save is to go. That is worked out when its turn comes, as the one before may change it.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Target {
    Own,
    /// Wherever the user says, or else to a copy.
    Unnamed,
    Copy,
    Path(PathBuf, Replaces),
    /// One that the user has been asked about.
    Again(Order),
}

#[derive(Debug, Default)]
pub(super) struct Saves {
    waiting: VecDeque<Target>,
    running: Option<Running>,
    /// The copy that this editor has written, and so may replace.
    copy: Option<PathBuf>,
    /// What the user knows that the build's own file lacks.
    omissions: Vec<Omission>,
    /// The revision that the latest save took, unless that failed or was an export.
    pub revision: Option<u64>,
}

#[derive(Debug)]
struct Running {
    order: Order,
    role: Role,
    tick: u64,
    revision: u64,
    task: Task<Result<Written, Refusal>>,
}

/// What the file is to the build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Home,
    Copy,
    Export,
}

impl Saves {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Dropping the task would cancel a save that the user asked for.
    pub fn let_finish(&mut self) {
        if let Some(running) = self.running.take() {
            running.task.detach();
        }
    }
}

impl EditorFile {
    pub(super) fn request_save(&mut self, target: Target) {
        self.dismiss_doubt();
        self.saves.revision = None;
        if self.saves.waiting.back() != Some(&target) {
            self.saves.waiting.push_back(target);
        }
    }

    /// The saves that waited behind it go too, as they would only raise it again.
    pub(super) fn dismiss_doubt(&mut self) -> Option<Doubt> {
        let doubt = self.doubt.take()?;
        self.saves.waiting.clear();
        Some(doubt)
    }

    /// The file that [`FileAction::SaveCopy`] would write.
    pub(in crate::editor) fn copy_path(&self, rules: Rules) -> PathBuf {
        let format = self.format(rules);
        match &self.saves.copy {
            Some(copy) if BuildFormat::of_path(copy) == Some(format) => copy.clone(),
            _ => unused_name(writing::absolute(&self.suggested_path(rules)), format),
        }
    }

    fn plan(&self, target: Target, rules: Rules, can_ask: bool) -> Result<(Order, Role), Doubt> {
        let to_home = |home: &Home| Order {
            path: home.path.clone(),
            format: home.format,
            replaces: Replaces::Only(home.contents),
            omissions: Some(self.saves.omissions.clone()),
        };
        let target = match target {
            Target::Path(mut path, _) if BuildFormat::of_path(&path).is_none() => {
                path.add_extension(self.format(rules).extension());
                // Nobody has agreed to replace a file of this name.
                Target::Path(path, Replaces::Nothing)
            }
            target => target,
        };
        let order = match (target, &self.home) {
            (Target::Own, Some(home)) => to_home(home),
            (Target::Own | Target::Unnamed, _) if can_ask => return Err(Doubt::Name),
            (Target::Own | Target::Unnamed | Target::Copy, _) => {
                let order = Order {
                    path: self.copy_path(rules),
                    format: self.format(rules),
                    replaces: Replaces::Anything,
                    omissions: None,
                };
                return Ok((order, Role::Copy));
            }
            (Target::Path(path, _), Some(home)) if writing::is_same_file(&path, &home.path) => {
                to_home(home)
            }
            (Target::Path(path, replaces), _) => {
                let Some(format) = BuildFormat::of_path(&path) else {
                    return Err(Doubt::CannotSave(path, BuildError::NotWritable.to_string()));
                };
                Order {
                    path: writing::absolute(&path),
                    format,
                    replaces,
                    omissions: Some(Vec::new()),
                }
            }
            (Target::Again(order), _) => order,
        };
        let is_export = order.format.rules() != rules;
        Ok((order, if is_export { Role::Export } else { Role::Home }))
    }

    /// A failure is a question only where the user could then choose another file.
    pub(super) fn raise(&mut self, doubt: Doubt, editor: &mut RedstoneEditor, can_ask: bool) {
        let problem = match &doubt {
            Doubt::CannotSave(path, cause) => {
                Some(format!("Cannot save {}: {cause}", path.display()))
            }
            Doubt::CannotOpen(path, cause) => {
                Some(format!("Cannot open {}: {cause}", name_of(path)))
            }
            _ => None,
        };
        let is_outranked = self.doubt.is_some() && matches!(doubt, Doubt::CannotOpen(..));
        if !is_outranked && (can_ask || problem.is_none()) {
            self.doubt = Some(doubt);
        }
        editor.notice = problem.map(Notice::Problem);
    }
}

/// A name beside `source` that no file has, so that nothing is replaced but the editor's own saves.
fn unused_name(source: PathBuf, format: BuildFormat) -> PathBuf {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.split(".edited").next().unwrap_or_default();
    let name = |number| match number {
        1 => format!("{stem}.edited{format}"),
        _ => format!("{stem}.edited-{number}{format}"),
    };
    let mut paths = (1..).map(|number: u32| source.with_file_name(name(number)));
    paths
        .find(|path| !path.exists())
        .expect("a folder should not hold every name")
}

fn act(action: On<FileAction>, mut file: Single<&mut EditorFile, With<RedstoneEditor>>) {
    let target = match &*action {
        FileAction::Save => Target::Own,
        FileAction::SaveAs(path) => Target::Path(path.clone(), Replaces::Nothing),
        FileAction::SaveOver(path) => Target::Path(path.clone(), Replaces::Anything),
        FileAction::SaveCopy => Target::Copy,
        _ => return,
    };
    file.request_save(target);
}

fn start(
    editor: Single<(
        (&mut RedstoneEditor, &mut EditorFile, Has<CustomFileDialogs>),
        (&mut Circuit, Option<&mut Past>, Belongings),
        &Signals,
    )>,
) {
    let ((mut editor, mut file, can_ask), (mut circuit, past, belongings), names) =
        editor.into_inner();
    if file.saves.is_running() || !file.is_saving() {
        return;
    }
    let Some(target) = file.saves.waiting.pop_front() else {
        return;
    };
    let (order, role) = match file.plan(target, circuit.rules(), can_ask) {
        Ok(planned) => planned,
        Err(doubt) => return file.raise(doubt, &mut editor, can_ask),
    };
    let draft = Draft::new((&circuit, past.as_deref()), &belongings, file.box_size());
    let tick = draft.now();
    if role != Role::Export {
        let circuit = circuit.bypass_change_detection();
        let differed = Past::at_latest(past.as_deref(), circuit, |latest| {
            let differed = latest.differs_from_saved();
            latest.mark_saved();
            differed
        });
        if let Some(mut past) = past {
            past.begin_saving(circuit);
        }
        file.is_behind |= differed || file.is_amended;
        file.differs = false;
        file.mark_names_saved(names);
    }
    let task = IoTaskPool::get().spawn({
        let order = order.clone();
        async move { order.write(&draft.into_build()) }
    });
    file.saves.running = Some(Running {
        order,
        role,
        tick,
        revision: file.revision,
        task,
    });
}

fn finish(
    mut commands: Commands,
    editor: Single<(
        (Entity, &mut RedstoneEditor, &mut EditorFile),
        (Option<&mut OpenBuild>, Has<CustomFileDialogs>),
    )>,
    exits: Res<Messages<AppExit>>,
) {
    let ((entity, mut editor, mut file), (open, can_ask)) = editor.into_inner();
    let saves = &mut file.bypass_change_detection().saves;
    let Some(mut running) = saves.running.take() else {
        return;
    };
    let result = match check_ready(&mut running.task) {
        Some(result) => result,
        None if !exits.is_empty() => block_on(&mut running.task),
        None => return saves.running = Some(running),
    };
    let Running { order, role, .. } = running;
    let written = match result {
        Ok(written) => written,
        Err(refusal) => return file.raise(doubt_about(refusal, order), &mut editor, can_ask),
    };
    editor.report(notice(&order, role, &written.omissions));
    // What it has read is older than the file now is.
    if let Some(mut open) = open
        && let Some(path) = open.file_path()
        && writing::is_same_file(path, &order.path)
    {
        open.read_again();
    }
    let Order { path, format, .. } = order;
    match role {
        Role::Export => return,
        Role::Copy => file.saves.copy = Some(path),
        Role::Home => {
            file.saves.omissions = written.omissions;
            file.home = Some(Home {
                path,
                format,
                contents: written.contents,
            });
        }
    }
    (file.is_behind, file.saved_at) = (false, Some(running.tick));
    file.saves.revision = Some(running.revision);
    commands.trigger(Saved { entity });
}

fn doubt_about(refusal: Refusal, order: Order) -> Doubt {
    let replaces = Replaces::Anything;
    match refusal {
        Refusal::Exists => Doubt::Exists(Order { replaces, ..order }),
        Refusal::ChangedOnDisk => Doubt::ChangedOnDisk(Order { replaces, ..order }),
        Refusal::Omissions(omissions) => Doubt::Omissions(Order {
            omissions: Some(omissions),
            ..order
        }),
        Refusal::Failed(error) => Doubt::CannotSave(order.path, error.to_string()),
    }
}

/// Nobody was asked about what a copy lacks. The notice has room for one such thing, and the log has
/// them all.
fn notice(order: &Order, role: Role, omissions: &[Omission]) -> Notice {
    let (path, edition) = (order.path.display(), order.format.rules());
    for omission in omissions {
        warn!("left out of `{path}`: {omission}");
    }
    match (role, omissions) {
        (Role::Export, _) => Notice::Done(format!(
            "Exported {path} for {edition:?} Edition. That does not save the build itself."
        )),
        (Role::Home, _) | (Role::Copy, []) => Notice::Done(format!("Saved {path}")),
        (Role::Copy, [only]) => Notice::Problem(format!("Saved {path}, but for {only}")),
        (Role::Copy, [first, rest @ ..]) => Notice::Problem(format!(
            "Saved {path}, but for {first} (the log has {} more)",
            rest.len()
        )),
    }
}

fn stay_awake(file: Single<Ref<EditorFile>, With<RedstoneEditor>>, requests: Res<WakeRequests>) {
    if file.is_saving() || file.is_changed() {
        requests.request("saving a redstone build", Wake::NextFrame);
    }
}
