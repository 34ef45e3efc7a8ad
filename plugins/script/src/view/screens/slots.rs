//! The save and load screens.

use std::time::Duration;

use bevy::prelude::*;

use crate::view::{
    StageLabels,
    dialogue::read_lines::ReadLines,
    input::actions::Reader,
    scene::pictures::SceneView,
    screens::navigation::{Page, Screen},
    stage::column,
    stage::theme::{Look, TextRole, numbered},
    ui::button::{ButtonPressed, Focusable, Purpose, StageButton},
};
use crate::{SaveSlots, ScriptRunner, ScriptVariables, SharedVariables};

const SLOTS: u32 = 10;
const COLUMNS: u16 = 5;

/// Draws a card for each slot, whose button is for `purpose`.
pub(crate) fn draw(page: &mut Page, slots: &SaveSlots, title: &str, purpose: fn(u32) -> Purpose) {
    let look = page.look;
    page.heading(title);
    let grid = Node {
        display: Display::Grid,
        width: percent(100),
        flex_grow: 1.0,
        flex_basis: px(0),
        min_height: px(0),
        grid_template_columns: RepeatedGridTrack::flex(COLUMNS, 1.0),
        grid_auto_rows: vec![GridTrack::flex(1.0)],
        row_gap: look.px(14.0),
        column_gap: look.px(14.0),
        ..default()
    };
    let grid = page.commands.spawn((grid, ChildOf(page.node))).id();

    for (position, slot) in (1..=SLOTS).enumerate() {
        let place = Focusable {
            position,
            columns: COLUMNS.into(),
        };
        let card = look.window(Node {
            flex_direction: FlexDirection::Column,
            padding: look.padding(10.0, 10.0),
            row_gap: look.px(8.0),
            overflow: Overflow::clip(),
            ..default()
        });
        let button = StageButton::new(page.stage, purpose(slot));
        let mut card = page.commands.spawn((card, button, place, ChildOf(grid)));
        let picture = Node {
            width: percent(100),
            aspect_ratio: Some(look.size.x / look.size.y),
            flex_shrink: 0.0,
            ..column()
        };
        let caption = |text: &str, color| look.label(text, TextRole::Caption, color);
        let preview = match slots.read(slot) {
            Ok(save) => {
                let scene = save.stage().scene().clone();
                card.with_child((picture, SceneView::new(page.stage, scene)));
                save.preview().to_owned()
            }
            Err(error) => {
                let word = if error.is_missing_file() {
                    caption(&look.labels.empty_slot, look.muted)
                } else {
                    caption(&look.labels.unreadable_slot, look.error)
                };
                card.with_child((picture, BackgroundColor(look.backdrop), children![word]));
                String::new()
            }
        };
        let age = (slots.modified(slot))
            .map(|written| describe_age(written.elapsed().unwrap_or_default(), &look.labels));
        card.with_child((
            Node {
                justify_content: JustifyContent::SpaceBetween,
                flex_shrink: 0.0,
                ..default()
            },
            children![
                caption(&slot.to_string(), look.accent),
                caption(&age.unwrap_or_default(), look.muted),
            ],
        ))
        .with_child(caption(&shorten(&preview), look.text));
    }
}

/// The start of `text`, as much as a card has room for.
fn shorten(text: &str) -> String {
    const COLUMNS_OF_TEXT: usize = 72;
    let mut room = COLUMNS_OF_TEXT;
    let cut = text.char_indices().find(|&(_, character)| {
        // Chinese and Japanese characters, which are twice as wide, take three bytes.
        room = room.saturating_sub(character.len_utf8().div_ceil(2));
        room == 0
    });
    match cut {
        Some((end, _)) => format!("{}...", text[..end].trim_end()),
        None => text.to_owned(),
    }
    .replace('\n', " ")
}

fn describe_age(age: Duration, labels: &StageLabels) -> String {
    const HOUR: u64 = 60;
    const DAY: u64 = 24 * HOUR;
    match age.as_secs() / 60 {
        0 => labels.just_now.clone(),
        minutes @ ..HOUR => numbered(&labels.minutes_ago, minutes),
        minutes @ ..DAY => numbered(&labels.hours_ago, minutes / HOUR),
        minutes => numbered(&labels.days_ago, minutes / DAY),
    }
}

pub(crate) fn use_slot(
    pressed: On<ButtonPressed>,
    mut stages: Query<(
        &mut ScriptRunner,
        Option<&SharedVariables>,
        &mut Reader,
        &Look,
    )>,
    variables: Query<&ScriptVariables>,
    slots: If<Res<SaveSlots>>,
    mut read: ResMut<ReadLines>,
) {
    let Ok((mut runner, shared, mut reader, look)) = stages.get_mut(pressed.entity) else {
        return;
    };
    let outcome: Result<_, Box<dyn std::error::Error>> = match pressed.purpose {
        Purpose::SaveTo(slot) if !slots.read(slot).is_err_and(|error| error.is_missing_file()) => {
            reader.screen = Some(Screen::AskOverwrite(slot));
            return;
        }
        Purpose::SaveTo(slot) | Purpose::Overwrite(slot) => {
            read.store();
            let save = || {
                let variables = variables.get(shared.map_or(pressed.entity, |shared| shared.0))?;
                slots.overwrite(slot, &runner.save(variables)?)?;
                Ok(Some(numbered(&look.labels.saved, slot)))
            };
            save()
        }
        Purpose::LoadFrom(slot) => match slots.read(slot) {
            Ok(save) => {
                runner.load(save);
                Ok(None)
            }
            Err(error) if error.is_missing_file() => return,
            Err(error) => Err(error.into()),
        },
        _ => return,
    };
    match outcome {
        Ok(notice) => (reader.screen, reader.notice) = (None, notice),
        Err(error) => {
            warn!("a slot in `{}`: {error}", slots.folder().display());
            reader.notice = Some(error.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ages_use_the_largest_whole_unit() {
        let ages = [59, 60, 3599, 3600, 86_400 * 3]
            .map(|seconds| describe_age(Duration::from_secs(seconds), &default()));
        assert_eq!(
            ages,
            ["just now", "1 min ago", "59 min ago", "1 h ago", "3 d ago"]
        );
    }

    #[test]
    fn previews_are_cut_by_width() {
        assert_eq!(shorten("Two\nrows"), "Two rows");
        assert_eq!(shorten(&"a".repeat(200)), "a".repeat(71) + "...");
        assert_eq!(shorten(&"時".repeat(200)), "時".repeat(35) + "...");
    }
}
