//! The one table of internal actions and functions. Dispatch, checking, hover and the reference page all read it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Where an internal action may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In conditions and bodies: it computes, and may have several answers.
    Anywhere,
    /// In bodies alone: it changes the agent, or waits.
    Body,
}

const MANY: usize = usize::MAX;

macro_rules! table {
    ($(#[$doc:meta])* $kind:ident {
        $($subject:literal { $($id:ident $name:literal $arity:expr, $place:ident, $usage:literal $text:literal;)* })*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $kind { $($(#[doc = $text] $id,)*)* }

        impl $kind {
            /// Every one, grouped by subject.
            pub const ALL: &[$kind] = &[$($($kind::$id,)*)*];

            /// The one with this name.
            pub fn named(name: &str) -> Option<$kind> {
                match name { $($($name => Some($kind::$id),)*)* _ => None }
            }

            /// Its name in programs.
            pub fn name(self) -> &'static str {
                match self { $($($kind::$id => $name,)*)* }
            }

            /// How many arguments it takes.
            pub fn arity(self) -> RangeInclusive<usize> {
                match self { $($($kind::$id => $arity,)*)* }
            }

            /// Where it may stand.
            #[inline]
            pub fn place(self) -> Place {
                match self { $($($kind::$id => Place::$place,)*)* }
            }

            /// The heading that it stands under in the reference.
            pub fn subject(self) -> &'static str {
                match self { $($($kind::$id => $subject,)*)* }
            }

            /// Its arguments: `+` is given, `-` is returned, and `?` is either.
            pub fn usage(self) -> &'static str {
                match self { $($($kind::$id => $usage,)*)* }
            }

            /// What it does.
            pub fn text(self) -> &'static str {
                match self { $($($kind::$id => $text,)*)* }
            }
        }
    };
}

table! {
    /// A standard internal action.
    Builtin {
        "The body" {
            Start ".start" 1..=1, Body, "(+Action)" "Starts an action without waiting for it. It runs until `.stop`, or until this intention ends.";
            Stop ".stop" 1..=1, Body, "(?Action)" "Cancels the matching actions that `.start` began.";
            Sense ".sense" 1..=2, Body, "(?Pattern[, -List])" "Asks the body and waits. Unifies with the first answer or fails; with a list, gives all answers.";
            Feel ".feel" 2..=2, Body, "(+Emotion, +Change)" "Moves an emotion's level, within 0 to 1.";
            Keep ".keep" 1..=1, Body, "(+Object)" "Keeps an object out of this behavior's cleanup.";
        }
        "Goals and intentions" {
            Wait ".wait" 1..=3, Body, "(?What[, +Timeout[, -Elapsed]])" "Waits for a time in milliseconds, an event such as `{+b}`, or a condition. Fails on a timeout, unless Elapsed is given.";
            Done ".done" 0..=0, Body, "" "Ends the current goal or behavior with success.";
            Fail ".fail" 0..=MANY, Anywhere, "(+Annotation...)" "Fails, and hands its arguments to the `-!` plan as annotations.";
            SucceedGoal ".succeed_goal" 1..=1, Body, "(?Goal)" "Ends the matching goals as if they had been achieved.";
            FailGoal ".fail_goal" 1..=1, Body, "(?Goal)" "Makes the matching goals fail.";
            DropIntention ".drop_intention" 0..=1, Body, "([?Goal])" "Drops the intentions that pursue the goal, or this one.";
            DropDesire ".drop_desire" 1..=1, Body, "(?Goal)" "Drops the intentions that pursue the goal, and its pending events.";
            DropEvent ".drop_event" 1..=1, Body, "(?Goal)" "Drops the pending events for the goal.";
            DropAllIntentions ".drop_all_intentions" 0..=0, Body, "" "Drops every other intention.";
            DropAllDesires ".drop_all_desires" 0..=0, Body, "" "Drops every other intention, and every pending event.";
            DropAllEvents ".drop_all_events" 0..=0, Body, "" "Drops every pending event.";
            Intend ".intend" 1..=1, Anywhere, "(?Goal)" "Holds for each goal that an intention pursues.";
            Desire ".desire" 1..=1, Anywhere, "(?Goal)" "Holds for each goal that is pursued or pending.";
            Suspend ".suspend" 0..=1, Body, "([?Goal])" "Suspends the intentions that pursue the goal, or this one.";
            Resume ".resume" 1..=1, Body, "(?Goal)" "Resumes the suspended intentions that pursue the goal.";
            Suspended ".suspended" 2..=2, Anywhere, "(?Goal, -Reason)" "Holds for each goal whose intention is suspended or waits.";
            Prioritise ".prioritise" 2..=2, Body, "(?Goal, +Priority)" "Gives the intentions that pursue the goal a priority, in place of the written ones.";
            At ".at" 2..=2, Body, "(+When, +Event)" "Raises an event later, as in `.at(\"now +3 s\", {+!wake})`.";
        }
        "Beliefs" {
            Abolish ".abolish" 1..=1, Body, "(?Pattern)" "Removes every matching belief, whatever its source.";
            Findall ".findall" 3..=3, Anywhere, "(?Term, ?Condition, -List)" "Lists the term for each solution of the condition.";
            Setof ".setof" 3..=3, Anywhere, "(?Term, ?Condition, -List)" "Lists the term for each solution, sorted and without repeats.";
            Count ".count" 2..=2, Anywhere, "(?Condition, -Count)" "Counts the solutions of the condition.";
        }
        "Plans" {
            AddPlan ".add_plan" 1..=3, Body, "(+Plan[, +Source[, +Where]])" "Adds a plan or a list of plans, at the `end` or the `begin`.";
            RemovePlan ".remove_plan" 1..=2, Body, "(+Label[, +Source])" "Removes the plans with this label, or with these labels.";
        }
        "Messages and agents" {
            Send ".send" 3..=5, Body, "(+Receiver, +Performative, ?Content[, -Answer[, +Timeout]])" "Sends a message to an agent or a list of agents. With Answer, an ask waits for the reply.";
            Broadcast ".broadcast" 2..=2, Body, "(+Performative, ?Content)" "Sends a message to every other agent.";
            MyName ".my_name" 1..=1, Anywhere, "(-Name)" "Gives this agent's name.";
            AllNames ".all_names" 1..=1, Anywhere, "(-Names)" "Lists the agents of this world.";
            StopMas ".stopMAS" 0..=2, Body, "([+Delay[, +Code]])" "Ends a run of `mindwire exec`.";
        }
        "Lists" {
            Member ".member" 2..=2, Anywhere, "(?Item, +List)" "Holds for each item of the list.";
            Length ".length" 2..=2, Anywhere, "(+ListOrString, -Length)" "Gives the length of a list or a string.";
            Concat ".concat" 2..=MANY, Anywhere, "(+Part..., -Whole)" "Joins lists into a list, or anything else into a string.";
        }
        "Numbers" {
            Range ".range" 3..=4, Anywhere, "(?Number, +First, +Last[, +Step])" "Holds for each whole number from the first to the last.";
            Random ".random" 1..=1, Anywhere, "(-Number)" "Draws a number from 0 up to 1, from this agent's own stream.";
        }
        "Terms" {
            Ground ".ground" 1..=1, Anywhere, "(?Term)" "Holds if the term has no unbound variable.";
        }
        "Output" {
            Print ".print" 0..=MANY, Anywhere, "(?Term...)" "Prints its arguments as one line.";
            Println ".println" 0..=MANY, Anywhere, "(?Term...)" "The same as `.print`.";
        }
    }
}

table! {
    /// A function that stands for a number.
    Function {
        "Functions" {
            Abs "math.abs" 1..=1, Anywhere, "(+X)" "The absolute value.";
            Sqrt "math.sqrt" 1..=1, Anywhere, "(+X)" "The square root.";
            Round "math.round" 1..=1, Anywhere, "(+X)" "The nearest whole number. Halves go up.";
            Floor "math.floor" 1..=1, Anywhere, "(+X)" "The whole number at or below.";
            Ceil "math.ceil" 1..=1, Anywhere, "(+X)" "The whole number at or above.";
            Log "math.log" 1..=1, Anywhere, "(+X)" "The natural logarithm.";
            Sin "math.sin" 1..=1, Anywhere, "(+Radians)" "The sine.";
            Cos "math.cos" 1..=1, Anywhere, "(+Radians)" "The cosine.";
            Tan "math.tan" 1..=1, Anywhere, "(+Radians)" "The tangent.";
            Asin "math.asin" 1..=1, Anywhere, "(+X)" "The arc sine, in radians.";
            Acos "math.acos" 1..=1, Anywhere, "(+X)" "The arc cosine, in radians.";
            Atan "math.atan" 1..=1, Anywhere, "(+X)" "The arc tangent, in radians.";
            Pi "math.pi" 0..=0, Anywhere, "" "The number pi.";
            E "math.e" 0..=0, Anywhere, "" "Euler's number.";
            Min "math.min" 1..=2, Anywhere, "(+ListOrX[, +Y])" "The least of a list, or of two numbers.";
            Max "math.max" 1..=2, Anywhere, "(+ListOrX[, +Y])" "The greatest of a list, or of two numbers.";
            Sum "math.sum" 1..=1, Anywhere, "(+List)" "The sum of a list's numbers.";
            Average "math.average" 1..=1, Anywhere, "(+List)" "The mean of a list's numbers.";
            Mean "math.mean" 1..=1, Anywhere, "(+List)" "The same as `math.average`.";
            Median "math.median" 1..=1, Anywhere, "(+List)" "The median of a list's numbers.";
            StdDev "math.std_dev" 1..=1, Anywhere, "(+List)" "The sample standard deviation of a list's numbers.";
            Random "math.random" 0..=1, Anywhere, "([+Max])" "A number from 0 up to Max, or up to 1.";
            Time "system.time" 0..=0, Anywhere, "" "World time in milliseconds.";
            Length ".length" 1..=1, Anywhere, "(+ListOrString)" "The length of a list or a string.";
            Count ".count" 1..=1, Anywhere, "(?Condition)" "The number of solutions of the condition.";
        }
    }
}
