//! The functions that give random numbers.

use super::call::FunctionCall;

pub(super) fn random(call: &mut impl FunctionCall) -> Result<f64, String> {
    // With 24 bits, it is still below 1 when rounded to an `f32`.
    Ok(call.random_fraction(f32::MANTISSA_DIGITS))
}

pub(super) fn dice(call: &mut impl FunctionCall) -> Result<f64, String> {
    let sides = call.number(0)?.round_ties_even();
    random_step(call, 1.0, sides)
}

pub(super) fn random_range(call: &mut impl FunctionCall) -> Result<f64, String> {
    let low = call.number(0)?;
    let high = call.number(1)?;
    random_step(call, low, high)
}

pub(super) fn random_range_float(call: &mut impl FunctionCall) -> Result<f64, String> {
    let low = call.number(0)?;
    let high = call.number(1)?;
    Ok(low + call.random_fraction(f64::MANTISSA_DIGITS) * (high - low))
}

/// `low` plus a whole number, up to and including `high`. As in .NET, a range that is just
/// empty gives `low`, so that `dice(0)` is 1.
fn random_step(call: &mut impl FunctionCall, low: f64, high: f64) -> Result<f64, String> {
    let steps = (high - low).floor() + 1.0;
    if steps < 0.0 {
        return Err(format!(
            "there is no number from {low} up to {high} to pick at random"
        ));
    }
    Ok(low + (call.random_fraction(f64::MANTISSA_DIGITS) * steps).floor())
}
