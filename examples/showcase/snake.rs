//! The `snake` tab: a few ways to set the game up, beside one view of it.

use bevy::{prelude::*, ui_widgets::Activate};
use bevy_tickwork::{
    data_dir,
    prelude::*,
    snake::{Edges, Pilot, SnakeMap},
};
use example_common::{
    palette,
    widgets::{ButtonStyle, Chosen, button, label},
};

use crate::{Tab, shell::FillsContent};

pub const CONTROLS: &str = "Arrows, WASD or drag: steer     Enter: play     P: pause     R: restart     Esc: back     Tab: next mode";

const GARDEN: &str = "
    ######............######
    #......................#
    #......................#
    #....####......####....#
    .....#............#.....
    .....#............#.....
    ........................
    ..........~~~~..........
    ..........~~~~..........
    ........................
    ........................
    ........................
    .....#............#.....
    .....#............#.....
    #....####......####....#
    #......................#
    #......................#
    ######............######
";

const SWAMP: &str = "
    ~~~.....~~~
    ~.........~
    ~.........~
    ...........
    ...........
    ...........
    ...........
    ...........
    ~.........~
    ~.........~
    ~~~.....~~~
";

#[derive(Component, Reflect, Debug, Default, Clone, Copy, PartialEq)]
enum Mode {
    #[default]
    Modern,
    Classic,
    Garden,
    Duel,
    Battlesnake,
    Champion,
}

impl Mode {
    const ALL: [Self; 6] = [
        Self::Modern,
        Self::Classic,
        Self::Garden,
        Self::Duel,
        Self::Battlesnake,
        Self::Champion,
    ];

    fn description(self) -> &'static str {
        match self {
            Self::Modern => "Nine speeds. Fill the board to win.",
            Self::Classic => "WormGame, as on a Java phone.",
            Self::Garden => "Hedges, a pond, and edges that wrap.",
            Self::Duel => "Two players: arrows against WASD.",
            Self::Battlesnake => "You are green. Outlive three bots.",
            Self::Champion => "Watch a bot fill the whole board.",
        }
    }

    fn settings(self) -> Result<SnakeSettings> {
        let mut settings = SnakeSettings::default();
        let rules = &mut settings.rules;
        match self {
            Self::Modern => {}
            Self::Classic => *rules = SnakeRules::classic(),
            Self::Garden => {
                rules.map = GARDEN.parse()?;
                rules.edges = Edges::Wrap;
                rules.food = 3;
            }
            Self::Duel => {
                rules.snakes = 2;
                rules.food = 2;
                settings.pilots = vec![Pilot::Player; 2];
            }
            Self::Battlesnake => {
                *rules = SnakeRules::battlesnake_standard(4);
                rules.map = SWAMP.parse()?;
            }
            Self::Champion => {
                *rules = SnakeRules::autopilot_trial();
                rules.map = SnakeMap::open(20, 16);
                settings.pilots = vec![Pilot::CHAMPION];
            }
        }
        rules.name = format!("{self:?}");
        Ok(settings)
    }
}

/// The mode to come back to from another tab.
#[derive(Resource, Default)]
struct LastMode(Mode);

#[derive(Event)]
struct ChooseMode(Mode);

#[derive(Component)]
struct ModeButton(Mode);

pub fn plugin(app: &mut App) {
    if let Some(folder) = data_dir("bevy_tickwork") {
        app.insert_resource(SnakeScores::open(folder.join("snake-scores.ron")));
    }
    app.init_resource::<LastMode>()
        .save_component::<Mode>()
        .add_observer(set_up_mode)
        .add_systems(OnEnter(Tab::Snake), spawn_scene)
        .add_systems(OnExit(Tab::Snake), |mut commands: Commands| {
            commands.trigger(SnakeCommand::Stop);
        })
        .add_systems(
            Update,
            (next_mode_by_key, show_mode)
                .chain()
                .before(SnakeSystems::Draw),
        );
}

fn spawn_scene(mut commands: Commands, last: Res<LastMode>) {
    commands.spawn((last.0, DespawnOnExit(Tab::Snake)));
    commands.trigger(ChooseMode(last.0));

    let list = Node {
        width: px(168),
        flex_shrink: 0.0,
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        row_gap: px(6),
        padding: UiRect::left(px(12)),
        overflow: Overflow::clip(),
        ..default()
    };
    let root = (FillsContent, Node::default(), DespawnOnExit(Tab::Snake));
    commands.spawn(root).with_children(|root| {
        root.spawn(list).with_children(|list| {
            for mode in Mode::ALL {
                list.spawn(mode_button(mode)).observe(
                    move |_: On<Activate>, mut commands: Commands| {
                        commands.trigger(ChooseMode(mode));
                    },
                );
            }
        });
        root.spawn(SnakeView::default());
    });
}

fn mode_button(mode: Mode) -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::Column,
        padding: UiRect::axes(px(10), px(4)),
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    (
        ModeButton(mode),
        button(ButtonStyle::Card, node),
        children![
            label(&format!("{mode:?}"), 16.0, palette::TEXT),
            label(mode.description(), 12.0, palette::MUTED),
        ],
    )
}

fn next_mode_by_key(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, mode: Single<&Mode>) {
    if keys.just_pressed(KeyCode::Tab) {
        let next = Mode::ALL[(**mode as usize + 1) % Mode::ALL.len()];
        commands.trigger(ChooseMode(next));
    }
}

fn set_up_mode(
    choice: On<ChooseMode>,
    mut commands: Commands,
    mut mode: Single<&mut Mode>,
) -> Result {
    **mode = choice.0;
    commands.insert_resource(mode.settings()?);
    commands.trigger(match **mode {
        Mode::Champion => SnakeCommand::Start,
        _ => SnakeCommand::ShowTitle,
    });
    Ok(())
}

/// A seek changes the mode too, and must not set the game up again.
fn show_mode(
    mode: Single<&Mode, Changed<Mode>>,
    mut last: ResMut<LastMode>,
    mut view: Single<&mut SnakeView>,
    mut buttons: Query<(&ModeButton, &mut Chosen)>,
) {
    let mode = **mode;
    last.0 = mode;
    for (button, mut chosen) in &mut buttons {
        chosen.0 = button.0 == mode;
    }
    view.show_plans = mode == Mode::Champion;
    view.theme = match mode {
        Mode::Classic => SnakeTheme::classic(),
        _ => SnakeTheme::dark(),
    };
}
