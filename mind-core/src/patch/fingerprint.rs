//! Tells whether two programs are the same to a running agent, whatever their paths, comments and variables' names.

use mind_lang::Term;
use mind_lang::ir::{
    Behavior, Block, Code, Condition, Emotion, Key, Need, Plan, Rule, Scoring, Step, TermTable, Threshold,
};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::initial::Initial;
use crate::pack::pack;
use crate::shared::Loaded;

fn outline(code: &Code) -> impl Serialize {
    let parts = (Initial::of(code), each(&code.plans, |own| plan(own, own.parent)), each(&code.emotions, emotion));
    let effects = each(&code.effects, |effect| plan(&effect.plan, None));
    extended(extended(parts, !code.fading.is_empty(), &code.fading), !code.effects.is_empty(), effects)
}

pub fn fingerprint(loaded: &Loaded) -> u64 {
    *loaded.fingerprint.get_or_init(|| hash(&outline(&loaded.program.code)).0)
}

/// Every term that is written in a program, with its parts.
pub fn terms_of(code: &Code) -> Vec<Term> {
    let mut table = TermTable::default();
    table.writing(|| pack(&outline(code)));
    TermTable::terms(table.into_rows()).unwrap_or_default()
}

/// Of a plan wherever it stands, and of a sub-plan together with its parent.
pub(super) fn of_plan(code: &Code, own: &Plan) -> Key {
    hash(&(plan(own, None), own.parent.map(|parent| of_plan(code, &code.plans[parent as usize]))))
}

pub(super) fn of_emotions(code: &Code) -> Key {
    hash(&each(&code.emotions, emotion))
}

/// Of its stored form, so that every release gives the same.
pub(super) fn hash(value: &impl Serialize) -> Key {
    let mut table = TermTable::default();
    let parts = table.writing(|| pack(value));
    Key(xxh3_64(&[parts, pack(&table.into_rows())].concat()))
}

#[derive(Serialize)]
#[serde(untagged)]
enum Extended<T, U> {
    Without(T),
    With(T, U),
}

/// What does not use a part of the language has the fingerprint that it had before that was added.
pub(super) fn extended<T: Serialize, U: Serialize>(parts: T, is_used: bool, more: U) -> impl Serialize {
    if is_used { Extended::With(parts, more) } else { Extended::Without(parts) }
}

fn each<'a, T, U>(items: &'a [T], outline: impl Fn(&'a T) -> U) -> Vec<U> {
    items.iter().map(outline).collect()
}

fn formula(condition: &Option<Condition>) -> Option<&Term> {
    condition.as_ref().map(|condition| &condition.term)
}

/// Its term holds its heading, and a plain plan's body.
fn plan(plan: &Plan, parent: Option<u32>) -> impl Serialize {
    let Plan { term, steps, variables, priority, library, .. } = plan;
    (
        term,
        each(steps, |(own, _)| step(own)),
        variables.len(),
        priority,
        parent,
        library,
        plan.behavior.as_deref().map(behavior),
    )
}

fn step(step: &Step) -> impl Serialize {
    let (kind, places) = kind_and_places(step);
    (kind, step.term(), places)
}

pub(super) fn kind_and_places(step: &Step) -> (&'static str, Vec<u32>) {
    match step {
        Step::Achieve(_) => ("!", Vec::new()),
        Step::Spawn(_) => ("!!", Vec::new()),
        Step::Test(_) => ("?", Vec::new()),
        Step::Change(change, _) => (mind_lang::ir::Op::Change(*change).symbol(), Vec::new()),
        Step::Act(_) => ("act", Vec::new()),
        Step::Call(_) => ("call", Vec::new()),
        Step::Check(_) => ("check", Vec::new()),
        Step::Unless(_, to) => ("unless", vec![*to]),
        Step::Jump(to) => ("jump", vec![*to]),
        Step::Loop(_) => ("loop", Vec::new()),
        Step::Pass(_, to) => ("pass", vec![*to]),
        Step::Fork { all, branches, join } => (if *all { "all" } else { "any" }, [branches, &[*join][..]].concat()),
        Step::Behave => ("behave", Vec::new()),
        Step::End => ("end", Vec::new()),
    }
}

fn behavior(behavior: &Behavior) -> impl Serialize {
    let Behavior {
        has_block: _,
        has_conditions: _,
        company: _,
        uses,
        needs,
        claims,
        roles,
        gather,
        scoring,
        until,
        maintain,
        timeout,
        deadline,
        persistent,
        slack,
        prepares,
        rules,
        blocks,
        below: _,
    } = behavior;
    let uses = uses.as_deref().map(|uses| each(uses, |(channel, _)| channel));
    let heading = (uses, formula(until), formula(maintain), timeout, deadline, persistent, slack, prepares);
    let parts = (heading, each(needs, |set| each(set, need)), each(rules, rule), each(blocks, block));
    let company = (
        each(claims, |set| each(set, need)),
        each(roles, |role| (role.slot, &role.name, formula(&role.condition))),
        gather,
    );
    extended(extended(parts, claims.len() + roles.len() > 0, company), *scoring != Scoring::default(), scoring)
}

fn need(Need { way, class, narrowing, search, span: _ }: &Need) -> impl Serialize {
    (*way as u8, class, narrowing.as_ref().map(|(object, condition)| (object, &condition.term)), search)
}

fn rule(rule: &Rule) -> impl Serialize {
    let Rule {
        condition,
        body,
        identity,
        sticky,
        uninterruptible,
        timeout,
        cooldown,
        cools_by,
        resume,
        key: _,
        prefer,
        score,
        tier: _,
        role,
    } = rule;
    // Stored fingerprints have one place for these three, and a rule without the last two must keep its own.
    let flags = cooldown.iter().chain(cools_by).cloned().chain(resume.then_some(Term::word("resume")));
    let flags = if *resume || !cools_by.is_empty() { Some(Term::list(flags)) } else { cooldown.clone() };
    let parts = (&condition.term, body, identity, sticky, uninterruptible, timeout, flags, prefer);
    extended(parts, score.is_some() || role.is_some(), (score, role))
}

fn block(Block { phase, case, only, role, context, body, span: _ }: &Block) -> impl Serialize {
    extended((phase, case, only, formula(context), body), role.is_some(), role)
}

fn emotion(Emotion { name, arity, halflife, start, rates, thresholds, span: _ }: &Emotion) -> impl Serialize {
    let thresholds = each(thresholds, |Threshold { belief, above, level, until }| (belief, above, level, until));
    let parts = (name, start, each(rates, |(rate, condition)| (rate, formula(condition))), thresholds);
    extended(parts, *arity > 0 || halflife.is_some(), (arity, halflife))
}
