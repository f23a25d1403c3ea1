//! Variables that occur only once. Most name an argument that is ignored, so each needs a second sign of a slip.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::Likeness;
use super::uses::{Use, Uses, Variable};
use super::{Lint, Linter, MOST_COMPARED, Predicate, is_plain, predicate, spelled};
use crate::analysis::mention::Role;
use crate::source::Span;
use crate::syntax::{Item, Node};
use crate::term::Op;

/// An argument of a predicate.
type Slot<'a> = (Predicate<'a>, usize);

/// How the whole program uses names. A slip is a name that breaks these habits.
#[derive(Default)]
pub(super) struct Habits<'a> {
    /// How many variables have each name.
    variables: FxHashMap<&'a str, usize>,
    /// The names that some declaration writes more than once.
    repeated: FxHashSet<&'a str>,
    /// How often each name is written in each slot.
    slots: FxHashMap<(Slot<'a>, &'a str), usize>,
    /// How often each constant is written.
    constants: FxHashMap<&'a str, usize>,
    /// The slots in which a plan or a rule needs a value.
    inputs: FxHashSet<Slot<'a>>,
}

/// Why a variable that occurs once looks like a slip.
enum Sign<'a> {
    /// Another variable of its declaration was probably meant.
    Twin(&'a str),
    /// It is passed to a plan or a rule that needs a value.
    Input(Predicate<'a>),
    /// It stands in an initial belief or goal.
    Initial,
    /// Another part of its behavior has a variable of this name.
    OtherPart,
}

fn slot<'a>(place: &Use<'a>) -> Option<Slot<'a>> {
    Some((predicate(place.holder), place.position().filter(|_| is_plain(place.holder))?))
}

impl<'a> Habits<'a> {
    pub fn learn(&mut self, uses: &Uses<'a>, inputs: Vec<Slot<'a>>) {
        self.inputs.extend(inputs);
        for variable in &uses.variables {
            *self.variables.entry(variable.name).or_default() += 1;
            self.repeated.extend((variable.uses.len() > 1).then_some(variable.name));
            for slot in variable.uses.iter().filter_map(slot) {
                *self.slots.entry((slot, variable.name)).or_default() += 1;
            }
        }
        uses.constants.iter().for_each(|(own, _)| *self.constants.entry(own.node.name()).or_default() += 1);
    }

    fn is_rare(&self, variable: &Variable) -> bool {
        self.variables[variable.name] == 1
    }

    fn count(&self, slot: Slot<'a>, name: &'a str) -> usize {
        self.slots.get(&(slot, name)).copied().unwrap_or_default()
    }

    /// Whether `usual` is the name that other declarations write where `odd` stands, and none writes `odd` there.
    fn is_in_place_of(&self, odd: &Variable<'a>, usual: &Variable<'a>) -> bool {
        let Some(place) = odd.only_use().as_ref().and_then(slot) else { return false };
        let here = usual.uses.iter().take(MOST_COMPARED).filter(|own| slot(own) == Some(place)).count();
        // `OtherType` says that it is not `Type`.
        let is_qualified = odd.name.starts_with(usual.name) || odd.name.ends_with(usual.name);
        here == 0 && !is_qualified && self.count(place, usual.name) > 0 && self.count(place, odd.name) == 1
    }

    /// Whether the name of one that occurs once is a slip for the other's.
    fn is_slip(&self, likeness: Likeness, once: &Variable<'a>, other: &Variable<'a>) -> bool {
        let both_once = other.only_use().is_some();
        if likeness == Likeness::Unlike && !both_once {
            return false;
        }
        let is_beside = other.uses.iter().take(MOST_COMPARED).any(|own| own.is_beside(&once.uses[0]));
        let is_rare = self.is_rare(once) || both_once && self.is_rare(other);
        match likeness {
            Likeness::Same => !is_beside || !other.name.starts_with('_'),
            _ if is_beside || other.name.starts_with('_') => false,
            // A slip may have been copied with its plan.
            Likeness::Near => is_rare || !self.repeated.contains(once.name),
            Likeness::Related => both_once && is_rare || self.is_in_place_of(once, other),
            Likeness::Unlike => self.is_in_place_of(once, other),
        }
    }

    fn twin(&self, uses: &Uses<'a>, at: usize) -> Option<&'a str> {
        let once = &uses.variables[at];
        let all = uses.around(at).map(|other| (once.spelling.likeness(&other.spelling), other));
        let twins = all.filter(|(likeness, other)| self.is_slip(*likeness, once, other));
        twins.max_by_key(|(likeness, _)| *likeness).map(|(_, other)| other.name)
    }

    /// The variable that a constant stands for, if it is written nowhere else and so can match nothing.
    fn lowered(&self, uses: &Uses<'a>, constant: &Use<'a>, part: Option<usize>) -> Option<&'a str> {
        let is_argument = constant.holder.op().is_some_and(|op| {
            matches!(op, Op::Plain | Op::Call(_) | Op::Custom) || op.is_relation() || op.is_arithmetic()
        });
        let name = Some(constant.node.name()).filter(|name| is_argument && self.constants[name] == 1)?;
        let namesakes = uses.named(&with_first(name, char::to_uppercase)).iter().take(MOST_COMPARED);
        let meant = namesakes.map(|at| &uses.variables[*at]).find(|own| own.is_seen_in(part))?;
        let is_beside = meant.uses.iter().take(MOST_COMPARED).any(|own| own.is_beside(constant));
        // There are few letters, so `a` and `A` meet by chance.
        (!is_beside && (name.len() > 1 || meant.only_use().is_some())).then_some(meant.name)
    }

    /// Whether it looks like a constant with a capital: no other variable has its name, or a constant does.
    fn is_raised(&self, variable: &Variable) -> bool {
        self.is_rare(variable) || self.constants.contains_key(&*with_first(variable.name, char::to_lowercase))
    }
}

fn with_first<C: Iterator<Item = char>>(name: &str, case: fn(char) -> C) -> String {
    name.chars().take(1).flat_map(case).chain(name.chars().skip(1)).collect()
}

impl<'a> Linter<'a> {
    /// `told` are the names that another warning has spoken of.
    pub(super) fn used_once(
        &mut self,
        item: &Item,
        uses: &Uses<'a>,
        habits: &Habits<'a>,
        mut told: FxHashSet<&'a str>,
    ) {
        for (constant, part) in &uses.constants {
            if let Some(meant) = habits.lowered(uses, constant, *part).filter(|meant| told.insert(*meant)) {
                self.warn(Lint::UsedOnce, constant.node.span, |_| {
                    let message = format!("the constant `{}` is used only once", constant.node.name());
                    (message, format!("did you mean the variable `{meant}`?"))
                });
            }
        }
        let mut once: Vec<_> = (0..).zip(&uses.variables).filter(|(_, own)| own.only_use().is_some()).collect();
        // Of two that are slips for each other, the rarer name is the wrong one, or else the later.
        once.sort_by_key(|(at, own)| (habits.variables[own.name], std::cmp::Reverse(*at)));
        for (at, variable) in once {
            if told.contains(variable.name) || self.is_full() {
                continue;
            }
            let (name, place) = (variable.name, variable.uses[0]);
            let sign = (habits.twin(uses, at).map(Sign::Twin))
                .or_else(|| self.input(&place, habits).map(Sign::Input))
                .or_else(|| self.unused_result(item, uses, at).map(Sign::Twin))
                .or_else(|| (self.is_initial(item, uses) && habits.is_raised(variable)).then_some(Sign::Initial))
                .or_else(|| {
                    (uses.named(name).len() > 1 && looks_shared(item, place.node.span)).then_some(Sign::OtherPart)
                });
            let Some(sign) = sign else { continue };
            if let Sign::Twin(other) = sign
                && !told.insert(other)
                && uses.named(other).iter().all(|at| uses.variables[*at].uses.len() == 1)
            {
                continue;
            }
            self.warn(Lint::UsedOnce, place.node.span, |_| {
                (format!("the variable `{name}` is used only once"), sign.hint(name))
            });
        }
    }

    /// The goal or the rule that needs a value in this place.
    fn input(&self, place: &Use<'a>, habits: &Habits<'a>) -> Option<Predicate<'a>> {
        let (callee, _) = slot(place).filter(|slot| habits.inputs.contains(slot))?;
        let is_call = |role| self.has_role(place.holder, role);
        (is_call(Role::Posted) || is_call(Role::Read) && self.rules.contains_key(&callee)).then_some(callee)
    }

    /// A variable that is computed and never used, if this one stands where a result goes: in the head of a rule, or
    /// in a later goal.
    fn unused_result(&self, item: &Item, uses: &Uses<'a>, at: usize) -> Option<&'a str> {
        let place = uses.variables[at].uses[0];
        let is_answer = matches!(item, Item::Belief(head, Some(_)) if std::ptr::eq(head, place.holder));
        let is_posted = self.has_role(place.holder, Role::Posted);
        let is_result = |own: Use| {
            let is_computed = own.holder.op() == Some(Op::Unify) && own.position() == Some(0);
            is_computed && (is_answer || is_posted && own.node.span < place.node.span)
        };
        uses.around(at).find(|other| other.only_use().is_some_and(is_result)).map(|other| other.name)
    }

    /// A fact that goes with rules, or that repeats a variable, is a case of a definition.
    fn is_initial(&self, item: &Item, uses: &Uses) -> bool {
        let is_case = |fact: &Node| {
            self.rules.contains_key(&predicate(fact)) || uses.variables.iter().any(|own| own.uses.len() > 1)
        };
        matches!(item, Item::Goal(_)) || matches!(item, Item::Belief(fact, None) if !is_case(fact))
    }
}

/// The condition of a rule or a block may well ignore an argument. Elsewhere the name looks like that of another part.
fn looks_shared(item: &Item, span: Span) -> bool {
    let Item::Behavior(behavior) = item else { return false };
    let holds = |part: &Node| part.span.start <= span.start && span.end <= part.span.end;
    let rule = behavior.rules.partition_point(|rule| rule.condition.span.end < span.end);
    let mut headings = behavior.blocks.iter().flat_map(|block| block.case.iter().chain(&block.context));
    !behavior.rules.get(rule).is_some_and(|rule| holds(&rule.condition)) && !headings.any(holds)
}

impl Sign<'_> {
    fn hint(&self, name: &str) -> String {
        let mark = format!("if any value will do, write `_` or `_{name}`");
        match self {
            Sign::Twin(other) => format!("did you mean `{other}`? Or, {mark}"),
            Sign::Input(callee) => format!("nothing gives it a value, and `{}` needs one here", spelled(*callee)),
            Sign::Initial => format!("a constant begins with a small letter; {mark}"),
            Sign::OtherPart => format!("the parts of a behavior share only the variables of its heading; {mark}"),
        }
    }
}
