//! Runs the grammar over one file, and holds what its actions call.

use std::sync::Arc;

use lalrpop_util::ParseError;

use super::ast::{
    Body, Clauses, Expr, ExprKind, ExprRef, Head, HeadRef, Ident, Kind, Path, Statement, StatementKind,
    StatementRef, Tree,
};
use super::token::{Halt, Token, feed};
use super::unexpected::Explainer;
use super::{Digest, Problem, Problems, Span, grammar, limits};

/// How often the parser starts again after an error. Most restarts after the first are not reported.
const RECOVERIES: usize = 10 * limits::ERRORS;

/// What could be read of one file.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    /// Its outermost statements.
    pub statements: Vec<StatementRef>,
    /// Its `include`s at any depth, in order.
    pub includes: Vec<StatementRef>,
    pub tokens: usize,
    /// A hash of its tokens.
    pub digest: Digest,
}

/// Adds a file's statements to `tree`, leaving out those that have errors.
pub(crate) fn parse(file: u32, text: &str, tree: &mut Tree, problems: &mut Problems) -> Parsed {
    let (mut tokens, mut digest) = (0, Digest::default());
    let mut builder = Builder::new(file, text, "the end of the file", tree, problems);
    let statements = builder.run(None, &mut tokens, &mut digest);
    Parsed { statements, includes: builder.includes, tokens, digest }
}

/// Adds a text that is one expression to `tree`, unless it has errors.
pub(crate) fn parse_expression(
    file: u32,
    text: &str,
    tree: &mut Tree,
    problems: &mut Problems,
) -> Option<ExprRef> {
    if text.len() > limits::TOKENS {
        let message = format!("an expression can be at most {} bytes long", limits::TOKENS);
        problems.error(Span { file, start: 0, end: 0 }, message);
        return None;
    }
    let mut builder = Builder::new(file, text, "the end of the expression", tree, problems);
    builder.run(Some(Token::Expression), &mut 0, &mut Digest::default());
    builder.lone
}

pub(super) fn pushed<T>(mut all: Vec<T>, one: T) -> Vec<T> {
    all.push(one);
    all
}

pub(super) struct Builder<'a> {
    file: u32,
    text: &'a str,
    tree: &'a mut Tree,
    problems: &'a mut Problems,
    explainer: Explainer<'a>,
    recoveries: usize,
    includes: Vec<StatementRef>,
    /// The whole text, if it is one expression.
    pub lone: Option<ExprRef>,
}

impl<'a> Builder<'a> {
    /// `end` is what errors call the end of the text.
    fn new(file: u32, text: &'a str, end: &'a str, tree: &'a mut Tree, problems: &'a mut Problems) -> Self {
        let explainer = Explainer::new(file, text, end);
        Self { file, text, tree, problems, explainer, recoveries: 0, includes: Vec::new(), lone: None }
    }

    fn run(&mut self, first: Option<Token>, count: &mut usize, digest: &mut Digest) -> Vec<StatementRef> {
        let tokens = first.map(|token| Ok((0, token, 0))).into_iter().chain(feed(self.text, count, digest));
        grammar::FileParser::new().parse(self, tokens).unwrap_or_else(|error| {
            self.explain(error);
            Vec::new()
        })
    }

    pub fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.file, start, end }
    }

    /// A name or a tag, without its backticks or `#`.
    pub fn ident(&mut self, start: u32, end: u32) -> Ident {
        let span = self.span(start, end);
        let text = self.text[span.bytes()].trim_matches(['`', '#']);
        if text.len() > limits::NAME_LENGTH {
            self.problems.error(span, format!("a name can be at most {} bytes long", limits::NAME_LENGTH));
        }
        Ident { name: self.tree.intern(text), span }
    }

    pub fn text(&mut self, start: u32, end: u32) -> Arc<str> {
        let span = self.span(start, end);
        let quoted = &self.text[span.bytes()];
        let plain = &quoted[1..quoted.len() - 1];
        if !plain.contains('\\') {
            return plain.into();
        }
        let unescaped = serde_json::from_str::<String>(&quoted.replace('\t', "\\t"));
        unescaped.map(Arc::from).unwrap_or_else(|_| {
            let problem = Problem::new(span, "this text has a `\\` that starts no escape");
            self.problems
                .report(problem.hint(r#"write `\\` for a backslash, `\"` for a quote, and `/` in paths"#));
            plain.into()
        })
    }

    pub fn number(&mut self, start: u32, end: u32) -> ExprRef {
        let span = self.span(start, end);
        let text = &self.text[span.bytes()];
        let value = text.parse().unwrap_or_else(|_| {
            self.problems.report(if text.bytes().all(|byte| byte.is_ascii_digit()) {
                Problem::new(span, "this number does not fit in 64 bits")
            } else if text.contains("..") {
                Problem::new(span, "`..` makes no range").hint("write it as in `1 to 3`")
            } else if text.contains('.') {
                Problem::new(span, "numbers are whole").hint("count in a smaller unit, such as tenths")
            } else {
                Problem::new(span, "a name cannot start with a digit").hint("put it in backticks")
            });
            0
        });
        self.expr(start, end, ExprKind::Number(value))
    }

    pub fn path(&mut self, from_top: bool, first: Ident) -> Path {
        self.longer_path(Path { first: self.tree.parts.len() as u32, len: 0, from_top }, first)
    }

    /// `path` is the last one begun, as nothing can stand between its parts.
    pub fn longer_path(&mut self, path: Path, part: Ident) -> Path {
        self.tree.parts.push(part);
        Path { len: path.len + 1, ..path }
    }

    pub fn new_head(&mut self, name: Ident, display: Option<Arc<str>>) -> HeadRef {
        self.tree.heads.push(Head { name, display, aliases: Vec::new(), tags: Vec::new() });
        HeadRef(self.tree.heads.len() as u32 - 1)
    }

    pub fn head(&mut self, head: HeadRef) -> &mut Head {
        &mut self.tree.heads[head.0 as usize]
    }

    pub fn expr(&mut self, start: u32, end: u32, kind: ExprKind) -> ExprRef {
        self.tree.exprs.push(Expr { kind, span: self.span(start, end) });
        ExprRef(self.tree.exprs.len() as u32 - 1)
    }

    /// Adds a statement, which gets its span from [`Self::stretch`].
    pub fn statement(&mut self, kind: StatementKind) -> StatementRef {
        let reference = StatementRef(self.tree.statements.len() as u32);
        if matches!(kind, StatementKind::Include(_)) {
            self.includes.push(reference);
        }
        self.tree.statements.push(Statement { kind, span: self.span(0, 0) });
        reference
    }

    pub fn stretch(&mut self, statement: StatementRef, start: u32, end: u32) -> StatementRef {
        self.tree.statements[statement.0 as usize].span = self.span(start, end);
        statement
    }

    pub fn declare(&mut self, kind: Kind, head: HeadRef, clauses: Clauses, body: Body) -> StatementRef {
        self.statement(StatementKind::Declare(kind, head, clauses, body))
    }

    /// Declares something whose type is one expression, or two with `to` between them.
    pub fn variable(
        &mut self,
        kind: Kind,
        head: HeadRef,
        of: Option<(ExprRef, Option<ExprRef>)>,
        initial: Option<ExprRef>,
    ) -> StatementRef {
        let (bounds, body) = match of {
            Some((low, Some(high))) => (Some((low, high)), Body::None),
            Some((named, None)) => (None, Body::Type(named)),
            None => (None, Body::None),
        };
        self.declare(kind, head, Clauses { bounds, initial, ..Clauses::default() }, body)
    }

    pub fn recover(&mut self, error: ParseError<u32, Token, Halt>) -> Result<(), Halt> {
        self.explain(error);
        self.recoveries += 1;
        if self.recoveries > RECOVERIES || self.problems.is_full() {
            Err(Halt::TooManyErrors)
        } else {
            Ok(())
        }
    }

    fn explain(&mut self, error: ParseError<u32, Token, Halt>) {
        let problem = match error {
            ParseError::UnrecognizedToken { token, expected } => {
                self.explainer.explain(Some(token), &expected)
            }
            ParseError::ExtraToken { token } => self.explainer.explain(Some(token), &[]),
            ParseError::UnrecognizedEof { expected, .. } => self.explainer.explain(None, &expected),
            ParseError::User { error: Halt::Brackets(at) } => {
                let message = format!("brackets nest more than {} deep", limits::BRACKETS);
                Some(Problem::new(self.span(at, at + 1), message))
            }
            ParseError::User { error: Halt::TooManyErrors | Halt::TooManyTokens }
            | ParseError::InvalidToken { .. } => None,
        };
        if let Some(problem) = problem {
            self.problems.report(problem);
        }
    }
}
