//! The buttons, dials and frame bars of the `pacing` tab.

use bevy::{prelude::*, ui_widgets::Activate};
use bevy_tickwork::pacing::{FrameMeasure, FrameRate, FrameStats};
use example_common::{
    palette,
    widgets::{ButtonStyle, Chosen, button, label},
};

use super::{Experiment, Load, Method, RATES, Trials};
use crate::{Tab, shell::FillsContent};

const EXPLANATION: &str = "The grey hand follows the clock and the gold hand counts frames. \
    A limiter that keeps time keeps them together.";

const BARS: usize = 90;
const SECONDS_PER_TURN: f64 = 4.0;

/// A button, and what it does to the experiment.
#[derive(Component, Clone, Copy)]
enum Choice {
    Method(Method),
    Rate(FrameRate),
    Load(Load),
    Running(bool),
}

impl Choice {
    fn applied_to(self, mut experiment: Experiment) -> Experiment {
        match self {
            Self::Method(method) => experiment.method = method,
            Self::Rate(rate) => experiment.rate = rate,
            Self::Load(load) => experiment.load = load,
            Self::Running(running) => experiment.running = running,
        }
        experiment
    }
}

#[derive(Component, Clone, Copy)]
enum Hand {
    WallClock(Method),
    FrameCount(Method),
}

#[derive(Component)]
struct TrialSummary(Method);

/// The bar for the frame that many frames ago.
#[derive(Component)]
struct Bar(usize);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Tab::Pacing), spawn_page)
        .add_observer(choose)
        .add_systems(
            Update,
            (mark_choices, turn_hands, update_summaries, size_bars).run_if(in_state(Tab::Pacing)),
        );
}

fn row(gap: f32) -> Node {
    Node {
        column_gap: px(gap),
        align_items: AlignItems::Center,
        ..default()
    }
}

fn outlined(node: Node) -> Node {
    Node {
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(6)),
        ..node
    }
}

fn spawn_page(mut commands: Commands) {
    let page = Node {
        flex_direction: FlexDirection::Column,
        padding: UiRect::all(px(20)),
        row_gap: px(12),
        overflow: Overflow::clip(),
        ..default()
    };
    commands.spawn((
        page,
        FillsContent,
        DespawnOnExit(Tab::Pacing),
        children![
            label(EXPLANATION, 15.0, palette::MUTED),
            cards(),
            settings(),
            chart(),
        ],
    ));
}

fn cards() -> impl Bundle {
    let node = Node {
        align_items: AlignItems::Stretch,
        ..row(12.0)
    };
    (
        node,
        children![
            card(Method::Spin, "Spinning"),
            card(Method::PlainSleep, "Plain sleep"),
            card(Method::Tickwork, "Tickwork"),
        ],
    )
}

fn settings() -> impl Bundle {
    let node = Node {
        flex_wrap: FlexWrap::Wrap,
        row_gap: px(8),
        ..row(24.0)
    };
    let rates = RATES.map(|rate| (Choice::Rate(rate), rate.to_string()));
    let loads = Load::ALL.map(|load| (Choice::Load(load), format!("{load:?}")));
    let states = [
        (Choice::Running(true), "Run".to_owned()),
        (Choice::Running(false), "Idle".to_owned()),
    ];
    (
        node,
        children![
            button_row("Rate", rates.into()),
            button_row("Load", loads.into()),
            button_row("Dials", states.into()),
        ],
    )
}

fn card(method: Method, title: &str) -> impl Bundle {
    let node = outlined(Node {
        flex_direction: FlexDirection::Column,
        flex_basis: px(0),
        flex_grow: 1.0,
        row_gap: px(8),
        padding: UiRect::all(px(12)),
        ..row(0.0)
    });
    let dial = Node {
        width: vmin(18),
        height: vmin(18),
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    (
        Choice::Method(method),
        button(ButtonStyle::Card, node),
        children![
            label(title, 20.0, palette::TEXT),
            (
                dial,
                BackgroundColor(palette::BACKGROUND),
                BorderColor::all(palette::BORDER),
                children![
                    hand(Hand::WallClock(method), 9.0, palette::MUTED),
                    hand(Hand::FrameCount(method), 3.0, palette::ACCENT),
                ],
            ),
            (
                TrialSummary(method),
                label("", 15.0, palette::TEXT),
                TextLayout::justify(Justify::Center)
            ),
        ],
    )
}

/// A node the size of the dial, so that it turns about the dial's centre.
fn hand(hand: Hand, width: f32, color: Color) -> impl Bundle {
    let pivot = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        ..default()
    };
    let needle = Node {
        top: percent(6),
        width: px(width),
        height: percent(47),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    (hand, pivot, children![(needle, BackgroundColor(color))])
}

fn button_row(title: &str, choices: Vec<(Choice, String)>) -> impl Bundle {
    let to_button = |(choice, caption): (Choice, String)| {
        let node = Node {
            padding: UiRect::axes(px(10), px(5)),
            ..default()
        };
        (
            choice,
            button(ButtonStyle::Card, outlined(node)),
            children![label(&caption, 14.0, palette::TEXT)],
        )
    };
    let title = Spawn(label(title, 14.0, palette::MUTED));
    (
        row(6.0),
        Children::spawn((title, SpawnIter(choices.into_iter().map(to_button)))),
    )
}

fn chart() -> impl Bundle {
    let bar = |age| {
        (
            Bar(age),
            Node {
                flex_grow: 1.0,
                ..default()
            },
        )
    };
    let overlay = Node {
        position_type: PositionType::Absolute,
        ..default()
    };
    let target = Node {
        bottom: percent(50),
        width: percent(100),
        height: px(1),
        ..overlay.clone()
    };
    let caption = Node {
        left: px(10),
        top: px(8),
        ..overlay
    };
    (
        outlined(Node {
            flex_grow: 1.0,
            align_items: AlignItems::End,
            overflow: Overflow::clip(),
            ..row(2.0)
        }),
        BackgroundColor(palette::SURFACE),
        BorderColor::all(palette::BORDER),
        Children::spawn((
            SpawnIter((0..BARS).rev().map(bar)),
            Spawn((target, BackgroundColor(palette::TEXT))),
            Spawn((
                caption,
                label("Frame times. The line is the target.", 13.0, palette::TEXT),
            )),
        )),
    )
}

fn choose(activate: On<Activate>, choices: Query<&Choice>, mut experiment: ResMut<Experiment>) {
    if let Ok(choice) = choices.get(activate.entity) {
        experiment.set_if_neq(choice.applied_to(*experiment));
    }
}

fn mark_choices(experiment: Res<Experiment>, mut choices: Query<(&Choice, &mut Chosen)>) {
    for (choice, mut chosen) in &mut choices {
        chosen.set_if_neq(Chosen(choice.applied_to(*experiment) == *experiment));
    }
}

fn turn_hands(
    experiment: Res<Experiment>,
    trials: Res<Trials>,
    mut hands: Query<(&Hand, &mut UiTransform)>,
) {
    for (&hand, mut transform) in &mut hands {
        let seconds = match hand {
            Hand::WallClock(method) => trials.by_method[method as usize].elapsed.as_secs_f64(),
            Hand::FrameCount(method) => {
                f64::from(trials.by_method[method as usize].frames) / experiment.rate.as_hz()
            }
        };
        transform.rotation = Rot2::turn_fraction((seconds / SECONDS_PER_TURN).fract() as f32);
    }
}

fn update_summaries(
    experiment: Res<Experiment>,
    trials: Res<Trials>,
    mut summaries: Query<(&TrialSummary, &mut Text)>,
) {
    for (TrialSummary(method), mut text) in &mut summaries {
        let trial = trials.by_method[*method as usize];
        let (frames, seconds) = (f64::from(trial.frames), trial.elapsed.as_secs_f64());
        let summary = if trial.frames == 0 {
            " \nClick to try\n ".into()
        } else {
            format!(
                "{:.2} frames a second\n{:.1} ms behind\n{:.0}% of a core",
                frames / seconds,
                (seconds - frames / experiment.rate.as_hz()).max(0.0) * 1000.0,
                trial.cpu_share.unwrap_or_default() * 100.0,
            )
        };
        text.set_if_neq(Text(summary));
    }
}

fn size_bars(
    experiment: Res<Experiment>,
    stats: Res<FrameStats>,
    mut bars: Query<(&Bar, &mut Node, &mut BackgroundColor)>,
) {
    let times: Vec<_> = stats.history(FrameMeasure::FrameTime).flatten().collect();
    for (Bar(age), mut node, mut color) in &mut bars {
        let time = times.iter().nth_back(*age).copied().unwrap_or_default();
        let periods = time.div_duration_f32(experiment.rate.period());
        node.height = percent(50.0 * periods.min(1.7));
        color.0 = match periods {
            ..0.95 => palette::BLUE,
            ..1.05 => palette::GREEN,
            _ => palette::RED,
        };
    }
}
