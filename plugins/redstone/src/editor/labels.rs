//! Words in the scene: the delays of feeds, the names of signals, and what signs say.
//!
//! They are UI nodes, so that they can be read from any side and from further off than a sign's board.

use bevy::{prelude::*, ui::UiSystems};
use bevy_tickwork_core::Unsaved;

use super::{
    camera::EditorCamera,
    guides::EditorGuides,
    signals::{SignalNaming, tags},
};
use crate::{
    BlockBox, BlockCatalog, BlockPos, Circuit, CircuitView, Delay, Feed, Signals,
    view::{
        DrawnChunks, center, corner,
        highlight::{Highlight, HighlightSystems, Highlights, SELECTED, SOURCE, TARGET, frame_of},
        is_in_sight,
    },
};

/// In blocks.
const SIGNS_WITHIN: f32 = 40.0;
/// In its cell. Any lower, and it would cover a repeater.
const LOWEST_LABEL: f32 = 0.7;
const MOST_LABELS: usize = 48;
/// A line of a sign that is longer is cut short. The game's boards hold about half as much.
const LONGEST_LINE: usize = 32;

const FONT_SIZE: f32 = 13.0;
/// About what a letter takes up, and the room around the text. Labels that would overlap by this
/// estimate are left out.
const LETTER: Vec2 = Vec2::new(7.0, 15.6);
const PADDING: Vec2 = Vec2::new(4.0, 1.0);
/// Between a label and its block.
const GAP: f32 = 3.0;
/// How far a tag is moved up when another is in its way, and how often.
const LIFT: f32 = 19.0;
const MOST_LIFTS: u8 = 3;

const BACKING: Color = Color::srgba_u8(0x12, 0x15, 0x1c, 0xfa);
const BOARD: Color = Color::srgba_u8(0x3a, 0x2b, 0x18, 0xfa);
const CHALK: Color = Color::srgb_u8(0xff, 0xef, 0xcf);

pub(super) fn plugin(app: &mut App) {
    let labels = collect.pipe(show).after(HighlightSystems);
    app.add_systems(PostUpdate, labels.before(UiSystems::Prepare));
}

/// What a label says, and on its entity what that shows.
#[derive(Component, Debug, Clone, PartialEq)]
struct SceneLabel {
    camera: Entity,
    font: Handle<Font>,
    /// The middle of its lower edge, in the viewport.
    at: Vec2,
    text: String,
    color: Color,
    backing: Color,
}

impl SceneLabel {
    fn size(&self) -> Vec2 {
        let widest = self.text.lines().map(|line| line.chars().count()).max();
        let letters = Vec2::new(widest.unwrap_or(0) as f32, self.text.lines().count() as f32);
        letters * LETTER + 2.0 * PADDING
    }
}

/// The labels that there is room for, the more important first.
fn collect(
    camera: Option<Single<(Entity, &Camera), With<EditorCamera>>>,
    editor: Option<
        Single<(
            (Entity, &EditorGuides, &InheritedVisibility),
            (&Circuit, &BlockCatalog, &Signals, &SignalNaming),
            (&CircuitView, &Highlights, &DrawnChunks),
        )>,
    >,
    transforms: TransformHelper,
    scale: Res<UiScale>,
) -> Vec<SceneLabel> {
    let (Some(camera), Some(editor)) = (camera, editor) else {
        return Vec::new();
    };
    let (camera_entity, camera) = *camera;
    let (
        (entity, guides, visible),
        (circuit, catalog, signals, naming),
        (view, highlights, chunks),
    ) = *editor;
    // Those of this frame are propagated only after the UI is laid out.
    let [lens, transform] =
        [camera_entity, entity].map(|it| transforms.compute_global_transform(it));
    let viewport = camera.logical_viewport_rect().filter(|_| visible.get());
    let (Ok(lens), Ok(transform), Some(viewport)) = (lens, transform, viewport) else {
        return Vec::new();
    };
    let eye = transform
        .affine()
        .inverse()
        .transform_point3(lens.translation());
    let project = |pos: BlockPos| {
        let frame = frame_of(pos, circuit.block(pos));
        let top = frame
            .transform_point(Vec3::Y * 0.5)
            .y
            .max(corner(pos).y + LOWEST_LABEL);
        let top = transform.transform_point(frame.translation.with_y(top));
        let at = camera.world_to_viewport(&lens, top).ok()?;
        viewport
            .contains(at)
            .then(|| ((at - viewport.min) / scale.0).round())
    };
    let label = |at, text, color, backing| SceneLabel {
        camera: camera_entity,
        font: guides.font.clone(),
        at,
        text,
        color,
        backing,
    };

    let delays = highlights.foremost().map(|it| delay_labels(circuit, it));
    let delays = delays.into_iter().flatten();
    let delays =
        delays.filter_map(|(pos, text, color)| Some(label(project(pos)?, text, color, BACKING)));
    let names = naming
        .shows_tags()
        .then(|| tags::tags(signals, circuit, view, eye));
    let names = names.into_iter().flatten();
    let signs = guides.signs.then(|| signs_near(chunks, eye));
    let signs = signs.into_iter().flatten().filter_map(|pos| {
        let at = project(pos).filter(|_| is_in_sight(circuit, view, eye, pos))?;
        let text = catalog.sign(circuit.get(pos)).filter(|it| !it.is_blank())?;
        let lines = text.front.iter().chain(&text.back).map(|line| line.trim());
        let lines: Vec<_> = lines
            .filter(|line| !line.is_empty())
            .map(shortened)
            .collect();
        Some(label(at, lines.join("\n"), CHALK, BOARD))
    });

    let mut room = Room {
        size: viewport.size() / scale.0,
        labels: Vec::new(),
    };
    for delay in delays {
        room.place(delay, []);
    }
    for (cells, text) in names {
        let mut places = cells.into_iter().filter_map(project);
        if let Some(first) = places.next() {
            // Over another of its bits, or else above the tags that are in the way.
            let above = (1..=MOST_LIFTS).map(|lines| first - Vec2::Y * LIFT * f32::from(lines));
            room.place(
                label(first, text, tags::INK, tags::PAPER),
                places.chain(above),
            );
        }
    }
    for sign in signs {
        if room.is_full() {
            break;
        }
        room.place(sign, []);
    }
    room.labels.into_iter().map(|(label, _)| label).collect()
}

/// The viewport, with the labels that are in it so far and their areas.
struct Room {
    size: Vec2,
    labels: Vec<(SceneLabel, Rect)>,
}

impl Room {
    fn is_full(&self) -> bool {
        self.labels.len() == MOST_LABELS
    }

    /// Puts it at the first free one of its own place and the `others`, moved in from the edges.
    fn place(&mut self, label: SceneLabel, others: impl IntoIterator<Item = Vec2>) {
        if self.is_full() {
            return;
        }
        let size = label.size();
        let half = Vec2::X * size.x / 2.0;
        let low = size - half + Vec2::Y * GAP;
        let places = [label.at].into_iter().chain(others);
        let mut places = places.map(|at| at.min(self.size - half).max(low).round());
        let area = |at: Vec2| Rect::from_center_size(at - Vec2::Y * size.y / 2.0, size);
        let is_free = |&at: &Vec2| {
            self.labels
                .iter()
                .all(|it| it.1.intersect(area(at)).is_empty())
        };
        if let Some(at) = places.find(is_free) {
            self.labels.push((SceneLabel { at, ..label }, area(at)));
        }
    }
}

/// The block's own delay, that of each block that it feeds, and what is unusual about its inputs.
fn delay_labels(circuit: &Circuit, highlight: &Highlight) -> Vec<(BlockPos, String, Color)> {
    let Highlight {
        pos,
        inputs,
        outputs,
    } = highlight;
    let own = circuit.delay(*pos);
    let own = own.map(|usual| inputs.first().map_or(usual, |feed| feed.delay));
    let words = |feed: &Feed, delay: Option<Delay>| {
        let words = [
            feed.kind.label().map(str::to_owned),
            delay.map(|it| it.to_string()),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(", ")
    };
    let inputs = inputs.iter().map(|feed| {
        let delay = own.filter(|&own| own != feed.delay).and(Some(feed.delay));
        (feed.from, words(feed, delay), SOURCE)
    });
    let outputs = outputs
        .iter()
        .map(|it| (it.to, words(it, Some(it.delay)), TARGET));
    let own = own.map(|delay| (*pos, delay.to_string(), SELECTED));
    let labels = own.into_iter().chain(outputs).chain(inputs);
    labels.filter(|(_, text, _)| !text.is_empty()).collect()
}

/// The nearest first, and few enough to look at in each frame.
fn signs_near(chunks: &DrawnChunks, eye: Vec3) -> Vec<BlockPos> {
    let is_near = |bounds: BlockBox| {
        let nearest = eye.clamp(corner(bounds.low()), corner(bounds.high()) + 1.0);
        nearest.distance(eye) < SIGNS_WITHIN
    };
    let mut signs: Vec<_> = chunks
        .signs(is_near)
        .filter(|&it| is_near(it.into()))
        .collect();
    signs.sort_by_cached_key(|&pos| (center(pos).distance_squared(eye) as u32, pos));
    signs.truncate(16 * MOST_LABELS);
    signs
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}

fn show(
    In(wanted): In<Vec<SceneLabel>>,
    mut commands: Commands,
    shown: Query<(Entity, &SceneLabel)>,
) {
    // A label keeps its entity while it moves, as laying out text anew is slow.
    let mut spare: Vec<_> = shown.iter().collect();
    for label in wanted {
        let looks_alike = |(_, it): &(Entity, &SceneLabel)| {
            (it.camera, &it.font) == (label.camera, &label.font)
                && (&it.text, it.color) == (&label.text, label.color)
        };
        let alike = spare.iter().position(|it| *it.1 == label);
        let alike = alike.or_else(|| spare.iter().position(looks_alike));
        match alike.map(|index| spare.swap_remove(index)) {
            Some((_, shown)) if *shown == label => {}
            Some((entity, _)) => _ = commands.entity(entity).insert((node_at(label.at), label)),
            None => _ = commands.spawn(label_bundle(label)),
        }
    }
    for (entity, _) in spare {
        commands.entity(entity).despawn();
    }
}

fn label_bundle(label: SceneLabel) -> impl Bundle {
    (
        node_at(label.at),
        UiTransform::from_translation(Val2::percent(-50.0, -100.0)),
        Text::new(&label.text),
        TextFont::from_font_size(FONT_SIZE).with_font(label.font.clone()),
        TextLayout::new(Justify::Center, LineBreak::NoWrap),
        (TextColor(label.color), BackgroundColor(label.backing)),
        // Under the editor's buttons.
        (UiTargetCamera(label.camera), GlobalZIndex(-1)),
        (Pickable::IGNORE, Unsaved, label),
    )
}

fn node_at(at: Vec2) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(at.x),
        top: px(at.y - GAP),
        padding: UiRect::axes(px(PADDING.x), px(PADDING.y)),
        border_radius: BorderRadius::all(px(3)),
        ..default()
    }
}
