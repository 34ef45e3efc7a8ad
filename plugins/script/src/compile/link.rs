//! What has to wait until every file has been read, whatever its language.

use std::mem;

use bevy::platform::collections::HashMap;

use super::builder::{Builder, Location, Reference};
use crate::{program::Op, source::Problem, vm::INTERNAL_PREFIX};

pub(super) fn link(builder: &mut Builder) {
    for reference in mem::take(&mut builder.references) {
        resolve(builder, &reference);
    }
    resolve_boolean_names(builder);
    check_line_ids(builder);
}

/// A missing target is only a warning, so that an unfinished story can be played as far as it goes.
fn resolve(
    builder: &mut Builder,
    Reference {
        address,
        name,
        noun,
    }: &Reference,
) {
    let program = &mut builder.program;
    if let Some(&section) = program.section_ids.get(name.as_str()) {
        let section = &mut program.sections[section as usize];
        section.is_unused = false;
        let jump = program.code[*address as usize].target_mut();
        *jump.expect("only jumps refer to sections") = section.address;
        return;
    }
    let Location { file, span } = builder.locations[*address as usize];
    let problem = Problem::warning(span, format!("there is no {noun} `{name}`"))
        .suggest(builder.suggester.closest_name(name, program.sections()));
    builder.report_in(file, problem);
    builder.program.code[*address as usize] =
        Op::MissingSection(builder.add_constant(name.as_str()));
}

/// In `.adv`, `true` and `false` were ordinary names before they were values, and stay so in a
/// project that assigns to them.
fn resolve_boolean_names(builder: &mut Builder) {
    let mut literals = HashMap::<u32, bool>::default();
    for (index, variable) in (0..).zip(&builder.program.variables) {
        if variable.name.eq_ignore_ascii_case("true") || variable.name.eq_ignore_ascii_case("false")
        {
            literals.insert(index, variable.name.eq_ignore_ascii_case("true"));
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
        builder.program.variables[variable as usize].name =
            format!("{INTERNAL_PREFIX}{value}").into();
        builder.declare(variable, value.into());
    }
}

fn check_line_ids(builder: &mut Builder) {
    let program = &builder.program;
    let location = |text: u32| Location {
        file: program
            .section(program.statement(program.text(text).statement).section)
            .file,
        span: program.text(text).id,
    };
    let id = |text| {
        location(text)
            .span
            .of(&program.files[location(text).file as usize].text)
    };
    let (shadows, sources): (Vec<u32>, _) = (0..program.texts.len() as u32)
        .filter(|&text| !program.text(text).id.is_empty())
        .partition(|&text| program.text(text).is_shadow);

    let (mut by_id, mut problems) = (HashMap::<&str, u32>::default(), Vec::new());
    for text in sources {
        let first = *by_id.entry(id(text)).or_insert(text);
        if first != text {
            let message = format!("the line id `{}` is used twice", id(text));
            let help = format!("the other is at {}", builder.describe(location(first)));
            problems.push((
                location(text).file,
                Problem::error(location(text).span, message).help(help),
            ));
        }
    }
    for text in shadows {
        let error = |message: String| Problem::error(location(text).span, message);
        let problem = match by_id.get(id(text)) {
            None => error(format!("there is no `#line:{}` to shadow", id(text))).suggest(
                builder
                    .suggester
                    .closest_name(id(text), by_id.keys().copied()),
            ),
            Some(_) if program.text(text).values > 0 => {
                error("a shadow line cannot have values in it".into())
            }
            Some(&source) if program.template(source) != program.template(text) => {
                error("a shadow line must have the same text as its source".into()).help(format!(
                    "the source is at {}",
                    builder.describe(location(source))
                ))
            }
            Some(_) => continue,
        };
        problems.push((location(text).file, problem));
    }
    drop(by_id);
    for (file, problem) in problems {
        builder.report_in(file, problem);
    }
}
