//! The machine that finds the solutions of a condition, depth first.
//!
//! A condition is a tree of operations, which the compiler has flattened and tagged. The machine's whole state is plain
//! data: the goals that are left, and the choices that it can come back to. So it can stop between any two goals.

use std::borrow::Cow;

use mind_lang::Term;
use mind_lang::ir::{Key, Op};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::answers::{Answers, Several};
use super::reach::is_marker;
use super::{Asker, Flow, Mark, Query, TRUE, builtins, operands};
use crate::beliefs::{Belief, EVERYTHING, INNER, Position, Table, only_source};
use crate::fault::{Blame, Failure, Fallible, Fault, over_limit, wrong};
use crate::rare::short_list;

/// In place of the number of a continuation: the goals are the last.
const SOLVED: u32 = u32::MAX;

/// Conjuncts that are being solved, and what follows them.
#[derive(Clone, Serialize, Deserialize)]
struct Goals<'g> {
    /// A conjunction, or one goal. It is borrowed from a plan or a rule, unless it was built while running.
    all: Cow<'g, Term>,
    /// How many of them have been begun.
    begun: u32,
    base: u32,
    /// The number of the continuation.
    then: u32,
}

/// A goal that may have more solutions. It is the last that `goals` has begun.
#[derive(Clone, Serialize, Deserialize)]
struct Alternative<'g> {
    goals: Goals<'g>,
    mark: Mark,
    continuations: u32,
    depth: u32,
    held: u64,
    untried: Untried,
}

#[derive(Clone, Serialize, Deserialize)]
enum Untried {
    Clauses(Cursor),
    /// The branches of a disjunction, from this one on.
    Branches(u32),
    Answers(Box<Several>),
    /// Going back over it takes a noted condition back to the conjunct before this one.
    Conjunct(u32),
}

/// Where the search of a table goes on.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cursor {
    from: Position,
    /// The index that narrows it, and what is looked up there.
    index: Option<(u32, u64)>,
    /// In how many ways the annotations of the belief at `from` have matched already.
    matched: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Machine<'g> {
    goals: Goals<'g>,
    #[serde(deserialize_with = "short_list")]
    continuations: SmallVec<[Goals<'g>; 4]>,
    #[serde(deserialize_with = "short_list")]
    alternatives: SmallVec<[Alternative<'g>; 2]>,
    /// It goes on with its latest alternative, and not with its next goal.
    must_backtrack: bool,
}

#[inline(always)]
pub(super) fn goals_of(all: &Term) -> &[Term] {
    match all {
        Term::Struct(and) if and.op() == Op::And => and.args(),
        _ => std::slice::from_ref(all),
    }
}

fn is_open(term: &Term) -> bool {
    matches!(term, Term::Var(_)) || term.op().is_some_and(Op::is_open_literal)
}

impl<'g> Goals<'g> {
    /// The goal that was begun last.
    #[inline(always)]
    fn current(&self) -> &Term {
        &goals_of(&self.all)[self.begun as usize - 1]
    }

    /// A part of that goal.
    #[inline]
    fn part(&self, pick: impl for<'t> Fn(&'t Term) -> &'t Term) -> Cow<'g, Term> {
        match &self.all {
            Cow::Borrowed(all) => Cow::Borrowed(pick(&goals_of(all)[self.begun as usize - 1])),
            Cow::Owned(_) => Cow::Owned(pick(self.current()).clone()),
        }
    }

    fn into_owned(self) -> Goals<'static> {
        Goals { all: Cow::Owned(self.all.into_owned()), begun: self.begun, base: self.base, then: self.then }
    }
}

impl<'g> Machine<'g> {
    #[inline(always)]
    pub fn new(condition: &'g Term, base: u32) -> Machine<'g> {
        let goals = Goals { all: Cow::Borrowed(condition), begun: 0, base, then: SOLVED };
        Machine { goals, continuations: SmallVec::new(), alternatives: SmallVec::new(), must_backtrack: false }
    }

    /// Lets go of the plans and rules that it has borrowed.
    pub fn into_owned(self) -> Machine<'static> {
        let alternative = |Alternative { goals, mark, continuations, depth, held, untried }: Alternative| Alternative {
            goals: goals.into_owned(),
            mark,
            continuations,
            depth,
            held,
            untried,
        };
        Machine {
            goals: self.goals.into_owned(),
            continuations: self.continuations.into_iter().map(Goals::into_owned).collect(),
            alternatives: self.alternatives.into_iter().map(alternative).collect(),
            must_backtrack: self.must_backtrack,
        }
    }

    /// The same machine, for the time in which it borrows again.
    pub fn lend<'h>(owned: Machine<'static>) -> Machine<'h> {
        let Machine { goals, continuations, alternatives, must_backtrack } = owned;
        let (continuations, alternatives) = (continuations.into_vec(), alternatives.into_vec());
        let (continuations, alternatives) = (SmallVec::from_vec(continuations), SmallVec::from_vec(alternatives));
        Machine { goals, continuations, alternatives, must_backtrack }
    }

    /// For a trail that was this long when it began, and is that long now.
    pub fn move_marks(&mut self, before: u32, now: u32) {
        self.alternatives.iter_mut().for_each(|it| it.mark.trail = it.mark.trail - before + now);
    }

    pub fn has_alternatives(&self) -> bool {
        !self.alternatives.is_empty()
    }

    /// Has it look for another solution than the one that it has just given.
    #[inline(always)]
    pub fn reject(&mut self) {
        self.must_backtrack = true;
    }

    /// Runs to the next solution, and says whether there is one. After a pause, the same call goes on from there.
    pub fn run<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>) -> Flow {
        loop {
            if self.must_backtrack {
                let Some(next) = self.alternatives.last() else { return Ok(false) };
                // A watched agent pauses where any other would, so not at a marker.
                if query.is_pause_due() && !matches!(next.untried, Untried::Conjunct(_)) {
                    return Err(Failure::pause());
                }
                self.must_backtrack = !self.backtrack(query)?;
            } else if let Some(next) = goals_of(&self.goals.all).get(self.goals.begun as usize) {
                if query.is_pause_due() && !is_marker(next) {
                    return Err(Failure::pause());
                }
                self.goals.begun += 1;
                self.must_backtrack = !self.begin_goal(query)?;
            } else {
                let Some(then) = self.continuations.get(self.goals.then as usize) else { return Ok(true) };
                self.goals = then.clone();
            }
        }
    }

    /// Begins the goal at which it paused once more, and no other. Says whether it had paused at a solution instead.
    pub fn repeat_goal<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>) -> Flow {
        let is_solved = self.goals.begun as usize == goals_of(&self.goals.all).len();
        if !is_solved {
            self.goals.begun += 1;
            self.must_backtrack = !self.begin_goal(query)?;
        }
        Ok(is_solved)
    }

    /// Says whether the goal has held so far.
    #[inline(always)]
    fn begin_goal<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>) -> Flow {
        let (goal, base, mark, depth) = (self.goals.current(), self.goals.base, query.mark(), query.depth);
        if let Some(holds) = query.decider().goal(goal, base) {
            return Ok(holds);
        }
        let result = match (goal.op(), goal.args()) {
            (Some(Op::Plain), _) if !goal.shape().arithmetic || has_only_sums(query, goal, base) => {
                return self.literal(query);
            }
            (Some(op), [left, right]) if op.is_relation() => query.relation(op, left, right, base),
            _ => self.other(query),
        };
        // A search inside it has paused, and is come back to by beginning the goal anew.
        if result.as_ref().is_err_and(|fault| fault.is_pause()) {
            query.undo(mark);
            (self.goals.begun, query.depth) = (self.goals.begun - 1, depth);
        }
        result
    }

    #[inline(never)]
    fn other<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>) -> Flow {
        let (goal, base) = (self.goals.current(), self.goals.base);
        match (goal.op(), goal.args()) {
            (Some(Op::Plain), _) => {
                // Its arithmetic is worked out once, not once for each belief.
                let goal = query.resolve(goal, base)?;
                self.enter(Cow::Owned(goal), 0);
                self.goals.begun = 1;
                return self.literal(query);
            }
            (Some(Op::And), _) => self.enter(self.goals.part(|and| and), base),
            (Some(Op::Not), [inner]) => {
                open_goal(query)?;
                let holds = query.holds(inner, base)?;
                query.depth -= 1;
                return Ok(!holds);
            }
            (Some(Op::Verbatim), [Term::Number(conjunct)]) => {
                let conjunct = *conjunct as u32;
                query.reach_conjunct(conjunct);
                self.offer(query, query.mark(), Untried::Conjunct(conjunct));
            }
            (Some(Op::Or), _) => return open_goal(query).map(|()| self.branch(query, 0)),
            (Some(Op::Call(_) | Op::Custom), _) => {
                open_goal(query)?;
                let (mark, began) = (query.mark(), query.out.steps);
                return match builtins::call(query, goal, base) {
                    Ok(Answers::One) => query.hold(mark, began).map(|()| true),
                    Ok(answers) => self.take(query, answers),
                    Err(fault) => query.pass_over(fault),
                };
            }
            _ if is_open(goal) => {
                open_goal(query)?;
                let goal = query.substitute(goal, base)?;
                if is_open(&goal) {
                    query.read(EVERYTHING);
                    let beliefs = Answers::clauses(goal, query.beliefs);
                    return self.take(query, beliefs);
                }
                self.enter(Cow::Owned(goal), 0);
            }
            _ => return Err(wrong("a condition", &query.substitute(goal, base)?)),
        }
        Ok(true)
    }

    /// Solves these goals before the rest of the present ones.
    #[inline(always)]
    fn enter(&mut self, all: Cow<'g, Term>, base: u32) {
        let is_last = self.goals.begun as usize == goals_of(&self.goals.all).len();
        let then = if is_last { self.goals.then } else { self.continuations.len() as u32 };
        let rest = std::mem::replace(&mut self.goals, Goals { all, begun: 0, base, then });
        if !is_last {
            self.continuations.push(rest);
        }
    }

    /// Notes that the present goal can be come back to.
    #[inline(always)]
    fn offer(&mut self, query: &Query<impl Asker>, mark: Mark, untried: Untried) {
        let (goals, continuations) = (self.goals.clone(), self.continuations.len() as u32);
        self.alternatives.push(Alternative {
            goals,
            mark,
            continuations,
            depth: query.depth,
            held: query.held,
            untried,
        });
    }

    #[inline(always)]
    fn backtrack<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>) -> Flow {
        let Some(Alternative { goals, mark, continuations, depth, held, untried }) = self.alternatives.pop() else {
            return Ok(false);
        };
        query.undo(mark);
        (query.depth, query.held, self.goals) = (depth, held, goals);
        self.continuations.truncate(continuations as usize);
        match untried {
            Untried::Clauses(cursor) => match self.goals.current().key().and_then(|key| query.beliefs.table(key)) {
                Some(table) => query.without_pausing(|query| self.clauses(query, table, cursor)),
                None => Ok(false),
            },
            Untried::Branches(first) => Ok(self.branch(query, first)),
            Untried::Answers(several) => self.next_answer(query, several),
            Untried::Conjunct(conjunct) => {
                query.leave_conjunct(conjunct);
                Ok(false)
            }
        }
    }

    fn branch(&mut self, query: &Query<impl Asker>, at: u32) -> bool {
        let count = self.goals.current().args().len() as u32;
        if at + 1 < count {
            self.offer(query, query.mark(), Untried::Branches(at + 1));
        }
        if at < count {
            self.enter(self.goals.part(|or| &or.args()[at as usize]), self.goals.base);
        }
        at < count
    }

    fn take(&mut self, query: &mut Query<impl Asker>, answers: Answers) -> Flow {
        match answers {
            Answers::Several(several) => self.next_answer(query, several),
            answers => Ok(matches!(answers, Answers::One)),
        }
    }

    fn next_answer(&mut self, query: &mut Query<impl Asker>, mut several: Box<Several>) -> Flow {
        let (mark, began) = (query.mark(), query.out.steps);
        let (holds, body) = match several.next(query) {
            Ok(Some(answer)) => answer,
            Ok(None) => return Ok(false),
            Err(fault) => return query.pass_over(fault),
        };
        if !several.is_used_up() {
            self.offer(query, mark, Untried::Answers(several));
        }
        query.hold(mark, began)?;
        if let Some(body) = body {
            self.enter(Cow::Owned(body), 0);
        }
        Ok(holds)
    }

    #[inline(always)]
    fn literal<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>) -> Flow {
        let (goal, base) = (self.goals.current(), self.goals.base);
        let Some(key) = goal.key() else { return Ok(false) };
        open_goal(query)?;
        if key == TRUE {
            return Ok(true);
        }
        query.decider().read(key, goal, base);
        let table = query.beliefs.table(key);
        let index = match table {
            Some(table) if table.is_large() => query.without_pausing(|query| query.best_index(table, goal, base))?,
            _ => None,
        };
        let cursor = Cursor { from: Position::MIN, index, matched: 0 };
        match table {
            _ if INNER.contains(&key) => self.inner_belief(query, key, cursor),
            Some(table) => query.without_pausing(|query| self.clauses(query, table, cursor)),
            None => Ok(false),
        }
    }

    /// What is read off the agent's state goes before what it believes under the same name.
    #[inline(never)]
    fn inner_belief(&mut self, query: &mut Query<impl Asker>, key: Key, cursor: Cursor) -> Flow {
        self.offer(query, query.mark(), Untried::Clauses(cursor));
        let (goal, base) = (self.goals.current(), self.goals.base);
        let answers = query.without_pausing(|query| Asker::inner_belief(query, key, goal, base))?;
        self.take(query, answers)
    }

    /// Takes the first clause from the cursor on that fits the present goal.
    #[inline(never)]
    fn clauses<'q: 'g>(&mut self, query: &mut Query<'q, impl Asker>, table: &'q Table, cursor: Cursor) -> Flow {
        let (goal, base, mark) = (self.goals.current(), self.goals.base, query.mark());
        let probe = cursor.index.and_then(|(argument, print)| table.probe(argument as usize, print));
        let (mut next, mut matched) = (table.next(cursor.from, probe), cursor.matched);

        while let Some((position, belief)) = next {
            query.spend(1)?;
            next = table.next(position + 1, probe);
            let own = mark.slots;
            let fits = match query.unify_head(goal, base, belief)? {
                true if let Some(sought) = one_of_several(goal, belief) => {
                    let sought = query.resolve(sought, base)?;
                    if let Some((from, _)) = next {
                        self.offer(query, mark, Untried::Clauses(Cursor { from, matched: 0, ..cursor }));
                    }
                    let answers = Answers::members(query, &sought, &belief.annotations())?;
                    return self.take(query, answers);
                }
                true if !goal.annotations().is_nil() => annotations_fit(query, (goal, base), (belief, own), matched)?,
                fits => fits.then_some(false),
            };
            let Some(may_fit_again) = fits else {
                matched = 0;
                query.undo(mark);
                continue;
            };
            let untried = if may_fit_again { Some((position, matched + 1)) } else { next.map(|(from, _)| (from, 0)) };
            if let Some((from, matched)) = untried {
                self.offer(query, mark, Untried::Clauses(Cursor { from, matched, ..cursor }));
            }
            if let Some(body) = belief.body() {
                self.enter(Cow::Borrowed(body), own);
            }
            return Ok(true);
        }
        Ok(false)
    }
}

/// The one annotation that a goal asks of a ground fact, which may have very many.
#[inline(always)]
fn one_of_several<'t>(goal: &'t Term, belief: &Belief) -> Option<&'t Term> {
    let Term::Cons(wanted) = goal.annotations() else { return None };
    let is_such =
        wanted.tail.is_nil() && belief.sole_source().is_none() && belief.slots == 0 && belief.body().is_none();
    is_such.then_some(&wanted.head)
}

/// Whether a goal's arithmetic is quicker to work out for each of its few clauses than to build a goal without.
#[inline(never)]
fn has_only_sums(query: &Query<impl Asker>, goal: &Term, base: u32) -> bool {
    let is_sum =
        |arg: &Term| matches!(arg, Term::Struct(sum) if operands::worked_out(sum, (&query.vars[..], base)).is_some());
    goal.annotations().is_nil()
        && goal.args().iter().all(|arg| !arg.shape().arithmetic || is_sum(arg))
        && goal.key().and_then(|key| query.beliefs.table(key)).is_none_or(|table| table.len() <= 2)
}

/// Matches a goal's annotations in one more way than `matched`. If there is one, says whether there may be another.
#[inline(never)]
fn annotations_fit(
    query: &mut Query<impl Asker>,
    (goal, base): (&Term, u32),
    (belief, own): (&Belief, u32),
    mut matched: u32,
) -> Fallible<Option<bool>> {
    if let (Some(wanted), Some(source)) = (only_source(goal.annotations()), belief.sole_source()) {
        query.spend(3)?;
        return Ok(query.unify(wanted, base, source, 0)?.then_some(false));
    }
    let offered = query.resolve(&belief.annotations(), own)?;
    let fits = query.match_annotations(goal.annotations(), base, &offered, &mut matched)?;
    Ok(fits.then(|| offered.items().nth(1).is_some()))
}

/// Counts a goal, which stays open until the machine goes back over it.
#[inline(always)]
fn open_goal(query: &mut Query<impl Asker>) -> Fallible {
    query.spend(1)?;
    query.depth += 1;
    if query.depth > query.most_depth { Err(too_many_goals(query)) } else { Ok(()) }
}

#[cold]
fn too_many_goals(query: &Query<impl Asker>) -> Fault {
    over_limit(query.shared.settings.limits.depth, "open goals in one query: does a rule call itself for ever?")
}

impl<A: Asker> Query<'_, A> {
    /// As in Jason, a mistake in a call only makes it false. The author is still told.
    fn pass_over(&mut self, fault: Fault) -> Flow {
        if fault.blame != Blame::Mistake {
            return Err(fault);
        }
        self.out.passed_over.get_or_insert(fault);
        Ok(false)
    }
}
