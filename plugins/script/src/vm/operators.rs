//! What the binary operators do.

use std::fmt::Write;

use super::fuel::Fuel;
use crate::{
    program::{BinaryOp, Precision},
    value::{DisplayValue, MAX_TEXT_BYTES, ScriptValue},
};

const TYPICAL_NUMBER_LEN: usize = 16;

/// Replaces the top two values of `stack` with their result.
#[inline(always)]
pub(super) fn apply(
    operator: BinaryOp,
    precision: Precision,
    stack: &mut Vec<ScriptValue>,
    fuel: &mut Fuel,
) -> Result<(), String> {
    let right = stack.pop().expect("an operator has two operands");
    let left = stack.last_mut().expect("an operator has two operands");
    match (&mut *left, right) {
        // Writing just the number saves most of the cost of moving a value.
        (ScriptValue::Number(number), ScriptValue::Number(right)) => {
            match on_numbers(operator, precision, *number, right)? {
                ScriptValue::Number(result) => *number = result,
                result => *left = result,
            }
        }
        (_, right) => *left = on_others(operator, precision, left, &right, fuel)?,
    }
    Ok(())
}

/// A boolean counts as 0 or 1, so that a flag which was never set, and so is 0, equals `false`.
pub(super) fn number(value: &ScriptValue, user: &str) -> Result<f64, String> {
    match *value {
        ScriptValue::Number(number) => Ok(number),
        ScriptValue::Bool(value) => Ok(value.into()),
        ScriptValue::Text(_) => Err(format!(
            "`{user}` needs a number, but got {}",
            value.quoted()
        )),
    }
}

pub(super) fn check_length(bytes: usize) -> Result<(), String> {
    if bytes > MAX_TEXT_BYTES {
        return Err(format!(
            "a string has grown past {} MiB",
            MAX_TEXT_BYTES >> 20
        ));
    }
    Ok(())
}

#[inline(always)]
fn on_numbers(
    operator: BinaryOp,
    precision: Precision,
    left: f64,
    right: f64,
) -> Result<ScriptValue, String> {
    // Rounding a 64-bit result gives exactly the 32-bit result for these operations.
    let round = |number| precision.round(number);
    let (left, right) = (round(left), round(right));
    let divisor = |right: f64| {
        (right != 0.0)
            .then_some(right)
            .ok_or_else(|| "division by zero".to_owned())
    };
    Ok(match operator {
        BinaryOp::Add => ScriptValue::Number(round(left + right)),
        BinaryOp::Subtract => ScriptValue::Number(round(left - right)),
        BinaryOp::Multiply => ScriptValue::Number(round(left * right)),
        // Scripts that work in 32 bits expect an infinity from dividing by zero.
        BinaryOp::Divide if precision == Precision::Single => {
            ScriptValue::Number(round(left / right))
        }
        BinaryOp::Divide => ScriptValue::Number(left / divisor(right)?),
        BinaryOp::Remainder => ScriptValue::Number(left % divisor(right)?),
        BinaryOp::WholeRemainder => ScriptValue::Number(
            (whole(left).wrapping_rem(divisor(whole(right) as f64)? as i64)) as f64,
        ),
        BinaryOp::Less => ScriptValue::Bool(left < right),
        BinaryOp::LessOrEqual => ScriptValue::Bool(left <= right),
        BinaryOp::Greater => ScriptValue::Bool(left > right),
        BinaryOp::GreaterOrEqual => ScriptValue::Bool(left >= right),
        BinaryOp::Equal => ScriptValue::Bool(left == right),
        BinaryOp::NotEqual => ScriptValue::Bool(left != right),
        BinaryOp::And => ScriptValue::Bool(left != 0.0 && right != 0.0),
        BinaryOp::Or => ScriptValue::Bool(left != 0.0 || right != 0.0),
        BinaryOp::Xor => ScriptValue::Bool((left != 0.0) != (right != 0.0)),
    })
}

#[inline]
fn whole(number: f64) -> i64 {
    // Rounding is a library call on baseline x86, and most numbers are whole already.
    match number as i64 {
        truncated if truncated as f64 == number => truncated,
        _ => number.round_ties_even() as i64,
    }
}

#[inline(never)]
fn on_others(
    operator: BinaryOp,
    precision: Precision,
    left: &ScriptValue,
    right: &ScriptValue,
    fuel: &mut Fuel,
) -> Result<ScriptValue, String> {
    use BinaryOp::*;
    let has_text = matches!(
        (left, right),
        (ScriptValue::Text(_), _) | (_, ScriptValue::Text(_))
    );
    let (left, right) = match (operator, left, right) {
        (And | Or | Xor, ..) => (left.is_true().into(), right.is_true().into()),
        (Add, ..) if has_text => return join([left, right], precision, fuel),
        (
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
            ScriptValue::Text(left),
            ScriptValue::Text(right),
        ) => {
            fuel.charge_comparison(left, right);
            (f64::from(left.cmp(right) as i8), 0.0)
        }
        (Equal | NotEqual, ..) if has_text => return Ok(ScriptValue::Bool(operator == NotEqual)),
        _ => (
            number(left, operator.symbol())?,
            number(right, operator.symbol())?,
        ),
    };
    on_numbers(operator, precision, left, right)
}

fn join(
    values: [&ScriptValue; 2],
    precision: Precision,
    fuel: &mut Fuel,
) -> Result<ScriptValue, String> {
    let len = |value: &ScriptValue| value.as_text().map_or(TYPICAL_NUMBER_LEN, str::len);
    let mut joined = String::with_capacity(values.into_iter().map(len).sum());
    for value in values {
        if let ScriptValue::Text(text) = value {
            joined += text;
        } else {
            fuel.charge_conversion(value);
            write!(joined, "{}", DisplayValue(value, precision)).expect("a string takes any text");
        }
    }
    check_length(joined.len())?;
    fuel.charge_copy(&joined);
    Ok(joined.into())
}
