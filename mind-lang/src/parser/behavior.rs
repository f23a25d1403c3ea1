//! `behavior NAME { ... }` and `joint NAME { ... }`.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::lexer::Token;
use crate::program::{Phase, Way};
use crate::source::Span;
use crate::syntax::{Behavior, Block, Kind, Need, Node, Rule};
use crate::term::{Name, Op, Term, Trigger};

const SETTINGS: [&str; 16] = [
    "priority",
    "uses",
    "needs",
    "claims",
    "until",
    "while",
    "timeout",
    "deadline",
    "persistent",
    "slack",
    "prepare",
    "inertia",
    "weighted",
    "rescore",
    "role",
    "gather",
];
const ENDINGS: [&str; 3] = ["success", "failure", "dropped"];

impl<'a> Parser<'a> {
    pub(super) fn behavior(&mut self, label: Option<Node>) -> Parsed<Box<Behavior>> {
        let is_joint = self.is("joint");
        self.advance();
        let head = self.literal()?;
        let span = head.span;
        let trigger = Some(Node::operation(Op::Trigger(Trigger::Achieve), vec![head], span));
        let context = self.after(":", Parser::formula)?;
        let mut behavior = Box::new(Behavior { label, trigger, context, ..Behavior::default() });
        let (mut written, errors) = (Vec::new(), self.errors.len());
        self.clauses(Parser::is_at_declaration, |parser| parser.behavior_clause(&mut behavior, &mut written))?;
        if !written.contains(&"execute") && self.errors.len() == errors {
            self.errors.push(
                Diagnostic::error(span, "this behavior has no `execute`")
                    .hint("add `execute { condition -> action. }`"),
            );
        }
        if self.errors.len() == errors {
            self.errors.extend(wrong_roles(&behavior, is_joint, span));
        }
        Ok(behavior)
    }

    fn behavior_clause(&mut self, behavior: &mut Behavior, written: &mut Vec<&'a str>) -> Parsed<()> {
        let span = self.span();
        let word = self.word("a setting or a phase")?;
        let phase = Phase::ALL.into_iter().find(|phase| phase.name() == word);
        if let Some(phase) = phase.filter(|phase| *phase != Phase::Execute) {
            behavior.blocks.push(self.phase_block(phase, span)?);
            return Ok(());
        }
        let role = (word == "execute").then(|| self.role_name()).transpose()?.flatten();
        let may_repeat = word == "role"
            || word == "execute" && (role.is_some() || behavior.rules.iter().any(|rule| rule.role.is_some()));
        if written.contains(&word) && !may_repeat {
            return Err(Diagnostic::error(span, format!("this behavior has `{word}` already"))
                .hint("join the two")
                .into());
        }
        written.push(word);
        behavior.scoring_words.extend(matches!(word, "inertia" | "weighted" | "rescore").then_some(span));
        match word {
            "execute" => {
                return self.clauses(Parser::is_past_rules, |parser| {
                    behavior.rules.push(parser.rule(role.clone())?);
                    Ok(())
                });
            }
            "priority" => behavior.priority = Some(self.whole_number()?),
            "slack" => behavior.slack = self.whole_number()?,
            "uses" => behavior.uses = Some(self.separated(",", Parser::channel)?),
            "needs" => behavior.needs = self.separated("|", |parser| parser.object_set(Parser::need))?,
            "claims" => behavior.claims = self.separated("|", |parser| parser.object_set(Parser::claim))?,
            "role" => behavior
                .roles
                .push((self.named_variable("a variable such as `Mate`")?, self.after(":", Parser::formula)?)),
            "gather" => behavior.gather = Some(self.sum()?),
            "inertia" => behavior.scoring.inertia = self.share()?,
            "weighted" => behavior.scoring.weighted = true,
            "rescore" => behavior.scoring.rescore = self.fixed_time()?.ceil() as u64,
            "until" => behavior.until = Some(self.formula()?),
            "while" => behavior.maintain = Some(self.formula()?),
            "timeout" => behavior.timeout = Some(self.sum()?),
            "deadline" => behavior.deadline = Some(self.sum()?),
            "persistent" => behavior.persistent = true,
            "prepare" => behavior.prepares_nothing = self.expect("none").map(|()| true)?,
            _ => {
                let known = SETTINGS.into_iter().chain(Phase::ALL.map(Phase::name));
                let error = Diagnostic::error(span, format!("a behavior has no `{word}`"));
                let error = error
                    .hint(format!("rules go in `execute {{ ... }}`, and the settings are {}", SETTINGS.join(", ")));
                return Err(error.suggest(word, known).into());
            }
        }
        self.clause_end(&format!("`{word}`"))
    }

    fn channel(&mut self) -> Parsed<(Name, Span)> {
        let span = self.span();
        Ok((Name::new(&self.name("a channel")?), span))
    }

    pub(super) fn named_variable(&mut self, what: &str) -> Parsed<Node> {
        match (self.peek(), self.span()) {
            (&Token::Variable(name), span) if name != "_" => {
                self.advance();
                Ok(Node { kind: Kind::Variable(name.to_owned()), span })
            }
            _ => Err(self.expected(what)),
        }
    }

    fn role_name(&mut self) -> Parsed<Option<Node>> {
        matches!(self.peek(), Token::Variable(_)).then(|| self.named_variable("a role")).transpose()
    }

    fn share(&mut self) -> Parsed<f64> {
        let span = self.span();
        let share = self.signed_number()?;
        if share >= 0.0 && share.is_finite() {
            return Ok(share);
        }
        let error = Diagnostic::error(self.since(span), "this must be 0 or more");
        Err(error.hint("it is a share of the running score, such as 0.2").into())
    }

    fn whole_number(&mut self) -> Parsed<i32> {
        let span = self.span();
        let value = self.signed_number()?;
        if f64::from(value as i32) == value {
            return Ok(value as i32);
        }
        Err(Diagnostic::error(self.since(span), "this must be a whole number").hint("write one such as 10").into())
    }

    /// Whether a block or a setting comes next, in a form that no rule has.
    fn is_past_rules(&self) -> bool {
        let is_keyword = SETTINGS.into_iter().chain(Phase::ALL.map(Phase::name)).any(|word| self.is(word));
        let goes_on = matches!(
            self.peek_at(1),
            Token::Word(_) | Token::Variable(_) | Token::Number(_) | Token::Symbol("{" | ":" | "+" | ".")
        );
        is_keyword && goes_on || self.is_at_declaration()
    }

    fn rule(&mut self, role: Option<Node>) -> Parsed<Rule> {
        let start = self.at;
        let mut flags = Vec::new();
        if self.is("[") {
            flags = self.list()?.items().to_vec();
            if self.is_relation() {
                (self.at, flags) = (start, Vec::new());
            }
        }
        let condition = self.formula()?;
        if !self.eat("->") {
            return Err(self.expected("`->`").hint("a rule is `condition -> steps.`, and `true` always holds").into());
        }
        let body = self.body()?;
        self.clause_end("the rule")?;
        Ok(Rule { role, flags, condition, body })
    }

    fn phase_block(&mut self, phase: Phase, start: Span) -> Parsed<Block> {
        let mut role = self.role_name()?;
        let mut only = self.eat("only");
        let case = match (phase, self.peek()) {
            (Phase::Terminate, &Token::Word(word)) if word != "only" => {
                if !ENDINGS.contains(&word) {
                    return Err(self.expected("`success`, `failure` or `dropped`").suggest(word, ENDINGS).into());
                }
                Some(self.inside_arguments(Parser::literal)?)
            }
            (Phase::SwitchOut, _) => self.after("to", Parser::literal)?,
            (Phase::SwitchIn, _) => self.after("from", Parser::literal)?,
            (Phase::Emergency, Token::Symbol("+" | "-")) => Some(self.trigger()?),
            _ => None,
        };
        if role.is_none() {
            role = self.role_name()?;
        }
        only |= self.eat("only");
        let context = self.after(":", Parser::formula)?;
        let span = self.since(start);
        let on_belief = |case: &Node| matches!(case.op(), Some(Op::Trigger(Trigger::Added | Trigger::Removed)));
        if phase == Phase::Emergency && !case.as_ref().map_or(context.is_some(), on_belief) {
            let error = Diagnostic::error(span, "an emergency needs a belief event or a condition");
            return Err(error.hint("write `emergency +event { ... }` or `emergency : condition { ... }`").into());
        }
        Ok(Block { phase, case, only, role, context, body: self.block()?, span })
    }

    fn object_set(&mut self, entry: fn(&mut Self) -> Parsed<Need>) -> Parsed<Vec<Need>> {
        let bracketed = self.eat("(");
        let set = self.separated("&", entry)?;
        if bracketed {
            self.expect(")")?;
        }
        Ok(set)
    }

    /// As a need, or `token(attack(E), 2)[30s]`.
    fn claim(&mut self) -> Parsed<Need> {
        let span = self.span();
        if !(self.is("token") && *self.peek_at(1) == Token::Symbol("(")) {
            let need = self.need()?;
            let error = Diagnostic::error(self.since(span), "`seen` belongs in `needs`").hint("claim the class itself");
            return if need.way == Way::Seen { Err(error.into()) } else { Ok(need) };
        }
        self.at += 2;
        let subject = self.inside_arguments(Parser::sum)?;
        let one = Node { kind: Kind::Constant(Term::Number(1.0)), span };
        let count = self.after(",", Parser::sum)?.unwrap_or(one);
        self.expect(")")?;
        let class = Node::literal("token", vec![subject, count], self.since(span));
        Ok(Need { way: Way::Token, class, narrowing: None, search: self.time_limit()? })
    }

    fn time_limit(&mut self) -> Parsed<Option<Node>> {
        self.after("[", |parser| parser.sum().and_then(|time| parser.expect("]").map(|()| time)))
    }

    /// `axe[30s]`, `seen(tree)`, `offering(food)` or `mug(M : mine(M))`.
    fn need(&mut self) -> Parsed<Need> {
        let way = match (self.peek(), self.peek_at(1)) {
            (Token::Word("seen"), Token::Symbol("(")) => Way::Seen,
            (Token::Word("offering"), Token::Symbol("(")) => Way::Offering,
            _ => Way::Carried,
        };
        if way != Way::Carried {
            self.at += 2;
        }
        let span = self.span();
        let class = match *self.peek() {
            Token::Variable(name) => {
                self.advance();
                Node { kind: Kind::Variable(name.to_owned()), span }
            }
            _ => Node::literal(&self.name("a class of object")?, Vec::new(), span),
        };
        let narrowing = self.after("(", |parser| {
            if !matches!(parser.peek(), Token::Variable(_)) {
                return Err(parser.expected("a variable").hint("narrow a class as in `mug(M : mine(M))`").into());
            }
            let variable = parser.literal()?;
            let condition =
                parser.after(":", Parser::formula)?.unwrap_or_else(|| Node::literal("true", Vec::new(), span));
            parser.expect(")").map(|()| (variable, condition))
        })?;
        if way != Way::Carried {
            self.expect(")")?;
        }
        Ok(Need { way, class, narrowing, search: self.time_limit()? })
    }
}

fn wrong_roles(behavior: &Behavior, is_joint: bool, head: Span) -> Option<Diagnostic> {
    let setting = behavior.roles.first().map(|(role, _)| role).or(behavior.gather.as_ref());
    match (is_joint, &behavior.roles[..]) {
        (false, _) => Some(
            Diagnostic::error(setting?.span, "only a joint behavior has partners")
                .hint("write `joint` in place of `behavior`"),
        ),
        (true, [] | [_]) => Some(
            Diagnostic::error(head, "a joint behavior needs at least two roles")
                .hint("write `role Lead. role Mate.`; the first is whoever posts the goal"),
        ),
        (true, [(_, condition), ..]) => Some(
            Diagnostic::error(
                condition.as_ref()?.span,
                "the first role is whoever posts the goal, so nobody is asked this",
            )
            .hint("make it the context: `joint NAME : condition { ... }`"),
        ),
    }
}
