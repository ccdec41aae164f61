//! The tokens of the game's command syntax, which SNBT and selectors share.

use std::fmt::Display;

use winnow::ascii::multispace0;
use winnow::combinator::{alt, opt, preceded, repeat};
use winnow::error::ParserError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take, take_while};

use crate::error::Error;

pub(crate) type Parsed<T> = Result<T, SyntaxError>;

#[derive(Debug)]
pub(crate) struct SyntaxError {
    /// The bytes from the fault to the end of the text.
    rest: usize,
    message: String,
}

impl SyntaxError {
    /// A fault at the start of `rest`.
    pub fn at(rest: &str, message: impl Display) -> Self {
        Self { rest: rest.len(), message: message.to_string() }
    }

    /// Points at the fault in the whole text.
    pub fn within(self, text: &str) -> Error {
        let before = text[..text.len() - self.rest].chars().count();
        let column = before + 1;
        let indent = " ".repeat(before);
        Error::usage(format!("column {column}: {}\n\n  {text}\n  {indent}^", self.message))
    }
}

impl ParserError<&str> for SyntaxError {
    type Inner = Self;

    fn from_input(input: &&str) -> Self {
        Self::at(input, "this makes no sense here")
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

pub(crate) fn space(input: &mut &str) -> Parsed<()> {
    multispace0.void().parse_next(input)
}

/// Takes a sign and the space around it, if that comes next.
pub(crate) fn has(input: &mut &str, sign: char) -> Parsed<bool> {
    opt((space, sign, space)).map(|found| found.is_some()).parse_next(input)
}

pub(crate) fn expect(input: &mut &str, sign: char) -> Parsed<()> {
    if has(input, sign)? {
        return Ok(());
    }
    Err(SyntaxError::at(input.trim_start(), format_args!("expected `{sign}`")))
}

/// Items parted by commas, up to and with the closing sign. A last comma is allowed.
pub(crate) fn items_until<T>(
    input: &mut &str,
    close: char,
    mut item: impl FnMut(&mut &str) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    let mut items = Vec::new();
    while !has(input, close)? {
        let goes_on = !input.is_empty() && {
            items.push(item(input)?);
            has(input, ',')? || input.trim_start().starts_with(close)
        };
        if !goes_on {
            let rest = input.trim_start();
            let hint =
                if rest.is_empty() { "" } else { "; other signs and spaces need \"quotes\"" };
            return Err(SyntaxError::at(rest, format_args!("expected `,` or `{close}`{hint}")));
        }
    }
    Ok(items)
}

/// What may stand without quotes. It may be empty.
pub(crate) fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    take_while(0.., |c: char| c.is_alphanumeric() || "_-.+".contains(c)).parse_next(input)
}

/// Text in either kind of quotes, or else a word.
pub(crate) fn string(input: &mut &str) -> Parsed<String> {
    let start = *input;
    let Some(quote) = opt(one_of::<_, _, SyntaxError>(['"', '\''])).parse_next(input)? else {
        return word(input).map(str::to_owned);
    };
    let letter = alt((none_of([quote, '\\']), preceded('\\', escape)));
    let text = repeat(0.., letter).parse_next(input)?;
    match opt(any::<_, SyntaxError>).parse_next(&mut *input)? {
        Some('\\') => Err(SyntaxError::at(input, "this cannot follow a backslash")),
        Some(_) => Ok(text),
        None => Err(SyntaxError::at(start, "this quote is never closed")),
    }
}

fn escape(input: &mut &str) -> Parsed<char> {
    let code = |digits: usize| {
        take(digits).verify_map(|hex| u32::from_str_radix(hex, 16).ok().and_then(char::from_u32))
    };
    match any::<_, SyntaxError>.parse_next(input)? {
        sign @ ('\\' | '"' | '\'') => Ok(sign),
        'b' => Ok('\u{8}'),
        'f' => Ok('\u{c}'),
        'n' => Ok('\n'),
        'r' => Ok('\r'),
        's' => Ok(' '),
        't' => Ok('\t'),
        'x' => code(2).parse_next(input),
        'u' => code(4).parse_next(input),
        'U' => code(8).parse_next(input),
        _ => Err(SyntaxError::from_input(input)),
    }
}
