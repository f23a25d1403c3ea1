//! The language's own words, by where they stand, for hover and completion.

use mind_lang::analysis::Place;

pub(super) struct Word {
    /// How it is written. This begins with the word.
    pub usage: &'static str,
    pub text: &'static str,
}

impl Word {
    pub fn name(&self) -> &'static str {
        self.usage.split([' ', '(', '[', '.']).next().unwrap_or_default()
    }
}

macro_rules! words {
    ($($usage:literal $text:literal)*) => { &[$(Word { usage: $usage, text: $text }),*] };
}

pub(super) fn find(place: Place, name: &str, arity: usize) -> Option<&'static Word> {
    let name = if name == "behaviour" { "behavior" } else { name };
    // A built-in belief is one only with its own number of arguments.
    let fits = |word: &&Word| place != Place::Condition || name == "not" || word.usage.split(',').count() == arity;
    at(place).iter().filter(fits).find(|word| word.name() == name)
}

pub(super) fn at(place: Place) -> &'static [Word] {
    match place {
        Place::Top => TOP,
        Place::Clause => CLAUSES,
        Place::Heading => HEADINGS,
        Place::Need => NEEDS,
        Place::Claim => CLAIMS,
        Place::EmotionClause => EMOTIONS,
        Place::PlanFlag => PLAN_FLAGS,
        Place::Lookahead => LOOKAHEADS,
        Place::EffectFlag => EFFECT_FLAGS,
        Place::RuleFlag => RULE_FLAGS,
        Place::Directive => DIRECTIVES,
        Place::Step => STEPS,
        Place::Condition => CONDITIONS,
        _ => &[],
    }
}

const TOP: &[Word] = words! {
    "behavior NAME [: Context] { ... }" "A plan for `+!NAME` whose body is prioritised rules inside a state machine of phases. Only `execute` is required. It succeeds by `until` or `.done`."
    "joint NAME [: Context] { ... }" "A behavior with several members, one for each `role`. It begins once all roles are filled, and ends for all when it ends for one."
    "emotion NAME[(Variable, ...)] { ... }" "A level from 0 to 1 that drifts at a rate, is moved by `.feel`, and keeps a belief for each threshold. With arguments, it has a level for each value of them."
    "effect [cost(N)] Action [: Context] [<- Steps]." "What a search under `lookahead` imagines an action or a behavior to need and to change. The first effect that applies counts. Percepts stay the truth."
    "remember Pattern for Time." "A percept that matches is believed for this long after it was last perceived, and any other belief for this long after it was last added."
};

const CLAUSES: &[Word] = words! {
    "priority N." "A higher priority takes the body from a lower one. The default is 0."
    "uses CHANNEL, ... ." "Claims these channels alone, so that others can run beside it. Without this it claims the whole body."
    "needs CLASS[Time] & ... | ... ." "The objects to fetch and wield first: alternatives (`|`) of sets (`&`), each class with a time to search. They are put back afterwards."
    "claims CLASS[Time] & ... | ... ." "The slots of objects and the tokens that it must hold before it begins: alternatives (`|`) of sets (`&`), each with a time to wait. It waits without the body, and the rule that led to it is passed over meanwhile."
    "role Variable [: Condition]." "A member of a joint behavior, whose name the variable holds. The first is whoever posts the goal. The condition is asked of each candidate's own beliefs."
    "gather Time." "A joint behavior fails with `no_partner` unless its roles are filled within this time. The default is 10s."
    "inertia Share." "A scored rule must beat the running one's score by this share. The default is 0.1."
    "weighted." "A new choice among scored rules is drawn in proportion to the scores."
    "rescore Time." "A scored rule that reads a drifting level, the clock or chance is worked out again this often. The default is 500ms."
    "until Condition." "The behavior succeeds once this holds, whoever brought it about."
    "while Condition." "The behavior fails once this does not hold."
    "timeout Time." "The behavior fails after this long."
    "deadline Time." "`terminate` and `switch_out` are cut off after this long. The default is 5s."
    "persistent." "With no rule left to run, the behavior idles in place of failing."
    "slack N." "It may go before a waiting behavior whose priority is up to N higher, if it needs what is already carried."
    "prepare none." "It fetches nothing ahead for the behaviors below it, or for waiting ones."
    "init { Steps }" "Runs first, after the needed objects have been fetched and wielded."
    "execute [Role] { Condition -> Steps. ... }" "The rules. The first whose condition holds runs, for as long as it holds and no earlier one does."
    "terminate [success|failure|dropped] { Steps }" "Runs on every way out, before what is in hand is stowed."
    "finish { Steps }" "Decides what to keep, with `.keep(Object)`."
    "cleanup { Steps }" "Runs last, before what was taken is put back."
    "switch_out [to NAME] { Steps }" "Runs when something of higher priority takes the body, before what is in hand is stowed."
    "switched { Steps }" "Runs while it waits for the body again, on idle channels only."
    "switch_in [from NAME] { Steps }" "Runs when it gets the body back, after its needs are restored."
    "emergency +Event | : Condition { Steps }" "Cancels the running action at once, runs these steps, and goes back."
};

const HEADINGS: &[Word] = words! {
    "only" "The block replaces the phase's default, in place of adding to it."
    "to NAME" "For `switch_out`: only when this behavior, goal or label takes the body."
    "from NAME" "For `switch_in`: only when this behavior, goal or label had the body."
    "success" "For `terminate`: only after `until` or `.done`."
    "failure" "For `terminate`: only after the behavior failed."
    "dropped" "For `terminate`: only after its goal or the rule above it was given up."
};

const NEEDS: &[Word] = words! {
    "seen(Class)" "An object of the class has only to be perceived."
    "offering(Need)" "Takes the object that advertises most for this need."
};

const CLAIMS: &[Word] = words! {
    "token(Term[, N])" "A right that at most N agents hold at a time. N is 1 if left out."
    "offering(Need)" "Takes a slot of the free object that advertises most for this need."
};

const EMOTIONS: &[Word] = words! {
    "start Level." "The first level, from 0 to 1. The default is 0."
    "rate Change [while Condition]." "The change in each second. The first rate whose condition holds applies."
    "halflife Time." "While no rate applies, the level comes half of the way back to `start` in this time."
    "while Condition" "The rate applies only while this holds."
    "above Level [until Level]." "The belief before it holds while the level is above this."
    "below Level [until Level]." "The belief before it holds while the level is below this."
    "until Level" "Once the belief holds, it lets go only at this level."
};

const PLAN_FLAGS: &[Word] = words! {
    "priority(N)" "A higher priority takes channels from a lower one. The default is 0."
    "maintain(Condition)" "The plan fails once this does not hold."
    "single[(Variable, ...)]" "While another intention runs this plan, it is passed over for the next. With variables, one may run for each of their values."
    "expires(Time)" "The plan is dropped unless it has begun to act within this time."
    "resume" "When it is preempted, the plan waits and issues its action again, in place of failing."
    "atomic" "No other intention of the agent runs meanwhile."
    "lookahead[(cheapest)]" "The plan applies only if there is a way to its end: a choice of plans and bindings for everything below it, by what `effect` says that actions do. The way is repaired when beliefs change."
};

const LOOKAHEADS: &[Word] = words! {
    "cheapest" "Takes the way whose costs add up to the least, in place of the first in written order."
};

const EFFECT_FLAGS: &[Word] = words! {
    "cost(N)" "What the action adds to a way under `lookahead(cheapest)`: 0 or more, and 0 if left out. It may use the effect's variables."
};

const RULE_FLAGS: &[Word] = words! {
    "sticky" "The condition is needed only to start."
    "uninterruptible" "Earlier rules wait until this one has ended."
    "timeout(Time)" "The rule fails after this long."
    "cooldown(Time[, Variable, ...])" "After it has run, the rule is passed over for this long. With variables, only for the values that they had."
    "resume" "After a switch or an emergency, the rule goes on from the interrupted action, and repeats no finished step."
    "score(Value)" "Of neighbouring scored rules, the instance with the highest score runs. A score that is not above 0 is no instance."
    "min(Value)" "Prefers the bindings with the least value."
    "max(Value)" "Prefers the bindings with the greatest value."
};

const DIRECTIVES: &[Word] = words! {
    "include(\"File\"[, Namespace])" "Reads another file here. Its path is relative to this one."
    "namespace(Name[, local])" "Declares a namespace. A local one is private to this file."
    "begin namespace(Name[, local])" "What follows, up to `{ end }`, is in this namespace."
    "end" "Ends what `{ begin ... }` began."
};

const STEPS: &[Word] = words! {
    "if (Condition) { Steps }" "Runs the steps if the condition holds, with its first bindings."
    "elif (Condition) { Steps }" "Is tried if no condition before it held."
    "else { Steps }" "Runs if no condition before it held."
    "for (Condition) { Steps }" "Runs the steps once for each solution of the condition."
    "while (Condition) { Steps }" "Runs the steps again and again, for as long as the condition holds."
};

const CONDITIONS: &[Word] = words! {
    "not Condition" "Holds if the condition has no solution. It binds nothing."
    "doing(Action)" "Holds while the body carries out the action."
    "emotion(Name, Level)" "Gives an emotion's level. In a condition that is watched, a threshold's belief is cheaper."
    "phase(Goal, Phase)" "Gives the phase that the behavior for a goal is in."
    "using(Class, Object)" "Gives the object that was chosen for a class in `needs` or `claims`."
    "place_in_queue(Class, N)" "Holds while a behavior waits for a claim. N is 1 for the next to be served."
    "slots(Object, N)" "Says how many agents may hold the object at a time. The default is 1."
    "claimed(Object)" "An agent who believes this passes the object over."
    "game_claims(Object, Who)" "A percept for the whole world, with which the game holds a slot of an object, or a token."
    "unavailable(Class)" "Holds while no object of the class can be had."
    "taken_from(Object, Place)" "Gives the place from which a behavior took an object."
};
