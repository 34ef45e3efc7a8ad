//! The `timers` tab: two discs of dots, each disc on a clock of its own.
//!
//! Every dot has a repeating timer that starts a tween. The patterns come from nothing but the
//! timers' first delays.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    camera::ScalingMode,
    input::common_conditions::input_just_pressed,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_tickwork::prelude::*;
use example_common::{palette, widgets::label};

use crate::{Tab, shell::FillsContent};

pub const CONTROLS: &str = "Click: ripple    1, 2: hold a clock    Up, Down: the sun's speed    \
                            S: shake    M: add 100,000 waiting timers";

const SUN: Clock = Clock::game("sun");
const MOON: Clock = Clock::real("moon");

const DOTS_PER_DISC: u32 = 1500;
const DISC_RADIUS: f32 = 205.0;
const PERIOD: f32 = 3.0;
const RESTING_SCALE: Vec3 = Vec3::splat(0.42);

struct DiscConfig {
    clock: Clock,
    key: KeyCode,
    center: Vec3,
    /// At the middle and at the rim.
    colors: [Color; 2],
    /// When in the period a dot pulses, from its distance and its angle, all from 0 to 1.
    stagger: fn(f32, f32) -> f32,
    description: &'static str,
}

const DISCS: [DiscConfig; 2] = [
    DiscConfig {
        clock: SUN,
        key: KeyCode::Digit1,
        center: vec3(-225.0, 10.0, 0.0),
        colors: [palette::ACCENT, palette::RED],
        stagger: |distance, angle| 1.6 * distance + 0.09 * ops::sin(7.0 * TAU * angle) * distance,
        description: "A game clock: it is paused and rewound with the game",
    },
    DiscConfig {
        clock: MOON,
        key: KeyCode::Digit2,
        center: vec3(225.0, 10.0, 0.0),
        colors: [palette::GREEN, palette::BLUE],
        stagger: |distance, angle| 1.3 * distance + 3.0 * angle,
        description: "A real-time clock: it runs on, as a menu would",
    },
];

#[derive(Component)]
struct Disc {
    clock: Clock,
    center: Vec3,
}

#[derive(Component)]
struct Dot {
    home: Vec3,
}

#[derive(Component)]
struct ClockCaption(Clock);

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Tab::Timers), (spawn_discs, spawn_captions))
        .add_systems(
            Update,
            (
                control_clocks,
                ripple.run_if(input_just_pressed(MouseButton::Left)),
                shake.run_if(input_just_pressed(KeyCode::KeyS)),
                add_waiting_timers.run_if(input_just_pressed(KeyCode::KeyM)),
                update_captions,
            )
                .chain()
                .run_if(in_state(Tab::Timers)),
        );
}

fn spawn_discs(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    commands.spawn((
        Camera2d,
        Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::AutoMin {
                min_width: 916.0,
                min_height: 636.0,
            },
            ..OrthographicProjection::default_2d()
        }),
        Msaa::Off,
        FillsContent,
        DespawnOnExit(Tab::Timers),
    ));

    let image = images.add(dot_image());
    for config in &DISCS {
        let &DiscConfig { clock, center, .. } = config;
        commands
            .spawn((
                Disc { clock, center },
                Transform::from_translation(center),
                Visibility::default(),
                DespawnOnExit(Tab::Timers),
            ))
            .insert_if(Unsaved, || clock == MOON)
            .with_children(|disc| {
                for number in 1..=DOTS_PER_DISC {
                    disc.spawn(dot(config, number, image.clone()));
                }
            });
    }
}

/// Dots lie as a sunflower's seeds do, each a golden angle on from the last.
fn dot(config: &DiscConfig, number: u32, image: Handle<Image>) -> impl Bundle {
    let distance = (number as f32 / DOTS_PER_DISC as f32).sqrt();
    let angle = (number as f32 * 0.381_966).fract();
    let home = (Vec2::from_angle(angle * TAU) * distance * DISC_RADIUS).extend(0.0);

    let bright =
        Color::from(Oklaba::from(config.colors[0]).mix(&config.colors[1].into(), distance));
    let dim = bright.mix(&palette::BACKGROUND, 0.68);
    let grow = Tween::scale()
        .to(Vec3::ONE, 0.3)
        .with(Tween::sprite_color().to(bright, 0.3));
    let shrink = Tween::scale()
        .to(RESTING_SCALE, 1.5)
        .with(Tween::sprite_color().to(dim, 1.5));
    let pulse = grow
        .ease(EaseFunction::BackOut)
        .then(shrink.ease(EaseFunction::SineInOut))
        .on_clock(config.clock);

    let timer = TimedEvent::every(PERIOD)
        .first_after((config.stagger)(distance, angle).rem_euclid(1.0) * PERIOD)
        .on_clock(config.clock)
        .run(move |world, dot| {
            world.entity_mut(dot).insert(pulse.clone());
        });
    (
        Name::new(format!("{} {number}", config.clock)),
        Dot { home },
        Sprite {
            image,
            color: dim,
            custom_size: Some(Vec2::splat(10.0)),
            ..default()
        },
        Transform::from_translation(home).with_scale(RESTING_SCALE),
        timer,
    )
}

/// A white circle with a soft edge.
fn dot_image() -> Image {
    const SIDE: u32 = 16;
    let radius = SIDE as f32 / 2.0;
    let pixels = (0..SIDE * SIDE).flat_map(|index| {
        let offset = uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5 - radius;
        let cover = ((radius - offset.length()) / 2.0).clamp(0.0, 1.0);
        [255, 255, 255, (cover * 255.0) as u8]
    });
    Image::new(
        Extent3d {
            width: SIDE,
            height: SIDE,
            ..default()
        },
        TextureDimension::D2,
        pixels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

fn spawn_captions(mut commands: Commands) {
    let column = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: px(4),
        ..default()
    };
    let root = Node {
        justify_content: JustifyContent::SpaceBetween,
        padding: UiRect::vertical(px(22)),
        ..column.clone()
    };
    let heading = format!(
        "{} dots, each with a timer that starts a tween",
        DOTS_PER_DISC as usize * DISCS.len()
    );
    let captions = DISCS.map(|config| {
        (
            Node {
                width: percent(50),
                ..column.clone()
            },
            children![
                (
                    ClockCaption(config.clock),
                    label("", 20.0, config.colors[0])
                ),
                label(config.description, 14.0, palette::MUTED),
            ],
        )
    });
    let [left, right] = captions;
    let row = Node {
        width: percent(100),
        ..default()
    };
    commands.spawn((
        root,
        FillsContent,
        DespawnOnExit(Tab::Timers),
        children![
            label(&heading, 18.0, palette::TEXT),
            (row, children![left, right])
        ],
    ));
}

fn update_captions(timers: Res<Timers>, mut captions: Query<(&ClockCaption, &mut Text)>) {
    for (&ClockCaption(clock), mut text) in &mut captions {
        let caption = match timers.clock(clock) {
            Some(state) if state.is_paused() => format!("{clock}, held"),
            Some(state) => format!("{clock}, at {:.2}×", state.speed()),
            None => clock.to_string(),
        };
        text.set_if_neq(Text(caption));
    }
}

fn control_clocks(keys: Res<ButtonInput<KeyCode>>, mut timers: ResMut<Timers>) {
    for config in DISCS.iter().filter(|config| keys.just_pressed(config.key)) {
        let clock = timers.clock_mut(config.clock);
        if clock.is_paused() {
            clock.resume();
        } else {
            clock.pause();
        }
    }
    for (key, factor) in [(KeyCode::ArrowUp, 2.0), (KeyCode::ArrowDown, 0.5)] {
        if keys.just_pressed(key) {
            let sun = timers.clock_mut(SUN);
            sun.set_speed((sun.speed() * factor).clamp(0.125, 8.0));
        }
    }
}

/// Pushes each dot away from the pointer, the later the further off it is.
fn ripple(
    mut commands: Commands,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform), With<FillsContent>>,
    discs: Query<(&Disc, &Children)>,
    dots: Query<&Dot>,
) {
    let (camera, camera_transform) = *camera;
    let viewport = camera.logical_viewport_rect().unwrap_or_default();
    let Some(pointer) = window.cursor_position() else {
        return;
    };
    if !viewport.contains(pointer) {
        return;
    }
    let Ok(origin) = camera.viewport_to_world_2d(camera_transform, pointer) else {
        return;
    };

    for (disc, children) in &discs {
        for child in children.iter() {
            let Ok(&Dot { home }) = dots.get(child) else {
                continue;
            };
            let away = disc.center + home - origin.extend(0.0);
            let pushed = home + away.normalize_or_zero() * 24.0;
            let out = Tween::translation()
                .to(pushed, 0.14)
                .ease(EaseFunction::SineOut);
            let back = Tween::translation()
                .to(home, 1.1)
                .ease(EaseFunction::ElasticOut);
            let ripple = out
                .then(back)
                .delayed(away.length() / 420.0)
                .on_clock(disc.clock);
            commands.entity(child).start_tween(ripple);
        }
    }
}

fn shake(mut commands: Commands, discs: Query<(Entity, &Disc)>) {
    for (seed, (entity, disc)) in (0..).zip(&discs) {
        let shake = Tween::translation().shake(vec3(18.0, 18.0, 0.0), 0.9, seed);
        commands.entity(entity).insert(shake.on_clock(disc.clock));
    }
}

/// They fall due over the next hour, and cost nothing until then.
fn add_waiting_timers(mut commands: Commands) {
    commands.spawn_batch((0..100_000).map(|number| {
        let delay = 10.0 + f64::from(number) * 0.0359;
        (
            TimedEvent::after(delay).despawn_when_done(),
            DespawnOnExit(Tab::Timers),
        )
    }));
}
