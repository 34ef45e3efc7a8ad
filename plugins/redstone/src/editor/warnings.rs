//! What the editor's circuit needs that is not simulated.

use std::time::Duration;

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use crate::{BlockCatalog, BuildOpened, ChunkChanged, ChunkPos, Circuit, WarningSurvey};

const BLOCKS_PER_FRAME: usize = 8192;
/// Between one look and the next, as a running circuit changes all the time.
const REST: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start_over)
        .add_observer(add_file)
        .add_systems(Last, survey.in_set(WakeSystems::Request));
}

/// The warnings of the [`RedstoneEditor`](crate::RedstoneEditor)'s circuit. They follow each change
/// within about a second.
#[derive(Component, Deref, Debug, Default)]
pub struct EditorWarnings {
    #[deref]
    survey: WarningSurvey,
    changed: HashSet<ChunkPos>,
    /// The real time before which no new look begins.
    rests_until: Duration,
}

/// Tags mean something else in another catalog.
fn start_over(
    inserted: On<Insert, (Circuit, BlockCatalog, EditorWarnings)>,
    mut editors: Query<(&mut EditorWarnings, &Circuit)>,
) {
    if let Ok((mut warnings, circuit)) = editors.get_mut(inserted.entity) {
        warnings.survey = WarningSurvey::of(circuit);
    }
}

fn add_file(opened: On<BuildOpened>, mut editors: Query<&mut EditorWarnings>) {
    if let Ok(mut warnings) = editors.get_mut(opened.entity) {
        warnings.survey.add_file(&opened.build);
    }
}

fn survey(
    editor: Single<(Entity, &mut EditorWarnings, &Circuit, &BlockCatalog)>,
    mut changes: MessageReader<ChunkChanged>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    let (entity, warnings, circuit, catalog) = editor.into_inner();
    let warnings = warnings.into_inner();
    let changes = changes.read().filter(|it| it.dimension == entity);
    warnings.changed.extend(changes.map(|it| it.chunk));

    let rest = warnings.rests_until.saturating_sub(time.elapsed());
    if warnings.survey.is_complete() && rest.is_zero() {
        warnings.survey.mark_changed(warnings.changed.drain());
    }
    if !warnings.survey.is_complete() {
        warnings.survey.advance(circuit, catalog, BLOCKS_PER_FRAME);
        warnings.rests_until = time.elapsed() + REST;
        requests.request("looking for redstone warnings", Wake::NextFrame);
    } else if !warnings.changed.is_empty() {
        requests.request("looking for redstone warnings", Wake::AfterRealTime(rest));
    }
}
