//! Jason's directives for declarative goals, such as `{ begin ebdg(goal) }`. Each adds plans around those that it holds.

use super::directive::string;
use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Item, Kind, Node};
use crate::term::{Op, Term, Trigger};

pub(super) const NAMES: [&str; 9] = ["dg", "bdg", "ebdg", "bc", "smc", "rc", "omc", "mg", "sga"];

pub(super) fn expand(pattern: &Node, inner: Vec<Item>) -> Parsed<Vec<Item>> {
    let based = |name: &str, goal: &Node, inner| expand(&Node::literal(name, vec![goal.clone()], pattern.span), inner);
    let (mut items, added) = match (pattern.name(), pattern.args()) {
        ("dg", [goal]) => {
            let first = plans("+!A1 : A1. +!A1 : .intend(A1).", pattern)?;
            (first.into_iter().chain(tested(goal, inner, false)).collect(), "+A1 <- .succeed_goal(A1).")
        }
        ("bdg", [goal]) => (based("dg", goal, inner)?, "-!A1 <- !A1."),
        ("ebdg", [goal]) => (
            plans("+!A1 : A1.", pattern)?.into_iter().chain(tested(goal, inner, true)).collect(),
            "-!A1 <- !A1. +A1 <- .abolish(p__f(_, A1)); .succeed_goal(A1). -A1 <- .abolish(p__f(_, A1)).",
        ),
        ("bc", [goal]) => (based("bdg", goal, inner)?, "+!A1 <- !A1."),
        ("bc", [_, base]) => (expand(base, inner)?, "+!A1 <- !A1."),
        ("smc", [goal, _]) => (based("bc", goal, inner)?, "+A2 <- .fail_goal(A1)."),
        ("rc", [goal, _]) => (based("bc", goal, inner)?, "-A2 <- .succeed_goal(A1)."),
        ("omc", [goal, _, _]) => (based("bc", goal, inner)?, "+A2 <- .drop_intention(A1). -A3 <- .succeed_goal(A1)."),
        ("mg", [goal]) => (based("bc", goal, inner)?, "-A1 <- !A1."),
        ("mg", [_, base]) => (expand(base, inner)?, "-A1 <- !A1."),
        ("sga", [event, context, _]) if let Some((event, context)) = string(event).zip(string(context)) => {
            let adopting = format!(
                "{event} : not f__l(_) & ({context}) <- !f__g(A3). {event} : f__l(_) & ({context}) <- +f__l(A3)."
            );
            let rest =
                "+!f__g(A3) <- +f__l(A3); !A3; -f__l(A3). -!f__g(A3) <- -f__l(A3). -f__l(A3) : f__l(A3) <- !f__g(A3).";
            (plans(&adopting, pattern)?, rest)
        }
        _ => {
            let hint = "they are dg(G), bdg(G), ebdg(G), bc(G[, Pattern]), mg(G[, Pattern]), smc(G, Failure), \
                rc(G, Motive), omc(G, Failure, Motive) and sga(\"Event\", \"Context\", G)";
            return Err(Diagnostic::error(pattern.span, "this is not a goal pattern").hint(hint).into());
        }
    };
    if pattern.name() == "mg" {
        items.push(Item::Belief(pattern.args()[0].clone(), None));
    }
    Ok([items, plans(added, pattern)?].concat())
}

/// Has each plan for the goal end by testing it. An `exclusive` one is also tried only once.
fn tested(goal: &Node, mut items: Vec<Item>, exclusive: bool) -> Vec<Item> {
    let mut count = 0.0;
    for item in &mut items {
        let Item::Plan(Node { kind: Kind::Compound { args: parts, .. }, .. }) = item else { continue };
        let (span, head) = (parts[1].span, parts[1].args()[0].clone());
        if parts[1].op() != Some(Op::Trigger(Trigger::Achieve)) || !may_unify(&head, goal) {
            continue;
        }
        let mut steps = [parts[4].args(), &[Node::operation(Op::Test, vec![head], span)]].concat();
        if exclusive {
            count += 1.0;
            let tried = Node::literal(
                "p__f",
                vec![Node { kind: Kind::Constant(Term::Number(count)), span }, goal.clone()],
                span,
            );
            let untried = Node::operation(Op::Not, vec![tried.clone()], span);
            parts[2] =
                Node::operation(Op::And, [untried].into_iter().chain(parts[2].present().cloned()).collect(), span);
            steps.insert(0, Node::operation(Op::Change(crate::term::Change::Add), vec![tried], span));
        }
        parts[4] = Node::operation(Op::Body, steps, parts[4].span);
    }
    items
}

fn may_unify(a: &Node, b: &Node) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Variable(_), _) | (_, Kind::Variable(_)) | (Kind::List(..), Kind::List(..)) => true,
        (Kind::Constant(a), Kind::Constant(b)) => a == b,
        (Kind::Compound { .. }, Kind::Compound { .. }) => {
            a.name() == b.name()
                && a.args().len() == b.args().len()
                && a.args().iter().zip(b.args()).all(|(a, b)| may_unify(a, b))
        }
        _ => false,
    }
}

/// Plans in which `A1`, `A2` and `A3` stand for the pattern's arguments. They lie where the pattern does.
fn plans(text: &str, pattern: &Node) -> Parsed<Vec<Item>> {
    let (items, errors) = Parser::new(0, text, None).file();
    if let Some(error) = errors.into_iter().next() {
        return Err(Diagnostic { span: Some(pattern.span), ..error }.into());
    }
    let filled = |item| {
        if let Item::Plan(plan) = item { Some(Item::Plan(fill(plan, pattern.args(), pattern.span))) } else { None }
    };
    Ok(items.into_iter().filter_map(filled).collect())
}

fn fill(node: Node, args: &[Node], span: Span) -> Node {
    let all = |nodes: Vec<Node>| nodes.into_iter().map(|node| fill(node, args, span)).collect();
    let boxed = |node: Option<Box<Node>>| node.map(|node| Box::new(fill(*node, args, span)));
    let kind = match node.kind {
        Kind::Variable(name) => match ["A1", "A2", "A3"].iter().zip(args).find(|(known, _)| **known == name) {
            Some((_, arg)) => return arg.clone(),
            None => Kind::Variable(name),
        },
        Kind::List(items, tail) => Kind::List(all(items), boxed(tail)),
        Kind::Compound { op, name, args, annotations } => {
            Kind::Compound { op, name, args: all(args), annotations: boxed(annotations) }
        }
        constant => constant,
    };
    Node { kind, span }
}
