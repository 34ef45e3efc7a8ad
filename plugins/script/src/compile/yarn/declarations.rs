//! `declare` and `enum`, which hold for the whole project wherever they stand.

use std::ops::Range;

use bevy::platform::collections::{HashMap, HashSet};

use super::{
    YarnParser, at_end, expect_end,
    statements::{expect_assignment, keyword},
};
use crate::{
    compile::{
        Language,
        builder::{Builder, Location, PatchList},
        expression::dollar_name,
    },
    program::{Address, ConstantId, INTERNAL_PREFIX, Op, VariableId},
    source::{Cursor, Problem, Span},
    value::{ScriptValue, ValueType},
};

#[derive(Default)]
pub(super) struct Declarations {
    pub variables: Vec<Declaration>,
    by_variable: HashMap<VariableId, usize>,
    pub enums: Vec<Enum>,
    pub enum_ids: HashMap<String, usize>,
}

pub(super) struct Declaration {
    pub variable: VariableId,
    pub location: Location,
    pub value: DeclaredValue,
    /// What follows `as`.
    pub type_name: Option<(String, Span)>,
}

pub(super) enum DeclaredValue {
    Constant(ConstantId),
    /// A smart variable: its code, with the [`Op::EndFormula`].
    Formula(Range<Address>),
}

pub(super) struct Enum {
    pub name: String,
    pub raw_type: ValueType,
    pub cases: HashMap<String, ScriptValue>,
}

struct Case<'a> {
    name: &'a str,
    span: Span,
    raw: Option<ScriptValue>,
}

impl<'a> YarnParser<'_, 'a> {
    pub(super) fn declaration(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let (name, span) = dollar_name(line)?;
        expect_assignment(line)?;
        let (variable, location) = (self.builder.variable(name), self.builder.location(span));
        let (address, value) = (self.builder.next_address(), self.declared_value(line)?);
        let type_name = line.eat_keyword("as").then(|| line.word()).flatten();
        let type_name = type_name.map(|(name, span)| (name.to_owned(), span));

        let Declarations {
            variables,
            by_variable,
            ..
        } = &mut self.project.declarations;
        if let Some(&first) = by_variable.get(&variable) {
            self.builder.truncate_code(address);
            let help = format!(
                "the other is at {}",
                self.builder.describe(variables[first].location)
            );
            return Err(Problem::error(span, format!("`{name}` is declared twice")).help(help));
        }
        by_variable.insert(variable, variables.len());
        variables.push(Declaration {
            variable,
            location,
            value,
            type_name,
        });
        line.expect(">>")
    }

    /// A constant leaves no code. A formula is jumped over.
    fn declared_value(&mut self, line: &mut Cursor<'a>) -> Result<DeclaredValue, Problem> {
        let (span, mut skip) = (line.rest_span(), PatchList::default());
        self.builder.emit_forward(Op::Jump, &mut skip, span);
        let start = self.builder.next_address();
        self.builder.expression(Language::Yarn, line)?;
        self.builder.emit(Op::EndFormula, span);
        self.builder.patch(&mut skip);

        let program = &mut self.builder.program;
        let is_case = |constant| {
            self.builder
                .case_uses
                .last()
                .is_some_and(|case| case.constant == constant)
        };
        let constant = match *program.code.tail(start) {
            [Op::Constant(constant), _] => constant,
            [Op::Constant(constant), Op::Negate, _]
                if !is_case(constant)
                    && let ScriptValue::Number(number) = &mut program.constants[constant] =>
            {
                *number = -*number;
                constant
            }
            _ => return Ok(DeclaredValue::Formula(start..self.builder.next_address())),
        };
        self.builder.truncate_code(start.previous());
        Ok(DeclaredValue::Constant(constant))
    }

    /// Compiles the rest of `<<enum Name>>`, and the lines up to `<<endenum>>`.
    pub(super) fn enumeration(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let (name, span) = line.expect_word("the enum's name")?;
        line.expect(">>")?;
        let mut cases = Vec::new();
        loop {
            let Some((_, mut row)) = self.lines.next_if(|(_, row)| !row.clone().sees("===")) else {
                return Err(Problem::error(span, "this `enum` has no `endenum`"));
            };
            if at_end(&mut row) {
                continue;
            }
            let start = row;
            let word = if row.eat("<<") {
                keyword(&mut row).0
            } else {
                ""
            };
            let read = match word {
                "case" => self.case(&mut row, &mut cases),
                "endenum" => Ok(()),
                _ => Err(Problem::error(
                    start.rest_span(),
                    "expected `<<case Name>>` or `<<endenum>>`",
                )),
            };
            self.report(
                read.and_then(|()| row.expect(">>"))
                    .and_then(|()| expect_end(&mut row)),
            );
            if word == "endenum" {
                break;
            }
        }
        if cases.is_empty() {
            return Err(Problem::error(
                span,
                format!("the enum `{name}` has no cases"),
            ));
        }
        let defined = self.enum_of(name, &cases);
        let Declarations {
            enums, enum_ids, ..
        } = &mut self.project.declarations;
        if enum_ids.insert(name.to_owned(), enums.len()).is_some() {
            self.builder.report(Problem::error(
                span,
                format!("the enum `{name}` is defined twice"),
            ));
        }
        enums.push(defined);
        Ok(())
    }

    fn case(&mut self, line: &mut Cursor<'a>, cases: &mut Vec<Case<'a>>) -> Result<(), Problem> {
        let (name, span) = line.expect_word("the case's name")?;
        let raw = line.eat("=").then(|| self.raw_value(line)).transpose();
        cases.push(Case {
            name,
            span,
            raw: raw.clone().unwrap_or_default(),
        });
        raw.map(drop)
    }

    fn raw_value(&mut self, line: &mut Cursor<'a>) -> Result<ScriptValue, Problem> {
        let (start, address, case_uses) = (
            line.skip_blanks(),
            self.builder.next_address(),
            self.builder.case_uses.len(),
        );
        let value = self.declared_value(line);
        self.builder.truncate_code(address);
        let is_case = self.builder.case_uses.drain(case_uses..).count() > 0;
        match value? {
            DeclaredValue::Constant(constant) if !is_case => {
                Some(&self.builder.program.constants[constant])
            }
            _ => None,
        }
        .filter(|value| value.value_type() != ValueType::Bool)
        .cloned()
        .ok_or_else(|| {
            Problem::error(
                line.since(start),
                "a raw value has to be a plain number or string",
            )
        })
    }

    fn enum_of(&mut self, name: &str, cases: &[Case]) -> Enum {
        let raw_type = cases
            .iter()
            .find_map(|case| Some(case.raw.as_ref()?.value_type()));
        let (mut values, mut taken) = (HashMap::default(), HashSet::<String>::default());
        for (index, Case { name, span, raw }) in cases.iter().enumerate() {
            let value = raw.clone().unwrap_or(index.into());
            let fault = if values.insert((*name).to_owned(), value.clone()).is_some() {
                format!("the case `{name}` is defined twice")
            } else if raw.is_none() && raw_type.is_some() {
                format!("`{name}` needs a raw value, as other cases have one")
            } else if raw_type.is_some_and(|raw_type| raw_type != value.value_type()) {
                "an enum's raw values have to be all numbers or all strings".into()
            } else if !taken.insert(value.quoted()) {
                format!("another case has the raw value {}", value.quoted())
            } else {
                continue;
            };
            self.builder.report(Problem::error(*span, fault));
        }
        Enum {
            name: name.to_owned(),
            raw_type: raw_type.unwrap_or(ValueType::Number),
            cases: values,
        }
    }
}

/// How far the search for cycles has come with a smart variable.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    UnderWay,
    Done,
}

impl Declarations {
    fn formula(&self, variable: VariableId) -> Option<(usize, Range<Address>)> {
        let index = *self.by_variable.get(&variable)?;
        match &self.variables[index].value {
            DeclaredValue::Formula(code) => Some((index, code.clone())),
            DeclaredValue::Constant(_) => None,
        }
    }

    /// A depth-first search with its own stack, as a chain of formulas may be long.
    pub fn check_cycles(&self, builder: &mut Builder) {
        let mut visits = vec![Visit::NotYet; self.variables.len()];
        for declaration in &self.variables {
            // Each formula that is being searched, with the part of its code that is left.
            let mut path = Vec::new();
            if let Some((index, code)) = self.formula(declaration.variable)
                && visits[index] == Visit::NotYet
            {
                path.push((index, Address::each(&code)));
            }

            while let Some((index, code)) = path.last_mut() {
                visits[*index] = Visit::UnderWay;
                let Some(address) = code.next() else {
                    visits[*index] = Visit::Done;
                    path.pop();
                    continue;
                };
                let Op::Load(variable) = builder.program.code[address] else {
                    continue;
                };
                let Some((used, used_code)) = self.formula(variable) else {
                    continue;
                };
                match visits[used] {
                    Visit::NotYet => path.push((used, Address::each(&used_code))),
                    Visit::UnderWay => {
                        let name = &builder.program.variables[variable].name;
                        let message = format!("the smart variable `{name}` depends on itself");
                        builder.report_at(address, message);
                    }
                    Visit::Done => {}
                }
            }
        }
    }

    /// Gives variables their starting values, and turns each read of a smart one into its formula.
    pub fn apply(&self, builder: &mut Builder) {
        for address in builder.program.code.ids() {
            match builder.program.code[address] {
                Op::Load(variable) if let Some((_, code)) = self.formula(variable) => {
                    builder.program.code[address] = Op::Formula(code.start);
                }
                Op::Store(variable) if self.formula(variable).is_some() => {
                    let name = &builder.program.variables[variable].name;
                    builder.report_at(
                        address,
                        format!("`{name}` is a smart variable, so it cannot be set"),
                    );
                }
                _ => {}
            }
        }
        for &Declaration {
            variable,
            ref value,
            ..
        } in &self.variables
        {
            match *value {
                DeclaredValue::Constant(constant) => {
                    builder.declare(variable, builder.program.constants[constant].clone());
                }
                DeclaredValue::Formula(_) => {
                    let name = &mut builder.program.variables[variable].name;
                    *name = format!("{INTERNAL_PREFIX}{name}").into();
                }
            }
        }
    }
}
