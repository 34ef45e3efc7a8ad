//! The actions of one timer or tween in a snapshot.
//!
//! A snapshot shares them with the running game. It keeps a copy, made by reflection, of those that
//! firing uses up or that name an entity which may have to be spawned anew.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use bevy::{prelude::*, reflect::TypeRegistry};
use bevy_tickwork_core::{Checksum, Checksummer, Restoration, Survey};

use super::{
    Action,
    reflected::{Lister, ReflectedAction, TARGET},
    typed::Context,
};

#[derive(Default)]
pub(crate) struct KeptActions {
    checksum: Checksum,
    fragile: Vec<FragileAction>,
    heap_size: usize,
}

/// An action that may not do after a restore what it would have done.
struct FragileAction {
    /// Its place among the actions.
    index: usize,
    original: Action,
    /// Or why there is none.
    copy: Result<Arc<ReflectedAction>, String>,
    entities: Vec<Entity>,
}

impl FragileAction {
    fn is_used_up(&self) -> bool {
        self.original.has_run_once() == Some(true)
    }
}

impl KeptActions {
    pub(crate) fn new<'a>(actions: impl IntoIterator<Item = &'a Action>, world: &World) -> Self {
        let (mut kept, mut sum) = (Self::default(), Checksummer::default());
        for (index, action) in actions.into_iter().enumerate() {
            let registry = &world.resource::<AppTypeRegistry>().read();
            kept.heap_size += action.heap_size();
            let copy = match action {
                Action::Despawn => {
                    "despawn".hash(&mut sum);
                    continue;
                }
                Action::Named(name) => {
                    ("named", name).hash(&mut sum);
                    continue;
                }
                Action::Closure(_) => {
                    "closure".hash(&mut sum);
                    continue;
                }
                Action::Once(_) => Err("a closure of `run_after` runs only once. Use \
                    `TimedEvent::after(delay).run(closure)`"
                    .to_owned()),
                Action::Typed(action) => {
                    // With the real target, it would not show if a closure holds that too.
                    let components = Some(world.components());
                    let copy = action.reflect(Context {
                        target: TARGET,
                        registry,
                        components,
                    });
                    copy.map(Arc::new)
                }
                Action::Reflected(action) => Ok(action.clone()),
            };
            kept.add(index, action, copy, &mut sum, registry);
        }
        kept.checksum = sum.checksum();
        kept
    }

    fn add(
        &mut self,
        index: usize,
        action: &Action,
        mut copy: Result<Arc<ReflectedAction>, String>,
        sum: &mut Checksummer,
        registry: &TypeRegistry,
    ) {
        let (mut entities, mut size) = (Vec::new(), 0);
        match &mut copy {
            Ok(copy) => {
                size = survey(copy, sum, registry);
                Arc::make_mut(copy).map_entities(&mut Lister(&mut entities));
            }
            Err(_) => "unknown".hash(sum),
        }
        if action.has_run_once().is_some() || !entities.is_empty() {
            self.heap_size += size_of::<FragileAction>() + size;
            self.fragile.reserve_exact(1);
            self.fragile.push(FragileAction {
                index,
                original: action.clone(),
                copy,
                entities,
            });
        }
    }

    /// It is the same for an action as it was written, and as it is after a load.
    pub(crate) fn checksum(&self) -> Checksum {
        self.checksum
    }

    /// That of the actions, and of their copies.
    pub(crate) fn heap_size(&self) -> usize {
        self.heap_size
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        let actions = self.fragile.iter();
        actions.flat_map(|action| action.entities.iter().copied())
    }

    /// Why they could not run again.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let mut used_up = self.fragile.iter().filter(|it| it.is_used_up());
        let cause = used_up.find_map(|action| action.copy.as_ref().err())?;
        Some(format!("its timer has fired, and {cause}"))
    }

    /// The actions that have to be replaced, each with its place.
    pub(crate) fn replacements(&self, mut restoration: &Restoration) -> Vec<(usize, Action)> {
        let replace = |action: &FragileAction| {
            let has_moved = action.entities.iter().any(|&it| restoration.get(it) != it);
            let copy = action.copy.as_ref().ok();
            let copy = copy.filter(|_| has_moved || action.is_used_up())?;
            let mut copy = Action::Reflected(copy.clone());
            copy.map_entities(&mut restoration);
            Some((action.index, copy))
        };
        self.fragile.iter().filter_map(replace).collect()
    }
}

/// Writes `action` to `sum`, and returns the size of its value.
fn survey(action: &ReflectedAction, sum: &mut Checksummer, registry: &TypeRegistry) -> usize {
    match action {
        ReflectedAction::Use(usage, value) => {
            let value = &*value.reflected;
            let survey = Survey::of(value, registry);
            (*usage as u8, value.reflect_type_path()).hash(sum);
            sum.write_u64(survey.checksum.0);
            size_of::<ReflectedAction>() + size_of_val(value) + survey.heap_size
        }
        ReflectedAction::Remove(types) => {
            for info in types {
                ("remove", info.type_path()).hash(sum);
            }
            0
        }
    }
}
