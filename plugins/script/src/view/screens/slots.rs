//! The save and load screens.

use std::{error::Error, time::Duration};

use bevy::prelude::*;

use super::page::Page;
use crate::{
    RunnerVariables, SaveSlots, ScriptRunner, ScriptVariables, StageLabels,
    view::{
        dialogue::ReadLines,
        reader::{ReaderState, Screen},
        scene::SceneView,
        stage::fill_label,
        ui::{ButtonAction, ButtonPressed, Focusable, ScaledTheme, StageButton, TextRole, column},
    },
};

const SLOTS: u32 = 10;
const COLUMNS: u16 = 5;
/// How much text a card has room for, in narrow characters.
const PREVIEW_WIDTH: usize = 72;

#[derive(Clone, Copy)]
pub(super) enum SlotsMode {
    Save,
    Load,
}

/// Draws a card for each slot.
pub(super) fn draw(page: &mut Page, slots: &SaveSlots, mode: SlotsMode) {
    let theme = page.theme;
    page.heading(match mode {
        SlotsMode::Save => &theme.labels.save,
        SlotsMode::Load => &theme.labels.load,
    });
    let grid = Node {
        display: Display::Grid,
        width: percent(100),
        flex_grow: 1.0,
        flex_basis: px(0),
        min_height: px(0),
        grid_template_columns: RepeatedGridTrack::flex(COLUMNS, 1.0),
        grid_auto_rows: vec![GridTrack::flex(1.0)],
        row_gap: theme.px(14.0),
        column_gap: theme.px(14.0),
        ..default()
    };
    let grid = page.commands.spawn((grid, ChildOf(page.node))).id();

    for (position, slot) in (1..=SLOTS).enumerate() {
        let focusable = Focusable {
            position,
            columns: COLUMNS.into(),
        };
        let card = theme.window(Node {
            flex_direction: FlexDirection::Column,
            padding: theme.padding(10.0, 10.0),
            row_gap: theme.px(8.0),
            overflow: Overflow::clip(),
            ..default()
        });
        let action = match mode {
            SlotsMode::Save => ButtonAction::Save { slot },
            SlotsMode::Load => ButtonAction::Load { slot },
        };
        let button = StageButton::new(page.stage, action);
        let card = page
            .commands
            .spawn((card, button, focusable, ChildOf(grid)));
        fill_card(card, page.stage, theme, slots, slot);
    }
}

/// The saved scene, the slot's number and age, and the saved line.
fn fill_card(
    mut card: EntityCommands,
    stage: Entity,
    theme: &ScaledTheme,
    slots: &SaveSlots,
    slot: u32,
) {
    let picture = Node {
        width: percent(100),
        aspect_ratio: Some(theme.size.x / theme.size.y),
        flex_shrink: 0.0,
        ..column()
    };
    let caption = |text: &str, color| theme.label(text, TextRole::Caption, color);
    let preview = match slots.read(slot) {
        Ok(save) => {
            let scene = save.stage().scene().clone();
            card.with_child((picture, SceneView::new(stage, scene)));
            save.preview().to_owned()
        }
        Err(error) => {
            let status = if error.is_missing_file() {
                caption(&theme.labels.empty_slot, theme.muted)
            } else {
                caption(&theme.labels.unreadable_slot, theme.error)
            };
            card.with_child((picture, BackgroundColor(theme.backdrop), children![status]));
            String::new()
        }
    };
    let age = slots
        .modified(slot)
        .map(|written| describe_age(written.elapsed().unwrap_or_default(), &theme.labels));
    card.with_child((
        Node {
            justify_content: JustifyContent::SpaceBetween,
            flex_shrink: 0.0,
            ..default()
        },
        children![
            caption(&slot.to_string(), theme.accent),
            caption(&age.unwrap_or_default(), theme.muted),
        ],
    ))
    .with_child(caption(&shorten(&preview), theme.text));
}

/// The start of `text`, as much as a card has room for.
fn shorten(text: &str) -> String {
    let mut room = PREVIEW_WIDTH;
    let cut = text.char_indices().find(|&(_, character)| {
        // Chinese and Japanese characters, which are twice as wide, take three bytes.
        room = room.saturating_sub(character.len_utf8().div_ceil(2));
        room == 0
    });
    let shortened = match cut {
        Some((end, _)) => format!("{}...", text[..end].trim_end()),
        None => text.to_owned(),
    };
    shortened.replace('\n', " ")
}

fn describe_age(age: Duration, labels: &StageLabels) -> String {
    const HOUR: u64 = 60;
    const DAY: u64 = 24 * HOUR;
    match age.as_secs() / 60 {
        0 => labels.just_now.clone(),
        minutes @ ..HOUR => fill_label(&labels.minutes_ago, minutes),
        minutes @ ..DAY => fill_label(&labels.hours_ago, minutes / HOUR),
        minutes => fill_label(&labels.days_ago, minutes / DAY),
    }
}

pub(super) fn save_or_load(
    pressed: On<ButtonPressed>,
    mut stages: Query<(&mut ScriptRunner, &mut ReaderState, &ScaledTheme)>,
    variables: RunnerVariables,
    slots: If<Res<SaveSlots>>,
    mut read: ResMut<ReadLines>,
) {
    let Ok((mut runner, mut reader, theme)) = stages.get_mut(pressed.entity) else {
        return;
    };
    let is_empty = |slot| slots.read(slot).is_err_and(|error| error.is_missing_file());
    let outcome = match pressed.action {
        ButtonAction::Save { slot } if !is_empty(slot) => {
            reader.screen = Some(Screen::ConfirmOverwrite { slot });
            return;
        }
        ButtonAction::Save { slot } | ButtonAction::Overwrite { slot } => {
            read.flush();
            save(&slots, slot, &runner, variables.get(pressed.entity))
                .map(|()| Some(fill_label(&theme.labels.saved, slot)))
        }
        ButtonAction::Load { slot } => match slots.read(slot) {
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
        Ok(notice) => {
            reader.screen = None;
            reader.notice = notice;
        }
        Err(error) => {
            warn!("a slot in `{}`: {error}", slots.folder().display());
            reader.notice = Some(error.to_string());
        }
    }
}

fn save(
    slots: &SaveSlots,
    slot: u32,
    runner: &ScriptRunner,
    variables: Option<&ScriptVariables>,
) -> Result<(), Box<dyn Error>> {
    let save = runner.save(variables.ok_or("the variables are gone")?)?;
    slots.overwrite(slot, &save)?;
    Ok(())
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
