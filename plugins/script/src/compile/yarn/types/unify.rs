//! Types that may not be known yet, as a union-find.

use crate::{compile::yarn::enums::EnumId, program::Id, value::ValueType};

const PLAIN: [ValueType; 3] = [ValueType::Number, ValueType::Text, ValueType::Bool];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Plain(ValueType),
    Enum(EnumId),
}

/// Stands for a type. The first ones are the plain types and the enums themselves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TypeVar(usize);

impl TypeVar {
    pub const fn of(plain: ValueType) -> Self {
        Self(plain as usize)
    }

    pub fn of_enum(id: EnumId) -> Self {
        Self(PLAIN.len() + id.index())
    }
}

pub(super) struct TypeTable {
    /// Each variable points to an earlier one of the same type, or to itself.
    parents: Vec<TypeVar>,
    known: usize,
}

impl TypeTable {
    pub fn new(enums: usize) -> Self {
        let known = PLAIN.len() + enums;
        Self {
            parents: (0..known).map(TypeVar).collect(),
            known,
        }
    }

    pub fn unknown(&mut self) -> TypeVar {
        let variable = TypeVar(self.parents.len());
        self.parents.push(variable);
        variable
    }

    pub fn type_of(&mut self, variable: TypeVar) -> Option<Type> {
        let TypeVar(root) = self.root(variable);
        let plain = PLAIN.get(root).copied().map(Type::Plain);
        plain.or_else(|| (root < self.known).then(|| Type::Enum(EnumId::new(root - PLAIN.len()))))
    }

    /// Makes the two one type, unless they are known to differ.
    pub fn unify(&mut self, a: TypeVar, b: TypeVar) -> Result<(), (Type, Type)> {
        let a = self.root(a);
        let b = self.root(b);
        match self.type_of(a).zip(self.type_of(b)) {
            Some(types) if a != b => return Err(types),
            _ => self.parents[a.max(b).0] = a.min(b),
        }
        Ok(())
    }

    fn root(&mut self, mut variable: TypeVar) -> TypeVar {
        while self.parents[variable.0] != variable {
            self.parents[variable.0] = self.parents[self.parents[variable.0].0];
            variable = self.parents[variable.0];
        }
        variable
    }
}
