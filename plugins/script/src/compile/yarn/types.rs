//! Type checking and inference, by running the bytecode on types in place of values.
//!
//! Start at [`check`]. [`unify`] holds the types that are not known yet, and [`cases`] resolves the
//! cases of enums.

mod cases;
mod unify;

use std::{
    mem,
    ops::{Range, RangeInclusive},
};

use bevy::platform::collections::HashMap;

use self::{
    cases::CaseOwners,
    unify::{Type, TypeTable, TypeVar},
};
use super::{
    YarnState,
    declarations::{Declaration, DeclaredValue},
    enums::Enums,
};
use crate::{
    compile::{
        builder::{Builder, Location},
        signature::{Signature, Signatures, argument_count_error},
    },
    program::{Address, BinaryOp, ConstantId, FunctionId, IdVec, Op, VariableId},
    source::Problem,
    value::ValueType,
};

const NUMBER: TypeVar = TypeVar::of(ValueType::Number);
const TEXT: TypeVar = TypeVar::of(ValueType::Text);
const BOOL: TypeVar = TypeVar::of(ValueType::Bool);

pub(super) fn check(builder: &mut Builder, yarn: &YarnState, signatures: &Signatures) {
    let mut types = TypeTable::new(yarn.enums.all.len());
    let cases = mem::take(&mut builder.case_uses);
    let mut checker = TypeChecker {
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
        enums: &yarn.enums,
        types,
        formulas: HashMap::default(),
        stack: Vec::new(),
        arguments: Vec::new(),
        sums: Vec::new(),
    };
    // What is stated comes before what is inferred, so that a conflict is reported at the use.
    let mut unresolved = Vec::new();
    for case in &cases {
        match &case.enum_name {
            Some(name) => checker.resolve_named_case(case, name),
            None => unresolved.push(case),
        }
    }
    for declaration in &yarn.declarations.variables {
        checker.declare(declaration);
    }
    for address in yarn.code.iter().flat_map(Address::each) {
        checker.run(address);
    }
    // A `.Case` takes its enum from its context, which may be a parameter, or else from its name.
    let owners = CaseOwners::new(&yarn.enums);
    unresolved.retain(|case| !checker.infer_case(case, &owners));
    checker.check_arguments();
    unresolved.retain(|case| !checker.infer_case(case, &owners));
    for case in unresolved {
        checker.report_unresolved_case(case, &owners);
    }
    checker.check_sums();
    checker.store_results(&yarn.code);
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
                .map(|parameter| parameter.map(TypeVar::of))
                .collect(),
            counts: parameters.counts(),
            result: result.map_or_else(|| types.unknown(), TypeVar::of),
        }
    }
}

/// A value's type, and where the value is written.
#[derive(Clone, Copy)]
struct Operand {
    type_var: TypeVar,
    location: Location,
}

struct TypeChecker<'a> {
    builder: &'a mut Builder,
    enums: &'a Enums,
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

impl TypeChecker<'_> {
    fn declare(&mut self, declaration: &Declaration) {
        let variable = self.variables[declaration.variable];
        let location = declaration.location;
        if let Some((name, span)) = &declaration.type_name {
            let plain = [ValueType::Number, ValueType::Text, ValueType::Bool];
            let plain = plain
                .into_iter()
                .find(|known| known.to_string().eq_ignore_ascii_case(name));
            let named = self.enums.by_name.get(name).map(|&id| TypeVar::of_enum(id));
            match named.or(plain.map(TypeVar::of)) {
                Some(type_var) => self.expect(Operand { type_var, location }, variable),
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
                let type_var = self.constant(*constant);
                self.expect(Operand { type_var, location }, variable);
            }
            DeclaredValue::Formula(code) => {
                self.formulas.insert(code.end.previous(), variable);
            }
        }
    }

    fn run(&mut self, address: Address) {
        let location = self.builder.locations[address];
        let type_var = match self.builder.program.code[address] {
            Op::Constant(constant) => self.constant(constant),
            Op::Load(variable) => self.variables[variable],
            Op::MissingSection(_) => self.types.unknown(),
            Op::Negate => self.take(NUMBER),
            Op::Not => self.take(BOOL),
            Op::Binary(operator, _) => self.binary(operator, location),
            Op::BuiltinFunction(builtin, _) => {
                for parameter in builtin.parameters().iter().rev() {
                    let argument = self.pop();
                    if let Some(parameter) = *parameter {
                        self.arguments.push((argument, TypeVar::of(parameter)));
                    }
                }
                TypeVar::of(builtin.result())
            }
            Op::HostFunction {
                function,
                arguments,
            } => self.call(function, arguments.into(), location),
            op => return self.consume(op, address),
        };
        self.stack.push(Operand { type_var, location });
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
        // These take two values of any one type.
        if let BinaryOp::Add | BinaryOp::Equal | BinaryOp::NotEqual = operator {
            let right = self.pop();
            let left = self.pop();
            self.expect(right, left.type_var);
            if operator != BinaryOp::Add {
                return BOOL;
            }
            self.sums.push(Operand { location, ..left });
            return left.type_var;
        }

        let operands = if operator.is_logical() { BOOL } else { NUMBER };
        self.take(operands);
        self.take(operands);
        if operator.is_comparison() {
            BOOL
        } else {
            operands
        }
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

    /// Checks each argument against its parameter. A case of an enum can be passed as its raw
    /// value.
    fn check_arguments(&mut self) {
        for (mut argument, parameter) in mem::take(&mut self.arguments) {
            if let Some(Type::Enum(id)) = self.types.type_of(argument.type_var) {
                match (self.enums.all[id].raw_type, self.types.type_of(parameter)) {
                    (ValueType::Text, None | Some(Type::Plain(_))) => argument.type_var = TEXT,
                    (ValueType::Number, Some(Type::Plain(ValueType::Number))) => {
                        argument.type_var = NUMBER;
                    }
                    _ => {}
                }
            }
            self.expect(argument, parameter);
        }
    }

    fn check_sums(&mut self) {
        for Operand { type_var, location } in mem::take(&mut self.sums) {
            if let Some(found @ (Type::Plain(ValueType::Bool) | Type::Enum(_))) =
                self.types.type_of(type_var)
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
                result.and_then(|type_var| self.raw_type(type_var));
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
            type_var: self.types.unknown(),
            location: self.builder.locations[Address::default()],
        })
    }

    fn take(&mut self, expected: TypeVar) -> TypeVar {
        let operand = self.pop();
        self.expect(operand, expected);
        expected
    }

    fn expect(&mut self, operand: Operand, expected: TypeVar) {
        if let Err((found, expected)) = self.types.unify(operand.type_var, expected) {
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

    fn raw_type(&mut self, type_var: TypeVar) -> Option<ValueType> {
        Some(match self.types.type_of(type_var)? {
            Type::Plain(plain) => plain,
            Type::Enum(id) => self.enums.all[id].raw_type,
        })
    }

    fn name(&self, of: Type) -> String {
        match of {
            Type::Plain(plain) => format!("a {plain}"),
            Type::Enum(id) => format!("a case of `{}`", self.enums.all[id].name),
        }
    }

    fn error(&mut self, location: Location, message: String) {
        self.builder
            .report_in(location.file, Problem::error(location.span, message));
    }
}
