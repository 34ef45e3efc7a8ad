//! `declare`, which holds for the whole project wherever it stands.

use std::ops::Range;

use bevy::platform::collections::HashMap;

use super::{YarnParser, statements::expect_assignment};
use crate::{
    compile::{
        Language,
        builder::{Builder, Location, PatchList},
        expression::dollar_name,
    },
    program::{Address, ConstantId, INTERNAL_PREFIX, Op, VariableId},
    source::{Cursor, Problem, Span},
    value::ScriptValue,
};

#[derive(Default)]
pub(super) struct Declarations {
    pub variables: Vec<Declaration>,
    by_variable: HashMap<VariableId, usize>,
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

impl<'a> YarnParser<'_, 'a> {
    pub(super) fn declaration(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let (name, span) = dollar_name(line)?;
        expect_assignment(line)?;
        let variable = self.builder.variable(name);
        let location = self.builder.location(span);
        let address = self.builder.next_address();
        let value = self.declared_value(line)?;
        let type_name = if line.eat_keyword("as") {
            line.word()
        } else {
            None
        };
        let type_name = type_name.map(|(name, span)| (name.to_owned(), span));

        let Declarations {
            variables,
            by_variable,
            ..
        } = &mut self.yarn.declarations;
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
    pub(super) fn declared_value(
        &mut self,
        line: &mut Cursor<'a>,
    ) -> Result<DeclaredValue, Problem> {
        let span = line.rest_span();
        let mut skip = PatchList::default();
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
        for declaration in &self.variables {
            let variable = declaration.variable;
            match declaration.value {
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
