//! A whole circuit as a scene or a saved game holds it: a snapshot, and what that leaves out.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Circuit, CircuitSnapshot};
use crate::block::{BlockPos, BlockState};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredCircuit {
    snapshot: CircuitSnapshot,
    watched: Vec<(BlockPos, BlockState)>,
    was_edited: bool,
    awaits_level: bool,
}

impl StoredCircuit {
    pub fn of(circuit: &Circuit) -> Self {
        Self {
            snapshot: circuit.snapshot(),
            watched: circuit
                .watched
                .iter()
                .map(|(&pos, &it)| (pos, it))
                .collect(),
            was_edited: circuit.was_edited,
            awaits_level: circuit.awaits_level,
        }
    }

    pub fn to_circuit(&self) -> Circuit {
        let mut circuit = Circuit::restore(&self.snapshot);
        *circuit.watched = self.watched.iter().copied().collect();
        circuit.was_edited |= self.was_edited;
        circuit.awaits_level = self.awaits_level;
        circuit
    }
}

/// Writes a [snapshot](Circuit::snapshot) together with the watched cells.
impl Serialize for Circuit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredCircuit::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Circuit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(StoredCircuit::deserialize(deserializer)?.to_circuit())
    }
}
