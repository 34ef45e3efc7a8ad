//! The colours that `[color=…]` takes.

use color::{Srgb, parse_color};

use super::MarkupSpan;

impl MarkupSpan {
    /// The sRGB and alpha of a `color` marker: CSS's name for it, or hexadecimal with or without
    /// `#`.
    pub(crate) fn color(&self) -> Option<[u8; 4]> {
        let written = self.property("color")?.to_text();
        let color = parse_color(&written)
            .or_else(|_| parse_color(&format!("#{written}")))
            .ok()?;
        Some(color.to_alpha_color::<Srgb>().to_rgba8().to_u8_array())
    }
}
