//! What has to wait until every file has been read, whatever its language.

use std::mem;

use bevy::platform::collections::HashMap;

use super::builder::{Builder, Location, Reference};
use crate::{
    program::{INTERNAL_PREFIX, Op, TextId, VariableId},
    source::Problem,
};

pub(super) fn link(builder: &mut Builder) {
    for reference in mem::take(&mut builder.references) {
        resolve(builder, &reference);
    }
    resolve_boolean_names(builder);
    check_line_ids(builder);
}

/// A missing target is only a warning, so that an unfinished story can be played as far as it goes.
fn resolve(builder: &mut Builder, reference: &Reference) {
    let Reference {
        address,
        ref name,
        noun,
    } = *reference;
    let program = &mut builder.program;
    if let Some(&section) = program.section_ids.get(name.as_str()) {
        let section = &mut program.sections[section];
        section.is_unused = false;
        let target = program.code[address].target_mut();
        *target.expect("only jumps refer to sections") = section.address;
        return;
    }

    let Location { file, span } = builder.locations[address];
    let problem = Problem::warning(span, format!("there is no {noun} `{name}`"))
        .suggest(builder.suggester.closest_name(name, program.sections()));
    builder.report_in(file, problem);
    builder.program.code[address] = Op::MissingSection(builder.add_constant(name.as_str()));
}

/// In `.adv`, `true` and `false` were ordinary names before they were values, and stay so in a
/// project that assigns to them.
fn resolve_boolean_names(builder: &mut Builder) {
    let mut literals = HashMap::<VariableId, bool>::default();
    for (id, variable) in builder.program.variables.iter_with_ids() {
        if variable.name.eq_ignore_ascii_case("true") {
            literals.insert(id, true);
        } else if variable.name.eq_ignore_ascii_case("false") {
            literals.insert(id, false);
        }
    }
    if literals.is_empty() {
        return;
    }
    for op in &builder.program.code {
        if let Op::Store(variable) | Op::StoreChoice(variable) = op {
            literals.remove(variable);
        }
    }
    for (variable, value) in literals {
        builder.program.variables[variable].name = format!("{INTERNAL_PREFIX}{value}").into();
        builder.declare(variable, value.into());
    }
}

fn check_line_ids(builder: &mut Builder) {
    let program = &builder.program;
    let location = |text: TextId| {
        let text = program.text(text);
        let section = program.section(program.statement(text.statement).section);
        Location {
            file: section.file,
            span: text.id,
        }
    };
    let written_id = |text: TextId| {
        let Location { file, span } = location(text);
        span.of(&program.files[file].text)
    };
    let (shadows, sources): (Vec<_>, Vec<_>) = program
        .texts
        .ids()
        .filter(|&text| !program.text(text).id.is_empty())
        .partition(|&text| program.text(text).is_shadow);

    let mut by_id = HashMap::<&str, TextId>::default();
    let mut problems = Vec::new();
    for text in sources {
        let id = written_id(text);
        let first = *by_id.entry(id).or_insert(text);
        if first != text {
            let Location { file, span } = location(text);
            let message = format!("the line id `{id}` is used twice");
            let help = format!("the other is at {}", builder.describe(location(first)));
            problems.push((file, Problem::error(span, message).help(help)));
        }
    }

    for text in shadows {
        let id = written_id(text);
        let Location { file, span } = location(text);
        let problem = match by_id.get(id) {
            None => {
                let suggestion = builder.suggester.closest_name(id, by_id.keys().copied());
                Problem::error(span, format!("there is no `#line:{id}` to shadow"))
                    .suggest(suggestion)
            }
            Some(_) if program.text(text).values > 0 => {
                Problem::error(span, "a shadow line cannot have values in it")
            }
            Some(&source) if program.template(source) != program.template(text) => {
                let help = format!("the source is at {}", builder.describe(location(source)));
                Problem::error(span, "a shadow line must have the same text as its source")
                    .help(help)
            }
            Some(_) => continue,
        };
        problems.push((file, problem));
    }

    // The map borrows from the builder.
    drop(by_id);
    for (file, problem) in problems {
        builder.report_in(file, problem);
    }
}
