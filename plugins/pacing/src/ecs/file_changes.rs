//! Bevy's file watchers only queue a change for the next frame to see, and an idle app has none.

use std::{
    sync::{Arc, PoisonError, RwLock},
    thread,
    time::Duration,
};

use bevy::{
    asset::{
        AssetServerMode,
        io::{AssetSourceId, embedded::EMBEDDED},
    },
    prelude::*,
};

use super::waker::PacingWaker;

/// To wait on a watcher's queue would take the change out of it.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The asset sources whose changes wake the app. Bevy has no list of them all.
#[derive(Debug, Clone)]
pub(super) struct WatchedSources(Arc<RwLock<Vec<AssetSourceId<'static>>>>);

impl Default for WatchedSources {
    fn default() -> Self {
        let built_in = vec![AssetSourceId::Default, EMBEDDED.into()];
        Self(Arc::new(RwLock::new(built_in)))
    }
}

impl WatchedSources {
    pub(super) fn add(&self, id: AssetSourceId<'static>) {
        let mut ids = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if !ids.contains(&id) {
            ids.push(id);
        }
    }

    /// Whether a file has changed that `server` has not yet seen.
    pub(super) fn have_changed(&self, server: &AssetServer) -> bool {
        let ids = self.0.read().unwrap_or_else(PoisonError::into_inner);
        ids.iter()
            .filter_map(|id| server.get_source(id).ok())
            .filter_map(|source| match server.mode() {
                AssetServerMode::Unprocessed => source.event_receiver(),
                AssetServerMode::Processed => source.processed_event_receiver(),
            })
            .any(|changes| !changes.is_empty())
    }

    pub(super) fn wake_on_change(self, server: AssetServer, waker: PacingWaker) {
        thread::spawn(move || {
            while !waker.is_closed() {
                if self.have_changed(&server) {
                    waker.wake();
                }
                thread::sleep(POLL_INTERVAL);
            }
        });
    }
}
