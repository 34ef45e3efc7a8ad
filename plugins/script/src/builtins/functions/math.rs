//! The functions that compare and round numbers.

use super::call::FunctionCall;

/// An `f64` has no more decimal digits than this to give.
const MAX_PLACES: f64 = 15.0;

pub(super) fn min(call: &mut impl FunctionCall) -> Result<f64, String> {
    let (one, other) = (call.number(0)?, call.number(1)?);
    Ok(pick(one, other, other < one))
}

pub(super) fn max(call: &mut impl FunctionCall) -> Result<f64, String> {
    let (one, other) = (call.number(0)?, call.number(1)?);
    Ok(pick(one, other, other > one))
}

/// Between zero and negative zero, `f64::min` and `f64::max` leave the choice to the processor.
fn pick(one: f64, other: f64, is_other_better: bool) -> f64 {
    if is_other_better || one.is_nan() {
        other
    } else {
        one
    }
}

pub(super) fn round(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(whole(call.number(0)?.round_ties_even()))
}

pub(super) fn round_places(call: &mut impl FunctionCall) -> Result<f64, String> {
    let places = call.number(1)?.round_ties_even().clamp(0.0, MAX_PLACES);
    // Exact, where `powi` may differ between platforms.
    let scale = 10_u64.pow(places as u32) as f64;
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
