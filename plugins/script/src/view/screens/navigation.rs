//! The screens that cover the story, and what their buttons do.

use bevy::prelude::*;

use crate::view::{
    ScriptStage, StageAction,
    input::actions::Reader,
    screens::backlog,
    screens::slots,
    stage::theme::{Drawn, Look, TextRole, numbered},
    stage::{DialogueNodes, column, cover},
    ui::button::{ButtonPressed, Focus, Focusable, Purpose, StageButton},
};
use crate::{SaveSlots, ScriptRunner, ScriptVariables, ScriptWait, SystemRequest, SystemRequested};

pub(crate) type DrawnScreen = Drawn<Screen>;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(open_for_script)
        .add_observer(obey_button)
        .add_observer(slots::use_slot);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Screen {
    Backlog,
    Save,
    Load,
    AskRollBack(usize),
    AskOverwrite(u32),
    AskQuit,
    /// Shown whenever the script has finished and nothing else is open.
    End,
}

impl Screen {
    /// Where closing this screen leads.
    pub fn opened_from(self) -> Option<Self> {
        match self {
            Self::AskRollBack(_) => Some(Self::Backlog),
            Self::AskOverwrite(_) => Some(Self::Save),
            _ => None,
        }
    }
}

fn open_for_script(
    requested: On<SystemRequested>,
    mut stages: Query<&mut Reader>,
    slots: Option<Res<SaveSlots>>,
) {
    let Ok(mut reader) = stages.get_mut(requested.entity) else {
        return;
    };
    match requested.request {
        SystemRequest::Exit => reader.screen = Some(Screen::AskQuit),
        SystemRequest::Load if slots.is_some() => reader.screen = Some(Screen::Load),
        SystemRequest::Load => warn!("`system load` needs a `SaveSlots` resource to load from"),
    }
}

fn obey_button(
    pressed: On<ButtonPressed>,
    mut stages: Query<(
        &mut ScriptRunner,
        &mut ScriptVariables,
        &mut Reader,
        &mut Focus,
    )>,
    mut exit: MessageWriter<AppExit>,
) {
    let Ok((mut runner, mut variables, mut reader, mut focus)) = stages.get_mut(pressed.entity)
    else {
        return;
    };
    match pressed.purpose {
        Purpose::Open(screen) => reader.screen = Some(screen),
        Purpose::Choose(index) => {
            // The same menu may come straight back.
            focus.0 = None;
            reader.notice = None;
            if let Err(error) = runner.choose(index) {
                debug!("ignored a press on a menu that is going: {error}");
            }
        }
        Purpose::RollBackTo(index) => {
            runner.roll_back_to(index);
            reader.screen = None;
        }
        Purpose::Restart => {
            variables.reset();
            runner.restart();
        }
        Purpose::Quit => {
            exit.write(AppExit::Success);
        }
        _ => {}
    }
}

pub(crate) fn draw_screen(
    mut commands: Commands,
    mut stages: Query<(
        Entity,
        &ScriptStage,
        &ScriptRunner,
        &Reader,
        &DialogueNodes,
        Ref<Look>,
        &mut DrawnScreen,
    )>,
    slots: Option<Res<SaveSlots>>,
) {
    for (stage, kind, runner, reader, nodes, look, mut drawn) in &mut stages {
        let has_ended = kind.has_scenery() && runner.wait() == ScriptWait::Finished;
        let wanted = reader.screen.or(has_ended.then_some(Screen::End));
        let Some(&screen) = drawn.refresh(&mut commands, nodes.screen, &look, wanted) else {
            continue;
        };
        let page = Node {
            padding: look.padding(56.0, 28.0),
            row_gap: look.px(20.0),
            ..cover()
        };
        let page = (page, BackgroundColor(look.backdrop), ChildOf(nodes.screen));
        let mut page = Page {
            node: commands.spawn(page).id(),
            commands: commands.reborrow(),
            stage,
            look: &look,
        };
        let labels = &look.labels;
        match (screen, &slots) {
            (Screen::Backlog, _) => backlog::draw(&mut page, runner),
            (Screen::Save, Some(slots)) => {
                slots::draw(&mut page, slots, &labels.save, Purpose::SaveTo);
            }
            (Screen::Load, Some(slots)) => {
                slots::draw(&mut page, slots, &labels.load, Purpose::LoadFrom);
            }
            (Screen::Save | Screen::Load, None) => page.heading(""),
            (Screen::AskRollBack(index), _) => {
                page.ask(&labels.ask_roll_back, Purpose::RollBackTo(index));
            }
            (Screen::AskOverwrite(slot), _) => {
                let question = numbered(&labels.ask_overwrite, slot);
                page.ask(&question, Purpose::Overwrite(slot));
            }
            (Screen::AskQuit, _) => page.ask(&labels.ask_quit, Purpose::Quit),
            (Screen::End, slots) => {
                let restart = (&*labels.restart, Purpose::Restart);
                let load = (&*labels.load, Purpose::Open(Screen::Load));
                let offers = [restart].into_iter().chain(slots.as_ref().map(|_| load));
                page.offer(&labels.the_end, offers);
            }
        }
    }
}

/// A screen that is being drawn.
pub(crate) struct Page<'a> {
    pub commands: Commands<'a, 'a>,
    pub node: Entity,
    pub stage: Entity,
    pub look: &'a Look,
}

impl Page<'_> {
    /// A title, and the button that closes the screen.
    pub fn heading(&mut self, title: &str) {
        let look = self.look;
        let row = Node {
            width: percent(100),
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Center,
            ..default()
        };
        let close = self.button(&look.labels.close, Purpose::Act(StageAction::Cancel));
        self.commands
            .spawn((row, ChildOf(self.node)))
            .with_child(look.label(title, TextRole::Heading, look.accent))
            .add_child(close);
    }

    fn ask(&mut self, question: &str, if_yes: Purpose) {
        let labels = &self.look.labels;
        let no = (&*labels.no, Purpose::Act(StageAction::Cancel));
        self.offer(question, [(&*labels.yes, if_yes), no]);
    }

    fn offer<'a>(&mut self, title: &str, answers: impl IntoIterator<Item = (&'a str, Purpose)>) {
        let look = self.look;
        let title = look.label(title, TextRole::Heading, look.text);
        self.commands.spawn((title, ChildOf(self.node)));
        let row = Node {
            column_gap: look.px(16.0),
            margin: UiRect::top(look.px(12.0)),
            ..default()
        };
        let row = self.commands.spawn((row, ChildOf(self.node))).id();
        for (position, (label, purpose)) in answers.into_iter().enumerate() {
            let button = self.button(label, purpose);
            self.commands
                .entity(button)
                .insert((Focusable::in_list(position), ChildOf(row)));
        }
    }

    fn button(&mut self, label: &str, purpose: Purpose) -> Entity {
        let look = self.look;
        let node = Node {
            min_width: look.px(140.0),
            padding: look.padding(24.0, 10.0),
            ..column()
        };
        self.commands
            .spawn((StageButton::new(self.stage, purpose), look.window(node)))
            .with_child(look.label(label, TextRole::Item, look.text))
            .id()
    }
}
