//! The message window, and the typing of its line.

use std::{ops::Range, time::Duration};

use bevy::{prelude::*, text::LineHeight};
use bevy_tickwork_core::{Wake, WakeRequests};

use crate::view::{
    StageSettings,
    dialogue::read_lines::ReadLines,
    dialogue::typewriter::Typewriter,
    input::actions::Reader,
    stage::DialogueNodes,
    stage::theme::{Drawn, Look, TextRole},
    ui::markup,
};
use crate::{LineShown, ScriptLine, ScriptResumed, ScriptRunner, ScriptWait};

const LINE_HEIGHT: LineHeight = LineHeight::RelativeToFont(1.36);

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(start_typing).add_observer(note_resuming);
}

/// The state of the message window.
#[derive(Component, Default)]
pub(crate) struct Message {
    drawn: Drawn<ScriptLine>,
    typewriter: Typewriter,
    /// When typing began, in real time so that it goes on while the game is paused.
    typing_since: Option<Duration>,
    /// Whether a line shown in this frame is one that the reader has met, and needs no typing.
    is_repeat: bool,
    /// Whether the line had been shown before this time.
    pub was_read: bool,
    spans: Vec<SpanPair>,
    /// The mark that says the line waits for the reader.
    prompt: Option<Entity>,
}

/// What is still to be typed is laid out but invisible, so that no word jumps to the next row.
struct SpanPair {
    range: Range<usize>,
    typed: Entity,
    untyped: Entity,
}

impl Message {
    pub fn is_typing(&self) -> bool {
        self.typing_since.is_some()
    }

    /// Returns whether there was anything left to type.
    pub fn finish_typing(&mut self) -> bool {
        self.typing_since.take().is_some()
    }

    pub fn expect_repeat(&mut self) {
        self.is_repeat = true;
        self.finish_typing();
    }

    pub fn characters(&self) -> usize {
        self.typewriter.characters()
    }
}

fn note_resuming(resumed: On<ScriptResumed>, mut stages: Query<&mut Message>) {
    if let Ok(mut message) = stages.get_mut(resumed.entity) {
        message.expect_repeat();
    }
}

fn start_typing(
    shown: On<LineShown>,
    mut stages: Query<(&mut Message, &mut Reader, &StageSettings)>,
    mut read: ResMut<ReadLines>,
    time: Res<Time<Real>>,
) {
    if let Ok((mut message, mut reader, settings)) = stages.get_mut(shown.entity) {
        let (line, interval) = (&shown.line, settings.typing_interval);
        reader.pace.restart();
        message.was_read = read.mark(line);
        message.typewriter = Typewriter::new(line.text(), interval, &markup::pauses(line));
        message.typing_since = (!message.is_repeat && !interval.is_zero()).then(|| time.elapsed());
    }
}

pub(crate) fn draw_message(
    mut commands: Commands,
    mut stages: Query<(
        &ScriptRunner,
        &Reader,
        &DialogueNodes,
        Ref<Look>,
        &mut Message,
    )>,
) {
    for (runner, reader, nodes, look, message) in &mut stages {
        let message = message.into_inner();
        message.is_repeat = false;
        let wanted = runner.line().filter(|_| reader.sees_text()).cloned();
        let Some(line) = (message.drawn).refresh(&mut commands, nodes.message, &look, wanted)
        else {
            continue;
        };
        let window = look.window(Node {
            width: look.px(look.size.x * 0.86),
            min_height: look.px(look.text_size * 4.1 + 48.0),
            max_height: look.px(look.size.y * 0.85),
            padding: look.padding(36.0, 24.0),
            margin: UiRect::top(look.px(20.0)),
            flex_direction: FlexDirection::Column,
            ..default()
        });
        let window = commands.spawn((window, ChildOf(nodes.message))).id();
        if let Some(speaker) = line.speaker() {
            commands.spawn((name_plate(speaker, &look), ChildOf(window)));
        }
        message.prompt = Some(commands.spawn((prompt(&look), ChildOf(window))).id());

        let label = look.label("", TextRole::Dialogue, look.text);
        let text = commands.spawn((label, LINE_HEIGHT, ChildOf(window))).id();
        let spawn_pair = |run: markup::Run| {
            let [typed, untyped] = [(); 2].map(|()| {
                let span = run.spawn(
                    &mut commands,
                    text,
                    "",
                    &look,
                    TextRole::Dialogue,
                    look.text,
                );
                commands.entity(span).insert(LINE_HEIGHT).id()
            });
            commands.entity(untyped).insert(TextColor(Color::NONE));
            SpanPair {
                range: run.range,
                typed,
                untyped,
            }
        };
        message.spans = markup::runs(line).into_iter().map(spawn_pair).collect();
    }
}

fn name_plate(speaker: &str, look: &Look) -> impl Bundle {
    let plate = Node {
        position_type: PositionType::Absolute,
        left: look.px(24.0),
        bottom: percent(100),
        margin: UiRect::bottom(look.px(-14.0)),
        padding: look.padding(18.0, 6.0),
        ..default()
    };
    (
        look.window(plate),
        children![look.label(speaker, TextRole::Item, look.accent)],
    )
}

/// A diamond that does not blink: a waiting line must let the app sleep.
fn prompt(look: &Look) -> impl Bundle {
    (
        Node {
            position_type: PositionType::Absolute,
            right: look.px(22.0),
            bottom: look.px(20.0),
            width: look.px(11.0),
            height: look.px(11.0),
            ..default()
        },
        UiTransform::from_rotation(Rot2::FRAC_PI_4),
        BackgroundColor(look.accent),
    )
}

pub(crate) fn type_message(
    mut stages: Query<(&ScriptRunner, &mut Message)>,
    mut spans: Query<&mut TextSpan>,
    mut prompts: Query<&mut Visibility>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    for (runner, mut message) in &mut stages {
        let text = runner.line().map_or("", ScriptLine::text);
        let waits = runner.wait() == ScriptWait::Line;
        let progress = (message.typing_since.filter(|_| waits))
            .map(|since| message.typewriter.typed_after(time.elapsed() - since));
        let typed = if let Some((typed, Some(next))) = progress {
            requests.request("typing a line", Wake::AfterRealTime(next));
            // The language may have changed since the timetable was made.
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
        if let Some(mut prompt) = message.prompt.and_then(|mark| prompts.get_mut(mark).ok()) {
            prompt.set_if_neq(if waits && !message.is_typing() {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
        }
    }
}
