//! The named signals that a build carries.

use std::sync::Arc;

use super::Build;
use crate::{BlockPos, Signal, Signals};

impl Build {
    /// The named signals that its file has or that it was [given](Self::with_signals), measured from
    /// its lowest corner.
    ///
    /// One that was [captured](Self::capture) and given none lists none, but is saved with those of
    /// the files that were pasted.
    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        self.0.names.iter().flat_map(|it| it.signals.values())
    }

    /// Why the names in its file could not be read, if they are damaged or from a later version of
    /// this crate. They are saved again as they came.
    pub fn signals_error(&self) -> Option<&str> {
        self.0.names.as_ref()?.error.as_deref()
    }

    /// The same build with these signals and no others. For one that was
    /// [captured](Self::capture), their cells are those of the circuit.
    ///
    /// ```
    /// # use bevy_tickwork_redstone::{BlockCatalog, BuildFormat, Signal, Signals, prelude::*};
    /// let (mut circuit, mut signals) = (Circuit::default(), Signals::default());
    /// circuit.set(BlockPos::new(-5, 0, 0), Block::Lamp);
    /// signals.add(Signal::new("out", [BlockPos::new(-5, 0, 0)])?)?;
    ///
    /// let build = Build::capture_all(&circuit, &BlockCatalog::default()).with_signals(&signals);
    /// let opened = Build::from_bytes(&build.to_bytes(BuildFormat::Mcstructure)?)?;
    /// assert_eq!(opened.signals().next().unwrap().cells(), [BlockPos::new(0, 0, 0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_signals(mut self, signals: &Signals) -> Self {
        let contents = Arc::make_mut(&mut self.0);
        let corner = contents.corner;
        let within = |signal: &Signal| signal.moved(|pos| (pos - corner).into());
        let own = &mut contents.names.get_or_insert_default().signals;
        own.clear();
        own.add_numbered(signals.values().map(within));
        self
    }

    /// Where its lowest corner was in the circuit that it was captured from.
    pub(crate) fn corner(&self) -> BlockPos {
        self.0.corner
    }
}
