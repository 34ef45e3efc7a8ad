//! The functions that compare and round numbers.

use super::call::FunctionCall;

/// An `f64` has no more decimal digits than this to give.
const MAX_PLACES: f64 = 15.0;

pub(super) fn min(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(call.number(0)?.min(call.number(1)?))
}

pub(super) fn max(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(call.number(0)?.max(call.number(1)?))
}

pub(super) fn round(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.round_ties_even()))
}

pub(super) fn round_places(call: &mut impl FunctionCall) -> Result<f64, String> {
    let places = call.number(1)?.round_ties_even().clamp(0.0, MAX_PLACES);
    let scale = 10_f64.powi(places as i32);
    Ok((call.number(0)? * scale).round_ties_even() / scale)
}

pub(super) fn floor(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.floor()))
}

pub(super) fn ceil(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.ceil()))
}

pub(super) fn int(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.trunc()))
}

pub(super) fn decimal(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(call.number(0)?.fract())
}

/// The next whole number up.
pub(super) fn inc(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.floor() + 1.0))
}

/// The next whole number down.
pub(super) fn dec(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.ceil() - 1.0))
}

/// Adding zero takes the sign from a negative zero, which no whole number has.
fn whole(number: f64) -> f64 {
    number + 0.0
}
