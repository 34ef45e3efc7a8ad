//! The functions that turn one type into another.

use super::call::FunctionCall;
use crate::value::{DisplayValue, format_composite};

/// What each byte of a `format` pattern counts for, in instructions: four can ask for all of a
/// number.
const PATTERN_COST: usize = 20;

pub(super) fn string(call: &mut impl FunctionCall) -> Result<String, String> {
    call.charge_conversion(0);
    Ok(DisplayValue(call.argument(0), call.precision()).to_string())
}

pub(super) fn number(call: &mut impl FunctionCall) -> Result<f64, String> {
    call.argument(0)
        .to_number()
        .ok_or_else(|| cannot_convert(call))
}

pub(super) fn boolean(call: &mut impl FunctionCall) -> Result<bool, String> {
    call.argument(0)
        .to_bool()
        .ok_or_else(|| cannot_convert(call))
}

pub(super) fn format(call: &mut impl FunctionCall) -> Result<String, String> {
    let pattern = call.argument(0).to_text();
    let text = format_composite(&pattern, call.argument(1), call.precision())
        .map_err(|error| error.to_string())?;
    call.charge(pattern.len() * PATTERN_COST + text.len());
    Ok(text)
}

fn cannot_convert(call: &impl FunctionCall) -> String {
    let value = call.argument(0).quoted();
    format!("`{}` cannot convert {value}", call.name())
}
