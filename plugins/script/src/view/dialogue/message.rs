//! The message window, and the typing of its line.

use std::{ops::Range, time::Duration};

use bevy::{prelude::*, text::LineHeight};
use bevy_tickwork_core::{Effects, GameTick, Wake, WakeRequests};

use super::{read_lines::ReadLines, typewriter::Typewriter};
use crate::{
    LineShown, ResumeCause, ScriptLine, ScriptResumed, ScriptRunner, ScriptWait, StageSettings,
    view::{
        reader::ReaderState,
        ui::{
            DialogueNodes, Drawn, ScaledTheme, TextRole,
            markup::{self, StyledRun},
        },
    },
};

const LINE_HEIGHT: LineHeight = LineHeight::RelativeToFont(1.36);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start_typing)
        .add_observer(skip_typing_on_resume);
}

/// The state of the message window.
#[derive(Component, Default)]
pub(crate) struct MessageWindow {
    drawn: Drawn<ScriptLine>,
    /// The line that the rest is about.
    line: Option<ScriptLine>,
    typewriter: Typewriter,
    /// When typing began, in real time so that it goes on while the game is paused.
    typing_since: Option<Duration>,
    /// Whether a line shown in this frame is one that the reader has met, and needs no typing.
    is_repeat: bool,
    /// Whether the line had been shown before this time.
    pub was_read: bool,
    spans: Vec<SpanPair>,
    /// The mark that says the line is waiting for the reader.
    prompt: Option<Entity>,
}

/// What is still to be typed is laid out but invisible, so that no word jumps to the next row.
struct SpanPair {
    range: Range<usize>,
    typed: Entity,
    untyped: Entity,
}

impl MessageWindow {
    pub fn is_typing(&self) -> bool {
        self.typing_since.is_some()
    }

    pub fn finish_typing(&mut self) {
        self.typing_since = None;
    }

    /// Shows the next line of this frame at once.
    pub fn expect_repeat(&mut self) {
        self.is_repeat = true;
        self.finish_typing();
    }

    /// Takes up `line`, all typed.
    fn show(&mut self, line: &ScriptLine, settings: &StageSettings, read: &mut ReadLines) {
        let pauses = markup::pauses(line);
        self.line = Some(line.clone());
        self.was_read = read.mark(line);
        self.typewriter = Typewriter::new(line.text(), settings.typing_interval, &pauses);
        self.finish_typing();
    }

    pub fn character_count(&self) -> usize {
        self.typewriter.character_count()
    }
}

fn skip_typing_on_resume(
    resumed: On<ScriptResumed>,
    mut stages: Query<(
        &ScriptRunner,
        &mut MessageWindow,
        &mut ReaderState,
        &StageSettings,
    )>,
    mut read: ResMut<ReadLines>,
    tick: Res<GameTick>,
) {
    let Ok((runner, mut message, mut reader, settings)) = stages.get_mut(resumed.entity) else {
        return;
    };
    if !matches!(resumed.cause, ResumeCause::Restore | ResumeCause::Snapshot) {
        message.expect_repeat();
    } else if !tick.is_replay()
        && let Some(line) = runner.line()
    {
        // No `LineShown` follows.
        reader.advance_at = None;
        message.show(line, settings, &mut read);
    }
}

fn start_typing(
    shown: On<LineShown>,
    mut stages: Query<(&mut MessageWindow, &mut ReaderState, &StageSettings)>,
    mut read: ResMut<ReadLines>,
    time: Res<Time<Real>>,
    tick: Res<GameTick>,
    effects: Effects,
) {
    let Ok((mut message, mut reader, settings)) = stages.get_mut(shown.entity) else {
        return;
    };
    // A replay may bring the line that is being typed a tick sooner or later.
    let is_new = effects.admit(("script line", shown.line.id()));
    let is_known = |line: &ScriptLine| !is_new || *line == shown.line;
    if tick.is_replay() && message.line.as_ref().is_some_and(is_known) {
        return;
    }
    reader.advance_at = None;
    message.show(&shown.line, settings, &mut read);
    if !message.is_repeat && !settings.typing_interval.is_zero() {
        message.typing_since = Some(time.elapsed());
    }
}

pub(crate) fn draw_message(
    mut commands: Commands,
    mut stages: Query<(
        &ScriptRunner,
        &ReaderState,
        &StageSettings,
        &DialogueNodes,
        Ref<ScaledTheme>,
        &mut MessageWindow,
    )>,
    mut read: ResMut<ReadLines>,
) {
    for (runner, reader, settings, nodes, theme, message) in &mut stages {
        let message = message.into_inner();
        message.is_repeat = false;
        // No event tells of a line that a rollback has left, or of one player's change of language.
        if let Some(line) = runner
            .line()
            .filter(|&line| message.line.as_ref() != Some(line))
        {
            message.show(line, settings, &mut read);
        }
        let wanted = runner.line().filter(|_| reader.sees_text()).cloned();
        let Some(line) = message
            .drawn
            .refresh(&mut commands, nodes.message, &theme, wanted)
        else {
            continue;
        };
        let window = theme.window(Node {
            width: theme.px(theme.size.x * 0.86),
            min_height: theme.px(theme.text_size * 4.1 + 48.0),
            max_height: theme.px(theme.size.y * 0.85),
            padding: theme.padding(36.0, 24.0),
            margin: UiRect::top(theme.px(20.0)),
            flex_direction: FlexDirection::Column,
            ..default()
        });
        let window = commands.spawn((window, ChildOf(nodes.message))).id();
        if let Some(speaker) = line.speaker() {
            commands.spawn((name_plate(speaker, &theme), ChildOf(window)));
        }
        message.prompt = Some(commands.spawn((prompt(&theme), ChildOf(window))).id());

        let label = theme.label("", TextRole::Dialogue, theme.text);
        let text = commands.spawn((label, LINE_HEIGHT, ChildOf(window))).id();
        message.spans = markup::runs(line)
            .into_iter()
            .map(|run| spawn_span_pair(&mut commands, text, run, &theme))
            .collect();
    }
}

fn spawn_span_pair(
    commands: &mut Commands,
    text: Entity,
    run: StyledRun,
    theme: &ScaledTheme,
) -> SpanPair {
    let typed = run.spawn(commands, text, "", theme, TextRole::Dialogue, theme.text);
    let untyped = run.spawn(commands, text, "", theme, TextRole::Dialogue, theme.text);
    commands.entity(typed).insert(LINE_HEIGHT);
    commands
        .entity(untyped)
        .insert((LINE_HEIGHT, TextColor(Color::NONE)));
    SpanPair {
        range: run.range,
        typed,
        untyped,
    }
}

fn name_plate(speaker: &str, theme: &ScaledTheme) -> impl Bundle {
    let plate = Node {
        position_type: PositionType::Absolute,
        left: theme.px(24.0),
        bottom: percent(100),
        margin: UiRect::bottom(theme.px(-14.0)),
        padding: theme.padding(18.0, 6.0),
        ..default()
    };
    (
        theme.window(plate),
        children![theme.label(speaker, TextRole::Item, theme.accent)],
    )
}

/// A diamond that does not blink: a waiting line must let the app sleep.
fn prompt(theme: &ScaledTheme) -> impl Bundle {
    (
        Node {
            position_type: PositionType::Absolute,
            right: theme.px(22.0),
            bottom: theme.px(20.0),
            width: theme.px(11.0),
            height: theme.px(11.0),
            ..default()
        },
        UiTransform::from_rotation(Rot2::FRAC_PI_4),
        BackgroundColor(theme.accent),
    )
}

pub(crate) fn type_message(
    mut stages: Query<(&ScriptRunner, &mut MessageWindow)>,
    mut spans: Query<&mut TextSpan>,
    mut prompts: Query<&mut Visibility>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    for (runner, mut message) in &mut stages {
        let text = runner.line().map_or("", ScriptLine::text);
        let is_waiting = runner.wait() == ScriptWait::Line;
        let typed = if is_waiting
            && let Some(since) = message.typing_since
            && let (typed, Some(next)) = message.typewriter.typed_after(time.elapsed() - since)
        {
            requests.request("typing a line", Wake::AfterRealTime(next));
            // The language may have changed since typing began.
            text.floor_char_boundary(typed)
        } else {
            message.finish_typing();
            text.len()
        };

        for pair in &message.spans {
            let Range { start, end } = pair.range;
            let cut = typed.clamp(start, end);
            for (span, range) in [(pair.typed, start..cut), (pair.untyped, cut..end)] {
                if let Ok(mut span) = spans.get_mut(span)
                    && span.0 != text[range.clone()]
                {
                    text[range].clone_into(&mut span.0);
                }
            }
        }

        if let Some(prompt) = message.prompt
            && let Ok(mut visibility) = prompts.get_mut(prompt)
        {
            let wanted = if is_waiting && !message.is_typing() {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            };
            visibility.set_if_neq(wanted);
        }
    }
}
