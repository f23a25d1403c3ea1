//! `emotion NAME { ... }`.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::lexer::Token;
use crate::syntax::Emotion;
use crate::term::{Name, Op};

const CLAUSES: &str = "an emotion has `start 0.2.`, `rate 0.01 while C.`, `halflife 30s.` and thresholds such as `hungry above 0.6 until 0.3.`";

impl Parser<'_> {
    pub(super) fn emotion(&mut self) -> Parsed<Emotion> {
        self.advance();
        let span = self.span();
        let name = Name::new(self.word("the emotion's name")?);
        let arguments = self.after("(", |parser| {
            let variables = parser.separated(",", |parser| parser.named_variable("a variable such as `Who`"))?;
            parser.expect(")").map(|()| variables)
        })?;
        let arguments = arguments.unwrap_or_default();
        let mut emotion =
            Emotion { name, span, arguments, halflife: None, start: 0.0, rates: Vec::new(), thresholds: Vec::new() };
        self.clauses(Parser::is_at_declaration, |parser| {
            let threshold = matches!(parser.peek_at(1), Token::Word("above" | "below"));
            if !threshold && parser.eat("start") {
                emotion.start = parser.level()?;
            } else if !threshold
                && matches!(parser.peek_at(1), Token::Number(_) | Token::Symbol("-"))
                && parser.eat("halflife")
            {
                emotion.halflife = Some(parser.fixed_time()?);
            } else if !threshold && parser.eat("rate") {
                emotion.rates.push((parser.signed_number()?, parser.after("while", Parser::formula)?));
            } else {
                parser.threshold(&mut emotion)?;
            }
            parser.clause_end("the clause")
        })?;
        Ok(emotion)
    }

    fn threshold(&mut self, emotion: &mut Emotion) -> Parsed<()> {
        let belief = self.literal()?;
        let above = self.eat("above");
        if belief.op() != Some(Op::Plain) || !above && !self.eat("below") {
            let error =
                Diagnostic::error(belief.span.to(self.span()), "this is not a clause of an emotion").hint(CLAUSES);
            return Err(error.suggest(belief.name(), ["start", "rate", "halflife"]).into());
        }
        let level = self.level()?;
        let span = self.span();
        let until = self.after("until", Parser::level)?.unwrap_or(level);
        if if above { until > level } else { until < level } {
            let side = if above { "below" } else { "above" };
            let error = Diagnostic::error(self.since(span), format!("`until` must be {side} the threshold of {level}"));
            return Err(error.hint("it is the level at which the belief lets go again").into());
        }
        emotion.thresholds.push((belief, above, level, until));
        Ok(())
    }

    fn level(&mut self) -> Parsed<f64> {
        let span = self.span();
        let level = self.signed_number()?;
        if (0.0..=1.0).contains(&level) {
            return Ok(level);
        }
        Err(Diagnostic::error(self.since(span), format!("{level} is not a level"))
            .hint("a level is from 0 to 1")
            .into())
    }
}
