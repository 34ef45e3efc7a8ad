//! `enum`, which holds for the whole project wherever it stands.

use bevy::platform::collections::{HashMap, HashSet};

use super::{YarnParser, at_end, declarations::DeclaredValue, expect_end, statements::keyword};
use crate::{
    program::{Id, IdVec},
    source::{Cursor, Problem, Span},
    value::{ScriptValue, ValueType},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct EnumId(usize);

impl Id for EnumId {
    fn new(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

#[derive(Default)]
pub(super) struct Enums {
    pub all: IdVec<EnumId, Enum>,
    pub by_name: HashMap<String, EnumId>,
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
    /// Compiles the rest of `<<enum Name>>`, and the lines up to `<<endenum>>`.
    pub(super) fn enumeration(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let (name, span) = line.expect_word("the enum's name")?;
        line.expect(">>")?;
        let Some(cases) = self.cases() else {
            return Err(Problem::error(span, "this `enum` has no `endenum`"));
        };
        if cases.is_empty() {
            let message = format!("the enum `{name}` has no cases");
            return Err(Problem::error(span, message));
        }

        let defined = self.enum_of(name, &cases);
        let enums = &mut self.yarn.enums;
        let id = enums.all.push(defined);
        if enums.by_name.insert(name.to_owned(), id).is_some() {
            let message = format!("the enum `{name}` is defined twice");
            self.builder.report(Problem::error(span, message));
        }
        Ok(())
    }

    /// Reads up to and including `<<endenum>>`. `None` if the node ends first.
    fn cases(&mut self) -> Option<Vec<Case<'a>>> {
        let mut cases = Vec::new();
        loop {
            let (_, mut line) = self.lines.next_if(|(_, line)| !line.clone().sees("==="))?;
            if at_end(&mut line) {
                continue;
            }

            let whole = line.rest_span();
            let word = if line.eat("<<") {
                keyword(&mut line).0
            } else {
                ""
            };
            let read = match word {
                "case" => self.case(&mut line, &mut cases),
                "endenum" => Ok(()),
                _ => Err(Problem::error(
                    whole,
                    "expected `<<case Name>>` or `<<endenum>>`",
                )),
            };
            let outcome = read
                .and_then(|()| line.expect(">>"))
                .and_then(|()| expect_end(&mut line));
            self.report(outcome);
            if word == "endenum" {
                return Some(cases);
            }
        }
    }

    /// A case whose value is wrong is still added, so that its uses are not reported too.
    fn case(&mut self, line: &mut Cursor<'a>, cases: &mut Vec<Case<'a>>) -> Result<(), Problem> {
        let (name, span) = line.expect_word("the case's name")?;
        let case = cases.push_mut(Case {
            name,
            span,
            raw: None,
        });
        if line.eat("=") {
            case.raw = Some(self.raw_value(line)?);
        }
        Ok(())
    }

    fn raw_value(&mut self, line: &mut Cursor<'a>) -> Result<ScriptValue, Problem> {
        let start = line.skip_blanks();
        let address = self.builder.next_address();
        let earlier_uses = self.builder.case_uses.len();
        let value = self.declared_value(line);
        let is_case = self.builder.case_uses.len() > earlier_uses;
        self.builder.truncate_code(address);
        self.builder.case_uses.truncate(earlier_uses);

        if let DeclaredValue::Constant(constant) = value?
            && !is_case
        {
            let value = &self.builder.program.constants[constant];
            if value.value_type() != ValueType::Bool {
                return Ok(value.clone());
            }
        }
        let message = "a raw value has to be a plain number or string";
        Err(Problem::error(line.since(start), message))
    }

    fn enum_of(&mut self, name: &str, cases: &[Case]) -> Enum {
        let raw_type = cases
            .iter()
            .find_map(|case| Some(case.raw.as_ref()?.value_type()));
        let mut values = HashMap::default();
        let mut taken = HashSet::<String>::default();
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
