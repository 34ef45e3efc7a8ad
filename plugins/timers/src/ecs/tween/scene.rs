//! Tweens in a scene file.

use bevy::{
    ecs::entity::{EntityMapper, MapEntities},
    reflect::{
        TypeRegistry,
        serde::{DeserializeWithRegistry, SerializeWithRegistry},
    },
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{
    Tween,
    blend_state::BlendState,
    record::{TweenRecord, blend::BlendRecord},
};
use crate::{ecs::action::record::ActionRecord, model::tween::timeline::Kind};

impl SerializeWithRegistry for Tween {
    fn serialize<S>(&self, output: S, registry: &TypeRegistry) -> Result<S::Ok, S::Error>
    where
        S: Serializer,
    {
        TweenRecord::new(self, registry, |action| ActionRecord::new(action, registry))
            .map_err(|error| ser::Error::custom(format!("a tween cannot be stored: {error}")))?
            .serialize(output)
    }
}

impl<'de> DeserializeWithRegistry<'de> for Tween {
    fn deserialize<D>(input: D, registry: &TypeRegistry) -> Result<Self, D::Error>
    where
        D: Deserializer<'de>,
    {
        TweenRecord::deserialize(input)?
            .to_tween(registry, |action| action.to_action(registry))
            .map_err(|error| de::Error::custom(format!("a tween cannot be read: {error}")))
    }
}

impl MapEntities for Tween {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.player.timeline.visit_mut(&mut |part| {
            if let Kind::Event(action) = part {
                action.map_entities(mapper);
            }
        });
    }
}

impl Serialize for BlendState {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        BlendRecord::new(self, self.originals.iter().copied(), Vec::new()).serialize(output)
    }
}

impl<'de> Deserialize<'de> for BlendState {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let loaded = BlendRecord::deserialize(input)?.load();
        let loaded = loaded.map_err(de::Error::custom)?;
        Ok(Self {
            originals: loaded.values,
            ..loaded.state
        })
    }
}
