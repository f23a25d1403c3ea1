//! Finds the solutions of a condition, depth first, handing each to a continuation.

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op};
use smallvec::SmallVec;

use super::simple::{compares, relate};
use super::{EVERYTHING, Flow, INNER, Next, Query};
use crate::beliefs::{Belief, Position, Probe, SMALL, Table};
use crate::fault::{Fallible, over_limit, wrong};

pub(super) const TRUE: Key = Name::short_key("true", 0);
/// So few open goals fit any thread's stack.
const SHALLOW: usize = 16;

#[inline(never)]
fn with_room(work: impl FnOnce() -> Flow) -> Flow {
    stacker::maybe_grow(512 << 10, 8 << 20, work)
}

impl<'q> Query<'q> {
    /// Calls `next` for each solution, until it says stop. If it never does, nothing stays bound.
    pub fn solve(&mut self, goal: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        match goal.op() {
            Some(Op::Plain) => self.nested(|query| query.literal(goal, base, next)),
            Some(Op::And) => self.conjunction(goal.args(), base, next),
            Some(op) if op.is_relation() || op == Op::Not => self.conjunction(std::slice::from_ref(goal), base, next),
            _ => self.nested(|query| query.other(goal, base, next)),
        }
    }

    /// Goes one goal deeper. The machine's stack is grown as needed, so only the limit ends a recursion.
    #[inline]
    pub(super) fn nested(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.spend(1)?;
        self.depth += 1;
        let result = match self.depth {
            0..SHALLOW => work(self),
            _ => self.deeply(work),
        };
        self.depth -= 1;
        result
    }

    #[inline(never)]
    fn deeply(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let limit = self.shared.settings.limits.depth;
        if self.depth > limit {
            return Err(over_limit(limit, "open goals in one query: does a rule call itself for ever?"));
        }
        with_room(|| work(self))
    }

    /// Goes on after a solution. Each open goal may have left something to do, and all of that runs in one chain.
    #[inline]
    pub fn going_on(&mut self, rest: impl FnOnce(&mut Self) -> Flow) -> Flow {
        if self.depth < SHALLOW { rest(self) } else { with_room(|| rest(self)) }
    }

    pub fn conjunction(&mut self, goals: &[Term], base: u32, next: Next<'_, 'q>) -> Flow {
        let depth = self.depth;
        let result = self.conjuncts(goals, base, next);
        self.depth = depth;
        result
    }

    /// A predicate with one plain fact or none leaves nothing to come back to, and so needs no continuation. It counts
    /// as an open goal all the same.
    #[inline(always)]
    fn lone_fact(&mut self, goal: &Term, base: u32) -> Option<Flow> {
        let is_plain = goal.annotations().is_nil() && !goal.shape().arithmetic;
        let has_room = self.depth < SHALLOW && self.out.steps + 2 <= self.last_step;
        let key = goal.key().filter(|key| is_plain && has_room && *key != TRUE && !INNER.contains(key))?;
        let fact = match self.agent.beliefs.table(key) {
            None => None,
            Some(Table::One(belief)) if belief.slots == 0 && belief.body().is_none() => Some(&belief.clause),
            _ => return None,
        };
        self.read(key);
        self.depth += 1;
        self.out.steps += 1 + u64::from(fact.is_some());
        Some(fact.map_or(Ok(false), |fact| self.unify_arguments(goal, base, fact, 0)))
    }

    #[inline(always)]
    fn conjuncts(&mut self, mut goals: &[Term], base: u32, next: Next<'_, 'q>) -> Flow {
        let mark = self.mark();
        let stopped = loop {
            let [goal, rest @ ..] = goals else { break next(self)? };
            let holds = match (goal.op(), goal.args()) {
                (Some(op), [a, b]) if op.is_relation() => match relate(&mut self.vars, goal, base) {
                    Some(related) => self.follows(related),
                    None => self.relation(op, a, b, base)?,
                },
                (Some(Op::Not), [inner]) => !self.nested(|query| query.holds(inner, base))?,
                (Some(op), _) if op.is_relation() || op == Op::Not => return Err(wrong("a condition", goal)),
                (Some(Op::Plain), _) if let Some(holds) = self.lone_fact(goal, base) => holds?,
                _ if rest.is_empty() => break self.solve(goal, base, next)?,
                _ => break self.solve(goal, base, &mut |it| it.going_on(|it| it.conjunction(rest, base, next)))?,
            };
            if !holds {
                break false;
            }
            goals = rest;
        };
        if !stopped {
            self.undo(mark);
        }
        Ok(stopped)
    }

    #[inline(never)]
    fn other(&mut self, goal: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        let open = |term: &Term| matches!(term, Term::Var(_)) || term.op().is_some_and(Op::is_open_literal);
        match goal.op() {
            Some(Op::Or) => {
                for branch in goal.args() {
                    if self.solve(branch, base, next)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Some(Op::Call(_) | Op::Custom) => self.call_in_condition(goal, base, next),
            _ if open(goal) => match self.substitute(goal, base)? {
                goal if open(&goal) => self.any_belief(&goal, next),
                goal => self.solve(&goal, 0, next),
            },
            _ => Err(wrong("a condition", &self.substitute(goal, base)?)),
        }
    }

    #[inline(never)]
    fn relation(&mut self, op: Op, a: &Term, b: &Term, base: u32) -> Flow {
        match op {
            Op::Unify => return self.unify(a, base, b, base),
            Op::Univ => return self.univ(a, b, base),
            _ => {}
        }
        let (mut a, mut b) = (self.resolve(a, base)?, self.resolve(b, base)?);
        if let Term::Cons(_) | Term::Struct(_) = a {
            if a.op() == Some(Op::Collection) {
                (a, b) = (self.packed(&a)?, self.packed(&b)?);
            }
            self.spend(a.shape().size.min(b.shape().size) as usize)?;
        }
        Ok(match op {
            Op::Equal => a == b,
            Op::Different => a != b,
            _ => compares(op, a.cmp(&b)),
        })
    }

    /// `Literal =.. [Functor, Arguments, Annotations]`, with the namespace first if the list has room for it.
    fn univ(&mut self, whole: &Term, parts: &Term, base: u32) -> Flow {
        let (whole, parts) = (self.resolve(whole, base)?, self.resolve(parts, base)?);
        let items: Vec<&Term> = parts.items().collect();
        match (&whole, &items[..]) {
            _ if whole.op() == Some(Op::Plan) => return self.unify(&parts, 0, &super::unify::plan_parts(&whole), 0),
            (Term::Var(_), [label, trigger, context, body]) if body.op() == Some(Op::Body) => {
                let parts = [*label, trigger, context, &Term::Nil, body].map(Term::clone);
                return self.unify(&whole, 0, &Term::operation(Op::Plan, parts.into()), 0);
            }
            _ => {}
        }
        if let Some(name) = whole.name().filter(|_| !whole.op().is_some_and(Op::is_open_literal)) {
            let (namespace, negated, functor) = name.parts();
            let functor = Term::Atom(Name::from_parts(None, negated, functor));
            let all = [
                Term::atom(namespace.unwrap_or("default")),
                functor,
                Term::list(whole.args().to_vec()),
                whole.annotations().clone(),
            ];
            return self.unify(&Term::list(all.into_iter().skip(usize::from(items.len() == 3))), 0, &parts, 0);
        }
        let (namespace, functor, args, annotations) = match items[..] {
            [functor, args] => (None, functor, args, &Term::Nil),
            [functor, args, annotations] => (None, functor, args, annotations),
            [namespace, functor, args, annotations] => (namespace.as_text(), functor, args, annotations),
            _ => return Err(wrong("[Functor, Arguments, Annotations]", &parts)),
        };
        let name = functor
            .name()
            .cloned()
            .or_else(|| functor.as_text().map(Name::new))
            .ok_or_else(|| wrong("a functor", functor))?;
        let (own, negated, functor) = name.parts();
        let name = Name::from_parts(namespace.or(own), negated, functor);
        let annotations = Term::list(annotations.items().cloned()).sorted_set();
        let built = Term::literal(name, &mut args.items().cloned().collect::<Vec<_>>(), annotations);
        self.unify(&whole, 0, &super::checked(built)?, 0)
    }

    fn literal(&mut self, goal: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        let Some(key) = goal.key() else { return Ok(false) };
        if key == TRUE {
            return next(self);
        }
        if goal.shape().arithmetic {
            // Worked out once, not once for each belief.
            let goal = self.resolve(goal, base)?;
            return self.predicate(key, &goal, 0, next);
        }
        self.predicate(key, goal, base, next)
    }

    #[inline]
    fn predicate(&mut self, key: Key, goal: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        self.read(key);
        if INNER.contains(&key) && self.inner_belief(key, goal, base, next)? {
            return Ok(true);
        }
        let Some(table) = self.agent.beliefs.table(key) else { return Ok(false) };
        if let Table::One(belief) = table {
            return self.clause(belief, goal, base, next);
        }
        let probe = self.probe(table, goal, base)?;
        let mut from = Position::MIN;
        while let Some((position, belief)) = table.next(from, probe) {
            if self.clause(belief, goal, base, next)? {
                return Ok(true);
            }
            from = position + 1;
        }
        Ok(false)
    }

    /// What narrows the search of a large table: all arguments if they are known, or else the one that leaves fewest.
    #[inline]
    fn probe(&mut self, table: &'q Table, goal: &Term, base: u32) -> Fallible<Option<Probe<'q>>> {
        let Some(name) = goal.name().filter(|_| table.is_large()) else { return Ok(None) };
        let (arity, mut known) = (goal.args().len(), SmallVec::<[(usize, u64); 4]>::new());
        for (position, arg) in goal.args().iter().enumerate() {
            let value = self.resolve(arg, base)?;
            if value.is_settled() {
                known.push((position, value.fingerprint().0));
            }
        }
        if known.len() == arity {
            return Ok(table.probe(arity, known.iter().fold(name.key(arity), |all, (_, print)| all.mix(*print)).0));
        }
        let mut best: Option<Probe> = None;
        for probe in known.into_iter().filter_map(|(position, print)| table.probe(position, print)) {
            best = best.filter(|best| best.len() <= probe.len()).or(Some(probe));
            // Another index would cost more than it could save.
            if probe.len() <= SMALL {
                break;
            }
        }
        Ok(best)
    }

    fn clause(&mut self, belief: &'q Belief, goal: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        self.spend(1)?;
        let mark = self.mark();
        let own = self.allocate(belief.slots as usize);
        let stopped = self.unify_arguments(goal, base, belief.head(), own)?
            && match (goal.annotations(), belief.body()) {
                (Term::Nil, None) => next(self)?,
                (Term::Nil, Some(body)) => self.solve(body, own, next)?,
                (wanted, _) => self.annotated_clause((belief, own), wanted, base, next)?,
            };
        if !stopped {
            self.undo(mark);
        }
        Ok(stopped)
    }

    #[inline(never)]
    fn annotated_clause(
        &mut self,
        (belief, own): (&Belief, u32),
        wanted: &Term,
        base: u32,
        next: Next<'_, 'q>,
    ) -> Flow {
        let offered = self.resolve(&belief.annotations(), own)?;
        self.match_annotations(wanted, base, &offered, &mut |query| match belief.body() {
            Some(body) => query.solve(body, own, next),
            None => next(query),
        })
    }

    /// A goal whose name or namespace is unbound, such as `X[source(ann)]`, is tried against every belief.
    fn any_belief(&mut self, goal: &Term, next: Next<'_, 'q>) -> Flow {
        self.read(EVERYTHING);
        for belief in self.agent.beliefs.tables().into_iter().flat_map(Table::iter) {
            let mark = self.mark();
            let own = self.allocate(belief.slots as usize);
            let literal = self.substitute(&belief.literal(), own)?;
            let rest: Next<'_, 'q> = &mut |query| match belief.body() {
                Some(body) => query.solve(body, own, next),
                None => next(query),
            };
            if self.answer(goal, &literal, rest)? {
                return Ok(true);
            }
            self.undo(mark);
        }
        Ok(false)
    }

    /// Calls `found` with each stored fact that the resolved pattern matches, bound to it, until it says stop.
    pub fn stored(&mut self, pattern: &Term, mut found: impl FnMut(&mut Self, Position, &'q Belief) -> Flow) -> Flow {
        let tables = match pattern.key() {
            Some(key) => self.agent.beliefs.table(key).into_iter().collect(),
            None => SmallVec::<[_; 1]>::from_vec(self.agent.beliefs.tables()),
        };
        for table in tables {
            let probe = if pattern.is_literal() { self.probe(table, pattern, 0)? } else { None };
            let mut from = Position::MIN;
            while let Some((position, belief)) = table.next(from, probe) {
                from = position + 1;
                self.spend(1)?;
                let mark = self.mark();
                let own = self.allocate(belief.slots as usize);
                let matches = if pattern.is_literal() && pattern.annotations().is_nil() {
                    self.unify_arguments(pattern, 0, belief.head(), own)?
                } else {
                    self.unify(pattern, 0, &belief.literal(), own)?
                };
                if matches && found(self, position, belief)? {
                    return Ok(true);
                }
                self.undo(mark);
            }
        }
        Ok(false)
    }
}
