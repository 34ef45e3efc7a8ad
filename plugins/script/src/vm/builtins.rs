//! The functions that every script can call.

use rand::Rng;
use smallvec::SmallVec;

use super::{interpreter::Interpreter, operators, variables::BoundVariables};
use crate::{
    program::{BuiltinFunction, Precision, Program},
    value::{DisplayValue, ScriptValue, format_composite},
};

/// An `f64` has no more decimal digits than this to give.
const MAX_PLACES: f64 = 15.0;

/// What each byte of a `format` pattern counts for, in instructions: four can ask for all of a number.
const PATTERN_COST: usize = 20;

impl Interpreter {
    #[inline(never)]
    pub(super) fn call_builtin(
        &mut self,
        builtin: BuiltinFunction,
        precision: Precision,
        program: &Program,
        variables: &BoundVariables,
    ) -> Result<(), String> {
        let arguments: SmallVec<[_; 2]> = self.pop_many(builtin.parameters().len() as u8).collect();
        for text in arguments.iter().filter_map(ScriptValue::as_text) {
            self.fuel.charge_scan(text);
        }
        let number = |index: usize| {
            operators::number(&arguments[index], builtin.name()).map(|n| precision.round(n))
        };
        // Adding zero takes the sign from a negative zero, which no whole number has.
        let whole = |number: f64| ScriptValue::Number(number + 0.0);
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
            BuiltinFunction::Visited => (visits() > 0.0).into(),
            BuiltinFunction::VisitedCount => visits().into(),
            BuiltinFunction::HasAnyContent => match section().map(|section| section.any_content) {
                Some(Some(any_content)) => return self.begin_formula(any_content),
                found => found.is_some().into(),
            },
            BuiltinFunction::ToText | BuiltinFunction::FormatInvariant => {
                self.fuel.charge_conversion(&arguments[0]);
                DisplayValue(&arguments[0], precision).to_string().into()
            }
            BuiltinFunction::ToNumber => arguments[0].to_number().ok_or_else(cannot)?.into(),
            BuiltinFunction::ToBool => arguments[0].to_bool().ok_or_else(cannot)?.into(),
            BuiltinFunction::Min => number(0)?.min(number(1)?).into(),
            BuiltinFunction::Max => number(0)?.max(number(1)?).into(),
            // With 24 bits, it is still below 1 when rounded to an `f32`.
            BuiltinFunction::Random => self.random_fraction(f32::MANTISSA_DIGITS).into(),
            BuiltinFunction::Dice => self.random_step(1.0, number(0)?.round_ties_even())?.into(),
            BuiltinFunction::RandomRange => self.random_step(number(0)?, number(1)?)?.into(),
            BuiltinFunction::RandomRangeFloat => {
                let (low, high) = (number(0)?, number(1)?);
                (low + self.random_fraction(f64::MANTISSA_DIGITS) * (high - low)).into()
            }
            BuiltinFunction::Round => whole(number(0)?.round_ties_even()),
            BuiltinFunction::RoundPlaces => {
                let places = number(1)?.round_ties_even().clamp(0.0, MAX_PLACES);
                let scale = 10_f64.powi(places as i32);
                ((number(0)? * scale).round_ties_even() / scale).into()
            }
            BuiltinFunction::Floor => whole(number(0)?.floor()),
            BuiltinFunction::Ceil => whole(number(0)?.ceil()),
            BuiltinFunction::Int => whole(number(0)?.trunc()),
            BuiltinFunction::Decimal => number(0)?.fract().into(),
            BuiltinFunction::Inc => whole(number(0)?.floor() + 1.0),
            BuiltinFunction::Dec => whole(number(0)?.ceil() - 1.0),
            BuiltinFunction::Format => {
                let pattern = arguments[0].to_text();
                let text = format_composite(&pattern, &arguments[1], precision)
                    .map_err(|error| error.to_string())?;
                self.fuel.charge(pattern.len() * PATTERN_COST);
                self.fuel.charge_scan(&text);
                text.into()
            }
        };
        self.stack.push(match result {
            ScriptValue::Number(number) => precision.round(number).into(),
            other => other,
        });
        Ok(())
    }

    /// From 0 to below 1. Derived here from the raw stream, so that saves replay alike in every release.
    pub(super) fn random_fraction(&mut self, bits: u32) -> f64 {
        (self.state.random.next_u64() >> (u64::BITS - bits)) as f64 / (1_u64 << bits) as f64
    }

    /// `low` plus a whole number, up to and including `high`. As in .NET, a range that is just
    /// empty gives `low`, so that `dice(0)` is 1.
    fn random_step(&mut self, low: f64, high: f64) -> Result<f64, String> {
        let steps = (high - low).floor() + 1.0;
        if steps < 0.0 {
            return Err(format!(
                "there is no number from {low} up to {high} to pick at random"
            ));
        }
        Ok(low + (self.random_fraction(f64::MANTISSA_DIGITS) * steps).floor())
    }
}
