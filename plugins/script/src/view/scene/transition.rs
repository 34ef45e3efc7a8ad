//! Plays the runner's transitions on the stage's two scenes.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    material::{MaskPattern, SceneEffect},
    pictures::SceneView,
};
use crate::{Blank, ScriptRunner, StageScene, TransitionKind};

/// How far each step of a shake moves the picture down, as a fraction of its height.
const SHAKE: [f32; 5] = [-1.0 / 48.0, 1.0 / 48.0, -1.0 / 48.0, 1.0 / 48.0, 0.0];

/// The two scenes of a transition. At rest only `front` is drawn.
#[derive(Component)]
pub(crate) struct SceneryNodes {
    pub behind: Entity,
    pub front: Entity,
}

pub(crate) fn update_transition(
    stages: Query<(&ScriptRunner, &SceneryNodes)>,
    mut views: Query<(&mut SceneView, &mut Visibility)>,
    time: Res<Time<Virtual>>,
    requests: Res<WakeRequests>,
) {
    for (runner, nodes) in &stages {
        let Ok([(mut behind, mut behind_visibility), (mut front, _)]) =
            views.get_many_mut([nodes.behind, nodes.front])
        else {
            continue;
        };
        front.scene.clone_from(runner.stage().scene());
        let Some((transition, progress)) = runner.transition().zip(runner.wait_progress(&time))
        else {
            front.effect = SceneEffect::NONE;
            behind.scene = StageScene::default();
            behind_visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        // Not `NextFrame`: a transition stands still while the game is paused.
        requests.request("stage transition", Wake::AfterGameTime(Duration::ZERO));
        front.effect = effect(transition.kind, progress);
        behind.scene = match transition.kind {
            TransitionKind::Flash => StageScene {
                blank: Blank::White,
                ..default()
            },
            _ => transition.from.clone(),
        };
        behind_visibility.set_if_neq(Visibility::Inherited);
    }
}

/// How the new scene covers the one behind it.
fn effect(kind: TransitionKind, progress: f32) -> SceneEffect {
    let reveal = |pattern, progress| SceneEffect {
        pattern,
        progress,
        offset_y: 0.0,
    };
    match kind {
        TransitionKind::Fade => reveal(MaskPattern::Blend, progress),
        TransitionKind::Dissolve => reveal(MaskPattern::Dither, progress),
        TransitionKind::Blinds => reveal(MaskPattern::Blinds, progress),
        TransitionKind::Cascade => reveal(MaskPattern::Cascade, progress),
        TransitionKind::Flash => reveal(MaskPattern::Blend, progress.round()),
        TransitionKind::Shake => {
            let step = (progress * SHAKE.len() as f32) as usize;
            SceneEffect {
                offset_y: SHAKE.get(step).copied().unwrap_or_default(),
                ..SceneEffect::NONE
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shake_goes_up_and_down_twice_then_rests() {
        let rows = [0.1, 0.3, 0.5, 0.7, 0.9, 1.0]
            .map(|progress| (effect(TransitionKind::Shake, progress).offset_y * 480.0).round());
        assert_eq!(rows, [-10.0, 10.0, -10.0, 10.0, 0.0, 0.0]);
    }

    #[test]
    fn a_flash_is_all_white_then_restored() {
        let cover = [0.0, 0.4, 0.6].map(|at| effect(TransitionKind::Flash, at).progress);
        assert_eq!(cover, [0.0, 0.0, 1.0]);
    }
}
