//! The functions that ask about nodes.

use super::call::{FunctionCall, Returned};

pub(super) fn visited(call: &mut impl FunctionCall) -> Result<bool, String> {
    Ok(visited_count(call)? > 0.0)
}

pub(super) fn visited_count(call: &mut impl FunctionCall) -> Result<f64, String> {
    Ok(call.visit_count(&call.argument(0).to_text()))
}

pub(super) fn has_any_content(call: &mut impl FunctionCall) -> Result<Returned, String> {
    let node = call.argument(0).to_text();
    call.has_any_content(&node)
}
