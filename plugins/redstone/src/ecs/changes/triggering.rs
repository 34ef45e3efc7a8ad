//! Turns the events of a circuit into those that an app observes.

use bevy::prelude::*;

use super::heard::Report;
use crate::{CircuitEvent, CircuitEventKind, ecs::events};

pub(crate) fn trigger(
    commands: &mut Commands,
    dimension: Entity,
    reports: impl IntoIterator<Item = Report>,
) {
    for Report { entity, event } in reports {
        let (entity, CircuitEvent { tick, pos, kind }) = (entity.unwrap_or(dimension), event);
        // Each kind has an event of the same name, with its fields and these four.
        macro_rules! trigger_one_of {
            ($($name:ident { $($field:ident),* },)*) => {
                match kind {
                    $(CircuitEventKind::$name { $($field),* } => {
                        commands.trigger(events::$name { entity, dimension, pos, tick, $($field),* });
                    })*
                }
            };
        }
        trigger_one_of! {
            PowerChanged { old, new },
            NotePlayed { pitch },
            PistonMoved { extending, direction, blocks },
            BlockBroken { cell },
            BlockFell { cell },
            BlockLanded { from, breaks },
            ItemDispensed { stack, direction },
            ItemUsed { stack, direction },
            ContainerBroken { drops },
        }
    }
}
