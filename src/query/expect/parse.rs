//! Reading a file of expectations: a statement on each line, which is a word and a list.

use logos::Logos;

use crate::syntax::{Problem, Span, either, limits, suggest};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[[\s\u{FEFF}]--[\r\n]]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"[\r\n]")]
    Break,
    #[regex(r#"[^\s\u{FEFF},=*:/"“”]+"#)]
    Word,
    #[regex(r#"["“][^"“”\r\n]*["”]"#)]
    Quoted,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("*")]
    Times,
    #[token(":")]
    Colon,
    Bad,
}

/// A name as it was written.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: String,
    pub span: Span,
}

/// One entry of a line's list.
#[derive(Clone, Debug)]
pub(super) enum Statement {
    Test(Name),
    Preset(Name),
    Set(Name, Name),
    Have(Name, u32),
    Without(Name),
    At(Name),
    Done(Name),
    Skip(Name),
    Place(Name, Name),
    Random(Name, Name),
    /// A shuffle, and two of its ends.
    Join(Name, Name, Name),
    /// Whether this target is within reach.
    Reachable(Name, bool),
    /// Whether a valid placement exists.
    Possible(Span, bool),
}

type Parsed<T> = Result<T, Problem>;
type Reader = fn(&mut Line) -> Parsed<Statement>;

/// Each word, whether it takes a list, and how to read an entry.
const WORDS: [(&str, bool, Reader); 15] = [
    ("test", false, |line| Ok(Statement::Test(line.title()?))),
    ("preset", true, |line| Ok(Statement::Preset(line.name()?))),
    ("set", true, |line| Ok(Statement::Set(line.name()?, line.value()?))),
    ("have", true, |line| Ok(Statement::Have(line.name()?, line.copies()?))),
    ("without", true, |line| Ok(Statement::Without(line.name()?))),
    ("at", false, |line| Ok(Statement::At(line.name()?))),
    ("done", true, |line| Ok(Statement::Done(line.name()?))),
    ("skip", true, |line| Ok(Statement::Skip(line.name()?))),
    ("place", true, |line| Ok(Statement::Place(line.name()?, line.value()?))),
    ("random", true, |line| Ok(Statement::Random(line.name()?, line.value()?))),
    ("join", false, |line| {
        Ok(Statement::Join(line.name()?, line.after(Token::Colon, "`:`")?, line.value()?))
    }),
    ("reachable", true, |line| Ok(Statement::Reachable(line.name()?, true))),
    ("unreachable", true, |line| Ok(Statement::Reachable(line.name()?, false))),
    ("possible", false, |line| Ok(Statement::Possible(line.last, true))),
    ("impossible", false, |line| Ok(Statement::Possible(line.last, false))),
];

/// What is left of a line.
struct Line<'a> {
    text: &'a str,
    tokens: &'a [(Token, Span)],
    /// The token that was read last.
    last: Span,
}

impl Line<'_> {
    fn take(&mut self, token: Token) -> Option<Span> {
        let (&(_, span), rest) = self.tokens.split_first().filter(|(first, _)| first.0 == token)?;
        (self.tokens, self.last) = (rest, span);
        Some(span)
    }

    fn expected(&self, what: &str) -> Problem {
        let Some(&(token, span)) = self.tokens.first() else {
            return Problem::new(self.last, format!("expected {what} after this"));
        };
        if token == Token::Bad && self.text[span.bytes()].starts_with(['"', '“']) {
            return Problem::new(span, "this quote is not closed");
        }
        Problem::new(span, format!("expected {what}"))
    }

    /// Some words, or anything in quotes.
    fn name(&mut self) -> Parsed<Name> {
        if let Some(span) = self.take(Token::Quoted) {
            return Ok(Name { text: self.text[span.bytes()].trim_matches(['"', '“', '”']).into(), span });
        }
        let first = self.take(Token::Word).ok_or_else(|| self.expected("a name"))?;
        while self.take(Token::Word).is_some() {}
        Ok(self.since(first))
    }

    fn since(&self, first: Span) -> Name {
        let span = first.to(self.last);
        Name { text: self.text[span.bytes()].into(), span }
    }

    /// The rest of the line, whatever is in it.
    fn title(&mut self) -> Parsed<Name> {
        let &[(_, first), .., (_, last)] = self.tokens else { return self.name() };
        (self.tokens, self.last) = (&[], last);
        Ok(self.since(first))
    }

    fn after(&mut self, sign: Token, shown: &str) -> Parsed<Name> {
        self.take(sign).ok_or_else(|| self.expected(shown))?;
        self.name()
    }

    fn value(&mut self) -> Parsed<Name> {
        self.after(Token::Equals, "`=`")
    }

    fn copies(&mut self) -> Parsed<u32> {
        if self.take(Token::Times).is_none() {
            return Ok(1);
        }
        let span = self.take(Token::Word).ok_or_else(|| self.expected("a count"))?;
        let count = self.text[span.bytes()].parse();
        count.map_err(|_| Problem::new(span, "a count is a whole number from 0 to 4294967295"))
    }

    fn read(&mut self, statements: &mut Vec<Statement>) -> Parsed<()> {
        let span = self.take(Token::Word).ok_or_else(|| self.expected("a statement"))?;
        let (word, words) = (&self.text[span.bytes()], WORDS.map(|known| known.0));
        let Some(&(_, is_list, read)) = WORDS.iter().find(|known| known.0.eq_ignore_ascii_case(word)) else {
            let all = either(words.map(|word| format!("`{word}`")));
            let problem = Problem::new(span, format!("there is no statement `{word}`"));
            return Err(problem
                .hint(format!("a line starts with {all}"))
                .suggest(suggest(word, words.into_iter())));
        };
        statements.push(read(self)?);
        while is_list && self.take(Token::Comma).is_some() {
            if self.tokens.is_empty() {
                let hint = "remove it; to go on with the list, start the next line with the same word";
                return Err(Problem::new(self.last, "the line ends with a comma").hint(hint));
            }
            statements.push(read(self)?);
        }
        match self.tokens {
            [] => Ok(()),
            _ => {
                Err(self.expected(if is_list { "`,` or the end of the line" } else { "the end of the line" }))
            }
        }
    }
}

/// The statements of `text`, and what is wrong with it.
pub(super) fn parse(file: u32, text: &str) -> (Vec<Statement>, Vec<Problem>) {
    if text.len() > limits::EXPECTATIONS_SIZE {
        let message = format!("the expectations are larger than {} MiB", limits::EXPECTATIONS_SIZE >> 20);
        return (Vec::new(), vec![Problem::new(None, message)]);
    }
    let tokens = Token::lexer(text).spanned().map(|(token, bytes)| {
        (token.unwrap_or(Token::Bad), Span { file, start: bytes.start as u32, end: bytes.end as u32 })
    });
    let (tokens, mut statements): (Vec<_>, _) = (tokens.collect(), Vec::new());
    let lines = tokens.split(|token| token.0 == Token::Break).filter(|tokens| !tokens.is_empty());
    let mut problems: Vec<_> = lines
        .filter_map(|tokens| Line { text, tokens, last: tokens[0].1 }.read(&mut statements).err())
        .take(limits::ERRORS)
        .collect();
    if problems.is_empty() {
        problems.extend(idle_tests(file, &statements));
    }
    (statements, problems)
}

/// A test that ends without an expectation would pass whatever the logic said.
fn idle_tests(file: u32, statements: &[Statement]) -> Vec<Problem> {
    let expects =
        |statement: &Statement| matches!(statement, Statement::Reachable(..) | Statement::Possible(..));
    let hint = "end it with `reachable`, `unreachable`, `possible` or `impossible`";
    if !statements.iter().any(expects) {
        return vec![Problem::new(Span { file, ..Span::default() }, "this file expects nothing").hint(hint)];
    }
    let tests = statements.chunk_by(|_, next| !matches!(next, Statement::Test(_)));
    let idle = tests.filter(|test| !test.last().is_some_and(expects)).filter_map(|test| match &test[0] {
        Statement::Test(title) => {
            Some(Problem::new(title.span, "this test does not end with an expectation"))
        }
        _ => None,
    });
    idle.take(limits::ERRORS).map(|problem| problem.hint(hint)).collect()
}
