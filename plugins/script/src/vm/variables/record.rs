//! Variables as they are stored by themselves, in a scene or in the save of a whole game.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::{Author, ScriptVariables, counters::CounterTable};
use crate::value::ScriptValue;

#[derive(Serialize, Deserialize)]
struct VariablesRecord {
    /// In order of first appearance.
    values: Vec<SlotRecord>,
    /// Each script takes its counters from here when it next runs.
    scripts: Vec<CounterTable>,
}

#[derive(Serialize, Deserialize)]
struct SlotRecord {
    name: Arc<str>,
    initial: ScriptValue,
    assigned: Option<ScriptValue>,
    /// Whether the host wrote it last, so that no rollback may.
    by_host: bool,
}

impl Serialize for ScriptVariables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.slots.slots.iter().map(|slot| SlotRecord {
            name: slot.name.clone(),
            initial: slot.initial.clone(),
            assigned: slot.assigned.clone(),
            by_host: slot.author == Author::HOST,
        });
        let values = values.collect();
        let mut scripts: Vec<_> = self.counter_tables_except(None).collect();
        scripts.sort_by(|one, other| one.files.cmp(&other.files));
        VariablesRecord { values, scripts }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ScriptVariables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let VariablesRecord { values, scripts } = VariablesRecord::deserialize(deserializer)?;
        if !scripts.iter().all(CounterTable::is_well_formed) {
            return Err(D::Error::custom(
                "it counts a statement that it does not describe",
            ));
        }
        let mut variables = Self {
            counter_tables: scripts,
            ..Self::default()
        };
        for record in values {
            let id = variables.slot(&record.name, || record.initial);
            let slot = variables.slots.edit(id);
            slot.assigned = record.assigned;
            if record.by_host {
                slot.hand_to(Author::HOST);
            }
        }
        Ok(variables)
    }
}
