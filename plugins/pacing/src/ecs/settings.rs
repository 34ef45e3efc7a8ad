//! The resource that says how frames are paced.

use bevy::prelude::*;

use crate::{FrameLimit, FrameRate, Overrun, Precision, model::pacer::Policy};

/// What [`FrameLimit::Monitor`] means when no monitor reports a rate.
const FALLBACK_RATE: FrameRate = FrameRate::hz(60.0);

/// How frames are paced. A change applies from the next frame.
#[derive(Resource, Reflect, Debug, Clone, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct PacingSettings {
    /// The limit while a window has focus, or when there is no window.
    pub limit: FrameLimit,
    /// The limit while no window has focus. By default, `limit` holds.
    pub unfocused: Option<FrameLimit>,
    /// The limit while every window is hidden or covered. By default, `unfocused` holds.
    pub hidden: Option<FrameLimit>,
    /// What happens after a slow frame.
    pub overrun: Overrun,
    /// How much power to spend on starting frames on time.
    pub precision: Precision,
    /// Whether to sleep through frames that [nothing asked for](bevy_tickwork_core::WakeRequests).
    ///
    /// Off by default, because systems that do not ask stop running.
    pub idle: bool,
    /// How many frames run after the last one that was asked for, before idling; 3 by default.
    ///
    /// Messages, state changes and UI layout take a few frames to show their effects. Unless this
    /// is 0, one fixed tick runs too, so that fixed systems see what has happened.
    pub settle_frames: u32,
}

impl Default for PacingSettings {
    fn default() -> Self {
        Self {
            limit: default(),
            unfocused: None,
            hidden: None,
            overrun: default(),
            precision: default(),
            idle: false,
            settle_frames: 3,
        }
    }
}

impl PacingSettings {
    /// Sets [`limit`](Self::limit).
    #[must_use]
    pub fn with_limit(mut self, limit: impl Into<FrameLimit>) -> Self {
        self.limit = limit.into();
        self
    }

    /// Sets [`unfocused`](Self::unfocused).
    #[must_use]
    pub fn with_unfocused(mut self, limit: impl Into<FrameLimit>) -> Self {
        self.unfocused = Some(limit.into());
        self
    }

    /// Sets [`hidden`](Self::hidden).
    #[must_use]
    pub fn with_hidden(mut self, limit: impl Into<FrameLimit>) -> Self {
        self.hidden = Some(limit.into());
        self
    }

    /// Sets [`overrun`](Self::overrun).
    #[must_use]
    pub fn with_overrun(mut self, overrun: Overrun) -> Self {
        self.overrun = overrun;
        self
    }

    /// Sets [`precision`](Self::precision).
    #[must_use]
    pub fn with_precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Turns [`idle`](Self::idle) on.
    #[must_use]
    pub fn with_idle(mut self) -> Self {
        self.idle = true;
        self
    }

    pub(crate) fn policy(&self, windows: WindowState) -> Policy {
        Policy {
            rate: self.rate(windows),
            overrun: self.overrun,
            idle_after: self.idle.then_some(self.settle_frames),
        }
    }

    /// The most specific limit that applies.
    pub(crate) fn rate(&self, windows: WindowState) -> Option<FrameRate> {
        let limit = match (self.hidden, self.unfocused) {
            (Some(limit), _) if windows.hidden => limit,
            (_, Some(limit)) if windows.hidden || windows.unfocused => limit,
            _ => self.limit,
        };
        match limit {
            FrameLimit::Monitor => Some(windows.refresh_rate.unwrap_or(FALLBACK_RATE)),
            // Reflection, and so a scene file, can put any number there.
            FrameLimit::Rate(rate) => {
                Some(FrameRate::try_hz(rate.as_hz()).unwrap_or(FALLBACK_RATE))
            }
            FrameLimit::Unlimited => None,
        }
    }
}

/// What the windows are doing. The default suits an app without any.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct WindowState {
    pub(crate) refresh_rate: Option<FrameRate>,
    pub(crate) unfocused: bool,
    pub(crate) hidden: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_limit_holds() {
        let focused = WindowState {
            refresh_rate: Some(FrameRate::hz(144.0)),
            ..default()
        };
        let states = [
            default(),
            focused,
            WindowState {
                unfocused: true,
                ..focused
            },
            WindowState {
                hidden: true,
                ..focused
            },
        ];
        let rates = |settings: &PacingSettings| {
            states.map(|windows| settings.rate(windows).unwrap().as_hz())
        };

        let settings = PacingSettings::default();
        assert_eq!(rates(&settings), [60.0, 144.0, 144.0, 144.0]);
        let settings = settings.with_unfocused(FrameRate::hz(10.0));
        assert_eq!(rates(&settings), [60.0, 144.0, 10.0, 10.0]);
        let settings = settings.with_hidden(FrameRate::hz(1.0));
        assert_eq!(rates(&settings), [60.0, 144.0, 10.0, 1.0]);
    }
}
