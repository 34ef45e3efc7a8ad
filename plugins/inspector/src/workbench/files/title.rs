//! Names the build in the window's title.

use bevy::{prelude::*, window::PrimaryWindow};
use bevy_tickwork_redstone::{CustomFileDialogs, EditorFile};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, write_title);
}

fn write_title(
    file: Query<&EditorFile, With<CustomFileDialogs>>,
    window: Single<&mut Window, With<PrimaryWindow>>,
    mut own_title: Local<Option<String>>,
) {
    let window = window.into_inner();
    let title = match file.single() {
        Ok(file) => {
            let own = own_title.get_or_insert_with(|| window.title.clone());
            let mark = if file.has_unsaved_edits() { " *" } else { "" };
            Some(format!("{}{mark} - {own}", file.name()))
        }
        Err(_) => own_title.take(),
    };
    if let Some(title) = title {
        window.map_unchanged(|it| &mut it.title).set_if_neq(title);
    }
}
