//! Words for a token that the grammar did not expect.

use super::examples::example;
use super::token::{Spanned, Token, tokens};
use super::{Problem, Span, either, suggest};

/// Where `and` is expected, so are these. They go on with any operand, and say nothing about what is missing.
const OPERATORS: &[&str] =
    &["and", "or", "in", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "("];

/// Explains the errors of one file, in order. It reads the tokens again, once, to see what surrounds them.
pub(super) struct Explainer<'a> {
    file: u32,
    text: &'a str,
    /// What the end of the text is called.
    end: &'a str,
    /// Where reading goes on.
    offset: u32,
    previous: Option<Spanned>,
    /// The brackets that are open at `offset`.
    open: Vec<Spanned>,
    /// The keyword of the statement, effect or `needs` that `offset` is in, where that is clear.
    statement: Option<Token>,
    has_failed: bool,
}

impl<'a> Explainer<'a> {
    pub fn new(file: u32, text: &'a str, end: &'a str) -> Self {
        Self {
            file,
            text,
            end,
            offset: 0,
            previous: None,
            open: Vec::new(),
            statement: None,
            has_failed: false,
        }
    }

    /// `found` is `None` at the end of the file. There is no problem when it may only follow from the last.
    pub fn explain(&mut self, found: Option<Spanned>, expected: &[String]) -> Option<Problem> {
        let in_new_statement = self.read_to(found.map_or(self.text.len() as u32, |(start, ..)| start));
        let token = found.map(|(_, token, _)| token);
        let is_leftover = matches!(token, None | Some(Token::CloseBrace | Token::Else | Token::Then));
        if std::mem::replace(&mut self.has_failed, true) && (is_leftover || !in_new_statement) {
            return None;
        }
        let expected: Vec<&str> = expected.iter().map(|quoted| quoted.trim_matches('"')).collect();
        let bad = match found {
            Some((start, Token::Bad, _)) => Some(start as usize),
            // UTF-16 without its mark, as PowerShell appends it, falls apart into letters with a zero after each.
            _ => found.map(|(.., end)| end as usize).filter(|&end| self.text[end..].starts_with('\0')),
        };
        let problem = match (bad, self.keyword_in_capitals(found)) {
            (Some(start), _) => self.bad_character(start),
            (None, Some(problem)) => problem,
            _ if expected.contains(&"include") => self.not_a_statement(found, &expected),
            _ => self.unfinished(found, &expected),
        };
        // A keyword that was meant as a name starts no statement, though the parser will try it as one.
        if let Some((.., end)) = found.filter(|_| self.end_of_line_before(found).is_none()) {
            self.read_to(end);
        }
        Some(problem)
    }

    /// Whether a statement starts on the way.
    fn read_to(&mut self, end: u32) -> bool {
        let (base, end, mut has_statement) = (self.offset, end.max(self.offset), false);
        for (start, token, stop) in tokens(&self.text[base as usize..end as usize]) {
            let spanned = (base + start, token, base + stop);
            if token.opens() {
                self.open.push(spanned);
            } else if token.closes() {
                self.open.pop();
            } else if token.starts_statement() {
                has_statement = true;
            }
            match token {
                _ if token.starts_statement() => self.statement = Some(token),
                Token::CloseBrace | Token::If | Token::Start | Token::On | Token::Allow => {
                    self.statement = None
                }
                Token::Set | Token::Refill | Token::Gives | Token::Needs => self.statement = Some(token),
                _ => {}
            }
            self.previous = Some(spanned);
        }
        self.offset = end;
        has_statement
    }

    fn span(&self, (start, _, end): Spanned) -> Span {
        Span { file: self.file, start, end }
    }

    fn spelling(&self, token: Spanned) -> &'a str {
        let text = &self.text[self.span(token).bytes()];
        &text[..text.floor_char_boundary(60)]
    }

    fn describe(&self, found: Option<Spanned>) -> String {
        found.map_or(self.end.to_owned(), |found| format!("`{}`", self.spelling(found)))
    }

    fn bad_character(&self, at: usize) -> Problem {
        let first = self.text[at..].chars().next().unwrap_or_default();
        let span = Span { file: self.file, start: at as u32, end: (at + first.len_utf8()) as u32 };
        let is_in_word = self.text[..at].ends_with(char::is_alphabetic);
        let (message, hint) = match first {
            '\'' | '’' if is_in_word => {
                ("a name has only letters, digits and `_`", "add a display name in double quotes after it")
            }
            '/' => ("this comment is never closed", "end it with `*/`"),
            '"' if self.text[at..].lines().next().is_some_and(|line| line.contains('”')) => {
                ("this text ends with a curly quote", "end it with a straight one: `\"`")
            }
            '"' => ("this text is not closed on its line", "end it with `\"`"),
            '“' | '”' | '„' | '‘' | '’' => {
                ("this is a curly quote", "text goes in straight quotes: \"like this\"")
            }
            '\'' => ("text does not go in single quotes", "use double quotes: \"like this\""),
            '–' | '—' | '−' => ("this is a typographic dash", "write a plain `-`"),
            '→' | '↔' => ("this is a typographic arrow", "write `->` or `<->`"),
            '≤' | '≥' | '≠' | '×' => ("this is a typographic sign", "write `<=`, `>=`, `!=` or `*`"),
            '`' => ("backticks go around one word", "for other names, add a display name in double quotes"),
            '#' => ("a tag needs a name after its `#`", "comments start with `//`"),
            '&' => ("`&` is not an operator", "write `and`"),
            '|' => ("`|` is not an operator", "write `or`"),
            '!' => ("`!` is not an operator", "write `not`"),
            '\0' => {
                ("the file holds a zero byte", "it may be UTF-16 with no byte-order mark; save it as UTF-8")
            }
            _ => {
                let code = u32::from(first);
                return Problem::new(span, format!("unexpected character {first:?} (U+{code:04X})"));
            }
        };
        Problem::new(span, message).hint(hint)
    }

    /// A word that opens an expression is a name if it has a capital, and so the error comes only at its operand.
    fn keyword_in_capitals(&self, found: Option<Spanned>) -> Option<Problem> {
        let starts_operand =
            |token| matches!(token, Token::Name | Token::Number | Token::True | Token::False);
        found.filter(|&found| starts_operand(found.1) && !self.is_on_a_new_line(found))?;
        let word = self.previous.filter(|word| word.1 == Token::Name)?;
        let keyword =
            ["if", "match", "not"].into_iter().find(|it| it.eq_ignore_ascii_case(self.spelling(word)))?;
        Some(Problem::new(self.span(word), "keywords are in lower case").suggest(Some(keyword)))
    }

    /// The statement before is whole, and `found` neither goes on with it nor starts another.
    fn not_a_statement(&self, found: Option<Spanned>, expected: &[&str]) -> Problem {
        let Some(found) = found else { return self.unfinished(None, &["}"]) };
        let problem = Problem::new(self.span(found), format!("unexpected {}", self.describe(Some(found))));
        let word = self.spelling(found);
        let is_on_same_line = !self.is_on_a_new_line(found);
        match found.1 {
            Token::Name
                if expected.contains(&"needs")
                    && suggest(word, ["requires"].into_iter()).is_some()
                    && is_on_same_line =>
            {
                problem.suggest(Some("needs"))
            }
            Token::Name => match suggest(word, keywords(expected)) {
                None => problem.hint("a statement starts with a keyword, and a name has no spaces"),
                guess => problem.suggest(guess),
            },
            Token::Yields => problem.suggest(Some(">=")),
            Token::Assign if !expected.contains(&"aka") => problem.hint("`==` compares"),
            Token::Minus if expected.contains(&"aka") => {
                problem.hint("a name has only letters, digits and `_`")
            }
            Token::Equal | Token::Unequal | Token::Less | Token::AtMost | Token::Greater | Token::AtLeast
                if expected.contains(&"and") =>
            {
                problem.hint("comparisons do not chain; join them with `and`")
            }
            Token::Set | Token::Refill | Token::Gives => {
                problem.hint("effects go in the block of an item, a step or `on enter`")
            }
            Token::Comma if matches!(self.statement, Some(Token::Needs | Token::Goal | Token::Rule)) => {
                problem.hint("join conditions with `and` or `or`, and put nothing between statements")
            }
            Token::Comma if expected.contains(&"aka") => {
                problem.hint("each statement declares one thing, and needs nothing after it")
            }
            Token::Comma => {
                problem.hint("statements need nothing between them, and a list goes in `[` and `]`")
            }
            token if token.closes() => problem.hint("no bracket is open for it to close"),
            _ if is_on_same_line => self.with_example(problem),
            _ => problem,
        }
    }

    /// The statement lacks something.
    fn unfinished(&self, found: Option<Spanned>, expected: &[&str]) -> Problem {
        let wanted = if expected.contains(&"number") {
            "an expression".to_owned()
        } else if expected.contains(&"everything") {
            "a name, a tag, a list or `everything`".to_owned()
        } else if expected.contains(&"name") {
            "a name".to_owned()
        } else {
            let is_idle = |word: &str| {
                [".", ";", "except"].contains(&word)
                    || (expected.contains(&"and") && OPERATORS.contains(&word))
            };
            let telling = expected.iter().filter(|word| !is_idle(word));
            either(telling.map(|&word| match word {
                "text" => "text in double quotes".to_owned(),
                "tag" => "a tag".to_owned(),
                _ => format!("`{word}`"),
            }))
        };
        // Only after a whole expression that stands alone is nothing in particular wanted.
        let wanted = if wanted.is_empty() { "an operator" } else { &wanted };
        let message = format!("expected {wanted}, found {}", self.describe(found));
        let can_close = [")", "]", "}"].iter().any(|bracket| expected.contains(bracket));
        let ends_statement = found.is_none_or(|(_, token, _)| {
            token.starts_statement() || token.closes() || token == Token::Semicolon
        });
        let unclosed =
            self.open.last().filter(|_| can_close && ends_statement).map(|&bracket| self.span(bracket));
        let cut_short = self.end_of_line_before(found);
        let problem = match (found, unclosed) {
            (None, Some(bracket)) => return Problem::new(bracket, "this bracket is never closed"),
            // With neither, the text has no token at all.
            _ => Problem::new(cut_short.unwrap_or(self.span(found.unwrap_or((0, Token::Bad, 0)))), message),
        };
        let problem =
            unclosed.into_iter().fold(problem, |problem, at| problem.label(at, "this is still open"));
        let after_comma = matches!(self.previous, Some((_, Token::Comma, _)));
        let is_change = matches!(self.previous, Some((_, Token::Override | Token::Remove, _)));
        match found {
            Some(
                found @ (_, Token::Location | Token::Node | Token::Region | Token::Event | Token::Action, _),
            ) if is_change && cut_short.is_none() => {
                problem.hint(format!("leave out `{}`: the name is enough", self.spelling(found)))
            }
            Some(found) if found.1.is_reserved() && cut_short.is_none() && expected.contains(&"name") => {
                let word = self.spelling(found);
                problem.hint(format!("{word} is a keyword; backticks make it a name: `{word}`"))
            }
            Some((_, Token::Number, _)) if expected.contains(&"name") => {
                problem.hint("a name cannot start with a digit, unless it is in backticks")
            }
            _ if after_comma && !can_close => problem.hint("only a list in brackets can end with a comma"),
            Some(found @ (_, Token::Name, _)) => {
                self.with_example(problem).suggest(suggest(self.spelling(found), keywords(expected)))
            }
            Some((_, Token::Assign, _)) if expected.contains(&"==") => problem.hint("`==` compares"),
            _ => self.with_example(problem),
        }
    }

    /// Shows how the statement is written.
    fn with_example(&self, problem: Problem) -> Problem {
        match self.statement.and_then(example) {
            Some(example) => problem.hint(format!("an example is `{example}`")),
            None => problem,
        }
    }

    fn is_on_a_new_line(&self, (start, ..): Spanned) -> bool {
        self.previous
            .is_none_or(|(.., end)| self.text[end.min(start) as usize..start as usize].contains(['\n', '\r']))
    }

    /// Where the statement broke off, if `found` seems to belong to a later one.
    fn end_of_line_before(&self, found: Option<Spanned>) -> Option<Span> {
        let (_, _, end) = self.previous?;
        let is_later = found.is_none_or(|found @ (_, token, _)| {
            (token.starts_statement() || matches!(token, Token::CloseBrace | Token::Start | Token::If))
                && self.is_on_a_new_line(found)
        });
        is_later.then_some(Span { file: self.file, start: end, end })
    }
}

fn keywords<'a>(expected: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let is_class = |word: &str| ["name", "tag", "number", "text", "bad"].contains(&word);
    expected.iter().copied().filter(move |word| word.starts_with(char::is_alphabetic) && !is_class(word))
}
