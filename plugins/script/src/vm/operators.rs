//! What the binary operators do.

use std::fmt::Write;

use super::fuel::Fuel;
use crate::{
    program::BinaryOp,
    value::{DisplayValue, MAX_TEXT_BYTES, Precision, ScriptValue},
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
    let left = round(left);
    let right = round(right);
    let divisor = |right: f64| {
        if right == 0.0 {
            return Err("division by zero".to_owned());
        }
        Ok(right)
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
        BinaryOp::WholeRemainder => {
            let right = divisor(whole(right) as f64)? as i64;
            ScriptValue::Number(whole(left).wrapping_rem(right) as f64)
        }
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

/// Works out an operation on anything but two numbers, mostly by turning them into two numbers.
#[inline(never)]
fn on_others(
    operator: BinaryOp,
    precision: Precision,
    left: &ScriptValue,
    right: &ScriptValue,
    fuel: &mut Fuel,
) -> Result<ScriptValue, String> {
    if operator.is_logical() {
        return on_numbers(
            operator,
            precision,
            left.is_true().into(),
            right.is_true().into(),
        );
    }
    if operator.is_comparison()
        && let (ScriptValue::Text(left), ScriptValue::Text(right)) = (left, right)
    {
        fuel.charge_comparison(left, right);
        let order = f64::from(left.cmp(right) as i8);
        return on_numbers(operator, precision, order, 0.0);
    }

    let has_text = left.as_text().is_some() || right.as_text().is_some();
    match operator {
        BinaryOp::Add if has_text => concatenate([left, right], precision, fuel),
        BinaryOp::Equal if has_text => Ok(ScriptValue::Bool(false)),
        BinaryOp::NotEqual if has_text => Ok(ScriptValue::Bool(true)),
        _ => {
            let left = left.to_operand(operator.symbol())?;
            let right = right.to_operand(operator.symbol())?;
            on_numbers(operator, precision, left, right)
        }
    }
}

fn concatenate(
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
