//! The figures of pacing as Bevy diagnostics.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    ecs::message::MessageUpdateSystems,
    prelude::*,
};

use crate::{FrameMeasure, FrameStats};

/// Publishes [`FrameStats`] as Bevy diagnostics. Each frame begins with the figures of the last.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PacingDiagnosticsPlugin {}

impl PacingDiagnosticsPlugin {
    /// [`FrameMeasure::FrameTime`], in milliseconds.
    pub const FRAME_TIME: DiagnosticPath = DiagnosticPath::const_new("pacing/frame_time");
    /// [`FrameMeasure::WorkTime`], in milliseconds.
    pub const WORK_TIME: DiagnosticPath = DiagnosticPath::const_new("pacing/work_time");
    /// [`FrameMeasure::Oversleep`], in milliseconds.
    pub const OVERSLEEP: DiagnosticPath = DiagnosticPath::const_new("pacing/oversleep");
    /// [`FrameStats::missed_deadlines`].
    pub const MISSED_DEADLINES: DiagnosticPath =
        DiagnosticPath::const_new("pacing/missed_deadlines");

    const MEASURES: [(DiagnosticPath, FrameMeasure); 3] = [
        (Self::FRAME_TIME, FrameMeasure::FrameTime),
        (Self::WORK_TIME, FrameMeasure::WorkTime),
        (Self::OVERSLEEP, FrameMeasure::Oversleep),
    ];

    fn publish(mut diagnostics: Diagnostics, stats: If<Res<FrameStats>>) {
        diagnostics.add_measurement(&Self::MISSED_DEADLINES, || stats.missed_deadlines() as f64);
        for (path, measure) in Self::MEASURES {
            if let Some(duration) = stats.latest(measure) {
                diagnostics.add_measurement(&path, || duration.as_secs_f64() * 1000.0);
            }
        }
    }
}

impl Plugin for PacingDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        app.register_diagnostic(Diagnostic::new(Self::MISSED_DEADLINES).with_smoothing_factor(0.0))
            .add_systems(First, Self::publish.after(MessageUpdateSystems));
        for (path, _) in Self::MEASURES {
            app.register_diagnostic(Diagnostic::new(path).with_suffix("ms"));
        }
    }
}
