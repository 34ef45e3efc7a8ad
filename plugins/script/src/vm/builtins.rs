//! The functions that every script can call.

use rand::Rng;
use smallvec::SmallVec;

use super::{machine::Machine, operators};
use crate::{Program, ScriptValue, program::Builtin, variables::BoundVariables};

/// An `f64` has no more decimal digits than this to give.
const MAX_PLACES: usize = 15;

impl Machine {
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        program: &Program,
        variables: &BoundVariables,
    ) -> Result<(), String> {
        let arguments: SmallVec<[_; 2]> = self.pop_many(builtin.parameters().len() as u8).collect();
        let number = |index: usize| operators::number(&arguments[index], builtin.name());
        let section = || {
            program
                .section_ids
                .get(&arguments[0].to_text())
                .map(|&s| program.section(s))
        };
        let visits = || {
            section()
                .and_then(|s| s.visits)
                .map_or(0.0, |visits| variables.count(visits))
        };
        let cannot = || {
            format!(
                "`{}` cannot convert {}",
                builtin.name(),
                arguments[0].quoted()
            )
        };
        let result: ScriptValue = match builtin {
            Builtin::Visited => (visits() > 0.0).into(),
            Builtin::VisitedCount => visits().into(),
            Builtin::HasAnyContent => match section().map(|section| section.probe) {
                Some(Some(probe)) => return self.begin_formula(probe),
                found => found.is_some().into(),
            },
            Builtin::ToText | Builtin::FormatInvariant => ScriptValue::Text(arguments[0].to_text()),
            Builtin::ToNumber => arguments[0].to_number().ok_or_else(cannot)?.into(),
            Builtin::ToBool => arguments[0].to_bool().ok_or_else(cannot)?.into(),
            Builtin::Min => number(0)?.min(number(1)?).into(),
            Builtin::Max => number(0)?.max(number(1)?).into(),
            // With 24 bits, it is still below 1 when rounded to an `f32`.
            Builtin::Random => self.random_fraction(f32::MANTISSA_DIGITS).into(),
            Builtin::Dice => self.random_step(1.0, number(0)?)?.into(),
            Builtin::RandomRange | Builtin::RandomRangeFloat => {
                self.random_step(number(0)?, number(1)?)?.into()
            }
            Builtin::Round => number(0)?.round_ties_even().into(),
            Builtin::RoundPlaces => {
                let scale = 10_f64.powi(number(1)?.clamp(0.0, MAX_PLACES as f64) as i32);
                ((number(0)? * scale).round_ties_even() / scale).into()
            }
            Builtin::Floor => number(0)?.floor().into(),
            Builtin::Ceil => number(0)?.ceil().into(),
            Builtin::Int => number(0)?.trunc().into(),
            Builtin::Decimal => number(0)?.fract().into(),
            Builtin::Inc => (number(0)?.floor() + 1.0).into(),
            Builtin::Dec => (number(0)?.ceil() - 1.0).into(),
            Builtin::Format => format(&arguments[0].to_text(), &arguments[1])?,
        };
        self.stack.push(result);
        Ok(())
    }

    /// From 0 to below 1. Derived here from the raw stream, so that saves replay alike in every release.
    pub(super) fn random_fraction(&mut self, bits: u32) -> f64 {
        (self.now.random.next_u64() >> (u64::BITS - bits)) as f64 / (1_u64 << bits) as f64
    }

    /// `low` plus a whole number, up to and including `high`.
    fn random_step(&mut self, low: f64, high: f64) -> Result<f64, String> {
        if high < low {
            return Err(format!(
                "there is no number from {low} up to {high} to pick at random"
            ));
        }
        let steps = (high - low).floor() + 1.0;
        Ok(low + (self.random_fraction(f64::MANTISSA_DIGITS) * steps).floor())
    }
}

/// .NET's composite formatting of one value: `{0}`, `{0,WIDTH}`, `{0:FORMAT}`, `{{` and `}}`.
fn format(mut pattern: &str, value: &ScriptValue) -> Result<ScriptValue, String> {
    let mut result = String::new();
    while let Some(brace) = pattern.find(['{', '}']) {
        result += &pattern[..brace];
        pattern = &pattern[brace..];
        if pattern.starts_with("{{") || pattern.starts_with("}}") {
            result += &pattern[..1];
            pattern = &pattern[2..];
            continue;
        }
        let (text, rest) = (pattern
            .strip_prefix("{0")
            .and_then(|rest| rest.split_once('}')))
        .and_then(|(item, rest)| Some((format_item(item, value)?, rest)))
        .ok_or_else(|| format!("`format` does not understand `{pattern}`"))?;
        result += &text;
        operators::check_length(&result)?;
        pattern = rest;
    }
    Ok((result + pattern).into())
}

fn format_item(item: &str, value: &ScriptValue) -> Option<String> {
    let (alignment, style) = item.split_once(':').unwrap_or((item, ""));
    let width: i8 = match alignment {
        "" => 0,
        _ => alignment.strip_prefix(',')?.trim().parse().ok()?,
    };
    let text = match value.as_number() {
        Some(number) if !style.is_empty() && number.is_finite() => format_number(number, style)?,
        _ => value.to_string(),
    };
    let cells = usize::from(width.unsigned_abs());
    Some(if width < 0 {
        format!("{text:<cells$}")
    } else {
        format!("{text:>cells$}")
    })
}

/// The standard formats `D`, `F`, `N` and `P`, and pictures such as `#,##0.0#`.
fn format_number(number: f64, style: &str) -> Option<String> {
    let (letter, digits) = style.split_at_checked(1)?;
    let precision = |default| {
        if digits.is_empty() {
            Some(default)
        } else {
            digits.parse().ok()
        }
    };
    let fixed = |number, is_grouped| {
        Some(digits_of(
            number,
            1,
            precision(2)?,
            precision(2)?,
            is_grouped,
        ))
    };
    match letter {
        "D" | "d" => Some(digits_of(number, precision(1)?, 0, 0, false)),
        "F" | "f" => fixed(number, false),
        "N" | "n" => fixed(number, true),
        "P" | "p" => Some(fixed(number * 100.0, true)? + " %"),
        _ if style.chars().all(|c| "0#,.".contains(c)) => {
            let (whole, fraction) = style.split_once('.').unwrap_or((style, ""));
            let zeros = |part: &str| part.matches('0').count();
            Some(digits_of(
                number,
                zeros(whole),
                zeros(fraction),
                fraction.len(),
                whole.contains(','),
            ))
        }
        _ => None,
    }
}

fn digits_of(
    number: f64,
    min_whole: usize,
    min_places: usize,
    max_places: usize,
    is_grouped: bool,
) -> String {
    let text = format!("{:.*}", max_places.min(MAX_PLACES), number.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let whole = format!(
        "{:0>1$}",
        whole.trim_start_matches('0'),
        min_whole.min(MAX_PLACES)
    );
    let fraction = format!(
        "{:0<1$}",
        fraction.trim_end_matches('0'),
        min_places.min(MAX_PLACES)
    );
    let mut result = String::from(if number < 0.0 { "-" } else { "" });
    for (index, digit) in whole.char_indices() {
        result.extend((is_grouped && index > 0 && (whole.len() - index) % 3 == 0).then_some(','));
        result.push(digit);
    }
    result.extend((!fraction.is_empty()).then_some('.'));
    result + &fraction
}
