//! Type checking and inference, by running the bytecode on types in place of values.

mod unify;

use std::{
    mem,
    ops::{Range, RangeInclusive},
};

use bevy::platform::collections::HashMap;

use self::unify::{Type, TypeTable, TypeVar};
use super::{
    YarnState,
    declarations::{Declaration, Declarations, DeclaredValue},
};
use crate::{
    compile::{
        builder::{Builder, EnumCaseUse, Location},
        signature::{Signature, Signatures, argument_count_error},
    },
    program::{Address, BinaryOp, ConstantId, FunctionId, IdVec, Op, VariableId},
    source::Problem,
    value::ValueType,
};

const NUMBER: TypeVar = TypeVar::of(ValueType::Number);
const TEXT: TypeVar = TypeVar::of(ValueType::Text);
const BOOL: TypeVar = TypeVar::of(ValueType::Bool);

pub(super) fn check(builder: &mut Builder, project: &YarnState, signatures: &Signatures) {
    let mut types = TypeTable::new(project.declarations.enums.len());
    let cases = mem::take(&mut builder.case_uses);
    let mut checker = Checker {
        variables: builder.program.variables.map(|_| types.unknown()),
        functions: builder.program.functions.map(|function| {
            let signature = signatures.get(&function.name)?;
            Some(FunctionType::of(signature, &mut types))
        }),
        cases: cases
            .iter()
            .map(|case| (case.constant, types.unknown()))
            .collect(),
        builder,
        declarations: &project.declarations,
        types,
        formulas: HashMap::default(),
        stack: Vec::new(),
        arguments: Vec::new(),
        sums: Vec::new(),
    };
    // What is stated comes before what is inferred, so that a conflict is reported at the use.
    let unresolved: Vec<_> = (cases.iter())
        .filter(|case| !checker.resolve_named_case(case))
        .collect();
    for declaration in &project.declarations.variables {
        checker.declare(declaration);
    }
    for address in project.code.iter().flat_map(Address::each) {
        checker.run(address);
    }
    checker.resolve_cases_and_arguments(unresolved);
    checker.check_sums();
    checker.store_results(&project.code);
}

#[derive(Clone)]
struct FunctionType {
    /// `None` takes any type, and another at each call.
    parameters: Vec<Option<TypeVar>>,
    counts: RangeInclusive<usize>,
    result: TypeVar,
}

impl FunctionType {
    fn of(Signature { parameters, result }: &Signature, types: &mut TypeTable) -> Self {
        Self {
            parameters: parameters
                .types
                .iter()
                .map(|it| it.map(TypeVar::of))
                .collect(),
            counts: parameters.counts(),
            result: result.map_or_else(|| types.unknown(), TypeVar::of),
        }
    }
}

/// A value's type, and where the value is written.
#[derive(Clone, Copy)]
struct Operand {
    term: TypeVar,
    location: Location,
}

struct Checker<'a> {
    builder: &'a mut Builder,
    declarations: &'a Declarations,
    types: TypeTable,
    variables: IdVec<VariableId, TypeVar>,
    functions: IdVec<FunctionId, Option<FunctionType>>,
    cases: HashMap<ConstantId, TypeVar>,
    /// The smart variables, by the address that ends their formula.
    formulas: HashMap<Address, TypeVar>,
    stack: Vec<Operand>,
    /// Each with its parameter. They wait until it is known which of them are enums.
    arguments: Vec<(Operand, TypeVar)>,
    sums: Vec<Operand>,
}

impl Checker<'_> {
    fn declare(&mut self, declaration: &Declaration) {
        let (variable, location) = (self.variables[declaration.variable], declaration.location);
        if let Some((name, span)) = &declaration.type_name {
            let plain = [ValueType::Number, ValueType::Text, ValueType::Bool];
            let plain = plain
                .into_iter()
                .find(|known| known.to_string().eq_ignore_ascii_case(name));
            let named = self
                .declarations
                .enum_ids
                .get(name)
                .map(|&index| TypeVar::of_enum(index));
            match named.or(plain.map(TypeVar::of)) {
                Some(term) => self.expect(Operand { term, location }, variable),
                None => self.error(
                    Location {
                        span: *span,
                        ..location
                    },
                    format!("there is no type `{name}`"),
                ),
            }
        }
        match &declaration.value {
            DeclaredValue::Constant(constant) => {
                let term = self.constant(*constant);
                self.expect(Operand { term, location }, variable);
            }
            DeclaredValue::Formula(code) => {
                self.formulas.insert(code.end.previous(), variable);
            }
        }
    }

    fn run(&mut self, address: Address) {
        let location = self.builder.locations[address];
        let term = match self.builder.program.code[address] {
            Op::Constant(constant) => self.constant(constant),
            Op::Load(variable) => self.variables[variable],
            Op::MissingSection(_) => self.types.unknown(),
            Op::Negate => self.take(NUMBER),
            Op::Not => self.take(BOOL),
            Op::Binary(operator, _) => self.binary(operator, location),
            Op::BuiltinFunction(builtin, _) => {
                for parameter in builtin.parameters().iter().rev() {
                    let argument = self.pop();
                    self.arguments
                        .extend(parameter.map(|parameter| (argument, TypeVar::of(parameter))));
                }
                TypeVar::of(builtin.result())
            }
            Op::HostFunction {
                function,
                arguments,
            } => self.call(function, arguments.into(), location),
            op => return self.consume(op, address),
        };
        self.stack.push(Operand { term, location });
    }

    /// Runs an instruction that leaves no value.
    fn consume(&mut self, op: Op, address: Address) {
        let expected = match op {
            Op::Store(variable) => Some(self.variables[variable]),
            Op::JumpIfFalse(_) | Op::AddCandidate(_) | Op::AddOption(_) => Some(BOOL),
            Op::JumpNamed | Op::CallNamed => Some(TEXT),
            Op::Pop => Some(self.types.unknown()),
            Op::EndFormula => Some(self.formulas.get(&address).copied().unwrap_or(BOOL)),
            _ => None,
        };
        if let Some(expected) = expected {
            self.take(expected);
        }
        if let Op::ShowLine(text) | Op::AddOption(text) | Op::TextCommand(text) = op {
            let values = self.builder.program.text(text).values.into();
            self.stack.truncate(self.stack.len().saturating_sub(values));
        }
    }

    fn binary(&mut self, operator: BinaryOp, location: Location) -> TypeVar {
        use BinaryOp::*;
        let (operands, result) = match operator {
            Add | Equal | NotEqual => {
                let (right, left) = (self.pop(), self.pop());
                self.expect(right, left.term);
                if operator != Add {
                    return BOOL;
                }
                self.sums.push(Operand { location, ..left });
                return left.term;
            }
            Subtract | Multiply | Divide | Remainder | WholeRemainder => (NUMBER, NUMBER),
            Less | LessOrEqual | Greater | GreaterOrEqual => (NUMBER, BOOL),
            And | Or | Xor => (BOOL, BOOL),
        };
        self.take(operands);
        self.take(operands);
        result
    }

    fn call(&mut self, function: FunctionId, count: usize, location: Location) -> TypeVar {
        let types = &mut self.types;
        let known = self.functions[function].get_or_insert_with(|| FunctionType {
            parameters: (0..count).map(|_| Some(types.unknown())).collect(),
            counts: count..=count,
            result: types.unknown(),
        });
        let FunctionType {
            parameters,
            counts,
            result,
        } = known.clone();
        let given = self.stack.split_off(self.stack.len().saturating_sub(count));
        if counts.contains(&count) {
            let pairs = given.into_iter().zip(parameters);
            let typed = pairs.filter_map(|(argument, parameter)| Some((argument, parameter?)));
            self.arguments.extend(typed);
        } else {
            let name = &self.builder.program.functions[function].name;
            self.error(location, argument_count_error(name, counts, count));
        }
        result
    }

    /// Says whether the case names its enum, and so needs nothing inferred.
    fn resolve_named_case(&mut self, case: &EnumCaseUse) -> bool {
        let Some(name) = &case.enum_name else {
            return false;
        };
        let known = &self.declarations.enum_ids;
        if let Some(&index) = known.get(name) {
            self.resolve_case(case, index);
        } else {
            let suggestion = self
                .builder
                .suggester
                .closest_name(name, known.keys().map(String::as_str));
            let problem = Problem::error(case.location.span, format!("there is no enum `{name}`"));
            self.builder
                .report_in(case.location.file, problem.suggest(suggestion));
        }
        true
    }

    fn resolve_case(&mut self, use_: &EnumCaseUse, index: usize) {
        let (
            EnumCaseUse {
                constant,
                case,
                location,
                ..
            },
            defined,
        ) = (use_, &self.declarations.enums[index]);
        self.expect(
            Operand {
                term: TypeVar::of_enum(index),
                location: *location,
            },
            self.cases[constant],
        );
        if let Some(value) = defined.cases.get(case) {
            self.builder.program.constants[*constant] = value.clone();
        } else {
            let suggestion = self
                .builder
                .suggester
                .closest_name(case, defined.cases.keys().map(String::as_str));
            let problem = Problem::error(
                location.span,
                format!("`{}` has no case `{case}`", defined.name),
            );
            self.builder
                .report_in(location.file, problem.suggest(suggestion));
        }
    }

    /// `.Case` takes its enum from its context, which may be a parameter, or else from its name.
    fn resolve_cases_and_arguments(&mut self, mut cases: Vec<&EnumCaseUse>) {
        let mut owners = HashMap::<&str, Vec<usize>>::default();
        for (index, defined) in self.declarations.enums.iter().enumerate() {
            for case in defined.cases.keys() {
                owners.entry(case).or_default().push(index);
            }
        }
        let owners = |case: &EnumCaseUse| owners.get(&*case.case).map_or(&[][..], Vec::as_slice);
        let settle = |checker: &mut Self, case: &EnumCaseUse| {
            match (
                checker.types.type_of(checker.cases[&case.constant]),
                owners(case),
            ) {
                (Some(Type::Enum(index)), _) | (_, &[index]) => checker.resolve_case(case, index),
                _ => return false,
            }
            true
        };
        cases.retain(|case| !settle(self, case));
        for (mut argument, parameter) in mem::take(&mut self.arguments) {
            // A case can be passed as its raw value.
            if let Some(Type::Enum(index)) = self.types.type_of(argument.term) {
                match (
                    self.declarations.enums[index].raw_type,
                    self.types.type_of(parameter),
                ) {
                    (ValueType::Text, None | Some(Type::Plain(_))) => argument.term = TEXT,
                    (ValueType::Number, Some(Type::Plain(ValueType::Number))) => {
                        argument.term = NUMBER;
                    }
                    _ => {}
                }
            }
            self.expect(argument, parameter);
        }
        cases.retain(|case| !settle(self, case));
        for case in cases {
            let name = &case.case;
            self.error(
                case.location,
                match owners(case) {
                    [] => format!("no enum has the case `{name}`"),
                    _ => format!("`.{name}` is ambiguous, as several enums have that case"),
                },
            );
        }
    }

    fn check_sums(&mut self) {
        for Operand { term, location } in mem::take(&mut self.sums) {
            if let Some(found @ (Type::Plain(ValueType::Bool) | Type::Enum(_))) =
                self.types.type_of(term)
            {
                self.error(
                    location,
                    format!("`+` needs numbers or strings, found {}", self.name(found)),
                );
            }
        }
    }

    /// Gives undeclared variables their starting values, and functions their result types.
    fn store_results(&mut self, code: &[Range<Address>]) {
        for function in self.functions.ids() {
            let result = self.functions[function].as_ref().map(|known| known.result);
            self.builder.program.functions[function].result =
                result.and_then(|term| self.raw_type(term));
        }

        // Any other error may be the reason that a type is unknown.
        if self.builder.has_errors() {
            return;
        }
        let mut is_done = self.variables.map(|_| false);
        for address in code.iter().flat_map(Address::each) {
            if let Op::Load(variable) | Op::Store(variable) = self.builder.program.code[address]
                && !is_done[variable]
            {
                is_done[variable] = true;
                self.store_initial_value(variable, address);
            }
        }
    }

    fn store_initial_value(&mut self, variable: VariableId, first_use: Address) {
        if let Some(raw_type) = self.raw_type(self.variables[variable]) {
            self.builder.program.variables[variable].initial = raw_type.default_value();
            return;
        }

        let variables = &self.builder.program.variables;
        let name = &variables[variable].name;
        let all_names = variables.iter().map(|other| &*other.name);
        let Location { file, span } = self.builder.locations[first_use];
        let problem = Problem::error(span, format!("nothing tells the type of `{name}`"))
            .help(format!("declare it, as in `<<declare {name} = 0>>`"))
            .suggest(self.builder.suggester.closest_name(name, all_names));
        self.builder.report_in(file, problem);
    }

    fn constant(&self, constant: ConstantId) -> TypeVar {
        let plain = || TypeVar::of(self.builder.program.constants[constant].value_type());
        self.cases.get(&constant).copied().unwrap_or_else(plain)
    }

    /// After a syntax error there may be nothing to pop.
    fn pop(&mut self) -> Operand {
        self.stack.pop().unwrap_or_else(|| Operand {
            term: self.types.unknown(),
            location: self.builder.locations[Address::default()],
        })
    }

    fn take(&mut self, expected: TypeVar) -> TypeVar {
        let operand = self.pop();
        self.expect(operand, expected);
        expected
    }

    fn expect(&mut self, operand: Operand, expected: TypeVar) {
        if let Err((found, expected)) = self.types.unify(operand.term, expected) {
            self.error(
                operand.location,
                format!(
                    "expected {}, found {}",
                    self.name(expected),
                    self.name(found)
                ),
            );
        }
    }

    fn raw_type(&mut self, term: TypeVar) -> Option<ValueType> {
        Some(match self.types.type_of(term)? {
            Type::Plain(plain) => plain,
            Type::Enum(index) => self.declarations.enums[index].raw_type,
        })
    }

    fn name(&self, of: Type) -> String {
        match of {
            Type::Plain(plain) => format!("a {plain}"),
            Type::Enum(index) => format!("a case of `{}`", self.declarations.enums[index].name),
        }
    }

    fn error(&mut self, location: Location, message: String) {
        self.builder
            .report_in(location.file, Problem::error(location.span, message));
    }
}
