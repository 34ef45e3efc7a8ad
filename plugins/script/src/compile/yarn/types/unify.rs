//! Types that may not be known yet, as a union-find.

use crate::value::ValueType;

const PLAIN: [ValueType; 3] = [ValueType::Number, ValueType::Text, ValueType::Bool];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Plain(ValueType),
    Enum(usize),
}

/// Stands for a type. The first ones are the plain types and the enums themselves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TypeVar(usize);

impl TypeVar {
    pub const fn of(plain: ValueType) -> Self {
        Self(plain as usize)
    }

    pub fn of_enum(index: usize) -> Self {
        Self(PLAIN.len() + index)
    }
}

pub(super) struct TypeTable {
    /// Each term points to an earlier one of the same type, or to itself.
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
        let term = TypeVar(self.parents.len());
        self.parents.push(term);
        term
    }

    pub fn type_of(&mut self, term: TypeVar) -> Option<Type> {
        let TypeVar(root) = self.root(term);
        let plain = PLAIN.get(root).copied().map(Type::Plain);
        plain.or_else(|| (root < self.known).then(|| Type::Enum(root - PLAIN.len())))
    }

    /// Makes the two one type, unless they are known to differ.
    pub fn unify(&mut self, a: TypeVar, b: TypeVar) -> Result<(), (Type, Type)> {
        let (a, b) = (self.root(a), self.root(b));
        match self.type_of(a).zip(self.type_of(b)) {
            Some(types) if a != b => return Err(types),
            _ => self.parents[a.max(b).0] = a.min(b),
        }
        Ok(())
    }

    fn root(&mut self, mut term: TypeVar) -> TypeVar {
        while self.parents[term.0] != term {
            self.parents[term.0] = self.parents[self.parents[term.0].0];
            term = self.parents[term.0];
        }
        term
    }
}
