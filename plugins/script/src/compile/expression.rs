//! Expressions, by precedence climbing. Code is emitted as they are read.
//!
//! Start at [`ExpressionParser::expression`]. What differs between the languages is mostly in
//! [`operators`].

mod operators;

pub(crate) use self::operators::compound_assignment;
use self::operators::{COMPARISON_PRECEDENCE, SYMBOLS, UNARY_PRECEDENCE, eat_operator};
use super::{
    Language,
    builder::{Builder, EnumCaseUse, PatchList},
    signature::argument_count_error,
};
use crate::{
    builtins::BuiltinFunction,
    program::{BinaryOp, Op},
    source::{Cursor, Problem, Span, is_word_char},
};

impl Builder {
    /// Compiles as much as is an expression, and leaves the cursor after it.
    pub fn expression(&mut self, language: Language, cursor: &mut Cursor) -> Result<(), Problem> {
        ExpressionParser::new(self, language, cursor).expression(0)
    }

    /// Compiles expressions with commas between them, and counts them.
    pub fn arguments(&mut self, language: Language, cursor: &mut Cursor) -> Result<u8, Problem> {
        ExpressionParser::new(self, language, cursor).arguments()
    }

    /// Compiles `variable = expression`, or `variable = variable OPERATOR expression`.
    pub fn assignment(
        &mut self,
        language: Language,
        (name, span): (&str, Span),
        operator: Option<BinaryOp>,
        cursor: &mut Cursor,
    ) -> Result<(), Problem> {
        let variable = self.variable(name);
        if operator.is_some() {
            self.emit(Op::Load(variable), span);
        }
        self.expression(language, cursor)?;
        let whole = cursor.since(span.start as usize);
        if let Some(operator) = operator {
            self.emit(language.binary(operator), whole);
        }
        self.emit(Op::Store(variable), whole);
        Ok(())
    }
}

/// Takes Yarn's `$name`.
pub(super) fn dollar_name<'a>(cursor: &mut Cursor<'a>) -> Result<(&'a str, Span), Problem> {
    let start = cursor.skip_blanks();
    let mut ahead = *cursor;
    if !ahead.eat("$") || ahead.take_while(is_word_char).is_empty() {
        return Err(cursor.expected("a variable, such as `$gold`"));
    }
    *cursor = ahead;
    Ok((cursor.slice(cursor.since(start)), cursor.since(start)))
}

struct ExpressionParser<'p, 'a> {
    builder: &'p mut Builder,
    language: Language,
    cursor: &'p mut Cursor<'a>,
    /// How many brackets are open, and how many `-` and `not` wait for their operand.
    brackets: usize,
    prefixes: usize,
}

impl<'p, 'a> ExpressionParser<'p, 'a> {
    fn new(builder: &'p mut Builder, language: Language, cursor: &'p mut Cursor<'a>) -> Self {
        Self {
            builder,
            language,
            cursor,
            brackets: 0,
            prefixes: 0,
        }
    }

    fn expression(&mut self, min_precedence: u8) -> Result<(), Problem> {
        let start = self.cursor.skip_blanks();
        self.operand()?;
        while let Some((operator, after)) = self.peek_operator() {
            let precedence = self.language.precedence(operator);
            if precedence < min_precedence {
                break;
            }
            *self.cursor = after;
            if self.language == Language::Adv && matches!(operator, BinaryOp::And | BinaryOp::Or) {
                self.short_circuit(operator, precedence)?;
            } else {
                self.expression(precedence + 1)?;
                self.emit(self.language.binary(operator), start);
            }
        }
        Ok(())
    }

    /// The right side of `and` or `or`, skipped if the left side settles the result.
    fn short_circuit(&mut self, operator: BinaryOp, precedence: u8) -> Result<(), Problem> {
        // The value of the left side that settles the result.
        let decisive = operator == BinaryOp::Or;
        let mut decided = PatchList::default();
        let mut done = PatchList::default();
        let span = Span::default();
        if decisive {
            self.builder.emit(Op::Not, span);
        }
        self.builder
            .emit_forward(Op::JumpIfFalse, &mut decided, span);
        self.expression(precedence + 1)?;
        // Negating twice makes a boolean of any value.
        self.builder.emit(Op::Not, span);
        self.builder.emit(Op::Not, span);
        self.builder.emit_forward(Op::Jump, &mut done, span);
        self.builder.patch(&mut decided);
        self.builder.emit_constant(decisive, span);
        self.builder.patch(&mut done);
        Ok(())
    }

    fn peek_operator(&self) -> Option<(BinaryOp, Cursor<'a>)> {
        let mut ahead = *self.cursor;
        if ahead.peek()? == '}' || ahead.sees(">>") || ahead.sees("//") {
            return None;
        }
        let operator = match ahead.word() {
            Some((word, _)) => self.language.word_operator(word)?,
            None => eat_operator(&mut ahead, &SYMBOLS)?,
        };
        Some((operator, ahead))
    }

    fn operand(&mut self) -> Result<(), Problem> {
        let start = self.cursor.skip_blanks();
        if self.cursor.eat("(") {
            return self.bracketed(|parser| parser.expression(0));
        }
        if self.cursor.eat("-") {
            return self.unary(Op::Negate, UNARY_PRECEDENCE, start);
        }
        if self.cursor.eat("!") {
            return self.unary(Op::Not, UNARY_PRECEDENCE, start);
        }
        match (self.language, self.cursor.peek()) {
            (_, Some('"')) => self.string(start),
            (Language::Yarn, Some('$')) => {
                let (name, _) = dollar_name(self.cursor)?;
                self.load(name, start);
                Ok(())
            }
            (Language::Yarn, Some('.')) => self.enum_case(None, start),
            _ => self.word(start),
        }
    }

    /// Compiles what follows a `(`, and takes the `)`.
    fn bracketed<T>(&mut self, inside: fn(&mut Self) -> Result<T, Problem>) -> Result<T, Problem> {
        Builder::check_nesting(self.brackets, self.cursor.since(self.cursor.at - 1))?;
        self.brackets += 1;
        let compiled = inside(self)?;
        self.brackets -= 1;
        self.cursor.expect(")")?;
        Ok(compiled)
    }

    fn unary(&mut self, op: Op, precedence: u8, start: usize) -> Result<(), Problem> {
        Builder::check_nesting(self.prefixes, self.cursor.since(start))?;
        self.prefixes += 1;
        self.expression(precedence)?;
        self.prefixes -= 1;
        self.emit(op, start);
        Ok(())
    }

    fn word(&mut self, start: usize) -> Result<(), Problem> {
        let (word, span) = self.cursor.expect_word("a value")?;
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.number(start);
        }
        match (self.language, word) {
            (Language::Yarn, "not") => return self.unary(Op::Not, UNARY_PRECEDENCE, start),
            (Language::Yarn, "true" | "false") => self.builder.emit_constant(word == "true", span),
            (Language::Adv, _) if word.eq_ignore_ascii_case("not") && self.sees_operand() => {
                return self.unary(Op::Not, COMPARISON_PRECEDENCE, start);
            }
            _ if self.cursor.eat("(") => return self.call(word, start),
            (Language::Adv, _) => self.load(word, start),
            (Language::Yarn, _) if self.cursor.sees(".") => {
                return self.enum_case(Some(word), start);
            }
            (Language::Yarn, _) => {
                let message = format!("expected a value, found `{word}`");
                let help = format!("a variable is written `${word}`, and a string `\"{word}\"`");
                return Err(Problem::error(span, message).help(help));
            }
        }
        Ok(())
    }

    /// Tells the operator `not` from a variable of that name, which the first version of `.adv`
    /// allowed.
    fn sees_operand(&self) -> bool {
        let mut ahead = *self.cursor;
        !(ahead.eat_keyword("then") || ahead.eat_keyword("goto") || ahead.sees("!="))
            && ahead
                .peek()
                .is_some_and(|c| is_word_char(c) || "(\"!".contains(c))
    }

    fn number(&mut self, start: usize) -> Result<(), Problem> {
        if let [b'.', b'0'..=b'9', ..] = self.cursor.rest().as_bytes() {
            self.cursor.at += 1;
            self.cursor.take_while(|c| c.is_ascii_digit());
        }
        let span = self.cursor.since(start);
        let digits = self.cursor.slice(span);
        let number = match self.language {
            Language::Adv => digits.parse().ok(),
            Language::Yarn => digits.parse::<f32>().ok().map(f64::from),
        };
        let number = number
            .filter(|number| number.is_finite())
            .ok_or_else(|| Problem::error(span, "this number is too large"))?;
        self.builder.emit_constant(number, span);
        Ok(())
    }

    fn string(&mut self, start: usize) -> Result<(), Problem> {
        let mut text = String::new();
        let has_escapes = self.language == Language::Yarn;
        self.cursor.at += 1;
        loop {
            text += self
                .cursor
                .take_while(|c| c != '"' && !(has_escapes && c == '\\'));
            match *self.cursor.rest().as_bytes() {
                [] => {
                    return Err(Problem::error(
                        self.cursor.since(start),
                        "this quote is never closed",
                    ));
                }
                [b'"', ..] => break,
                [_, escaped @ (b'"' | b'\\'), ..] => {
                    text.push(escaped.into());
                    self.cursor.at += 2;
                }
                [..] => {
                    text.push('\\');
                    self.cursor.at += 1;
                }
            }
        }
        self.cursor.at += 1;
        self.builder.emit_constant(text, self.cursor.since(start));
        Ok(())
    }

    fn enum_case(&mut self, enum_name: Option<&str>, start: usize) -> Result<(), Problem> {
        self.cursor.expect(".")?;
        let (case, _) = self.cursor.expect_word("the name of a case")?;
        let constant = self.builder.add_constant(0);
        self.builder.case_uses.push(EnumCaseUse {
            constant,
            enum_name: enum_name.map(str::to_owned),
            case: case.to_owned(),
            location: self.builder.location(self.cursor.since(start)),
        });
        self.emit(Op::Constant(constant), start);
        Ok(())
    }

    fn call(&mut self, name: &str, start: usize) -> Result<(), Problem> {
        let arguments = self.bracketed(|parser| {
            if parser.cursor.sees(")") {
                Ok(0)
            } else {
                parser.arguments()
            }
        })?;
        let op = match BuiltinFunction::named(name) {
            Some(builtin) if builtin.parameters().len() == usize::from(arguments) => {
                Op::BuiltinFunction(builtin, self.language.precision())
            }
            Some(builtin) => {
                let count = builtin.parameters().len();
                let message = argument_count_error(name, count..=count, arguments.into());
                return Err(Problem::error(self.cursor.since(start), message));
            }
            None => Op::HostFunction {
                function: self.builder.function(name),
                arguments,
            },
        };
        self.emit(op, start);
        Ok(())
    }

    fn arguments(&mut self) -> Result<u8, Problem> {
        for count in 1..=u8::MAX {
            self.expression(0)?;
            if !self.cursor.eat(",") {
                return Ok(count);
            }
        }
        Err(Problem::error(
            self.cursor.rest_span(),
            "there are more than 255 arguments",
        ))
    }

    fn load(&mut self, name: &str, start: usize) {
        let variable = self.builder.variable(name);
        self.emit(Op::Load(variable), start);
    }

    fn emit(&mut self, op: Op, start: usize) {
        self.builder.emit(op, self.cursor.since(start));
    }
}
