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

/// What an internal action is about: a section of the reference, and a file of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the table gives each its heading")]
pub enum Group {
    Body,
    Goals,
    Beliefs,
    Plans,
    Agents,
    Lists,
    Strings,
    Collections,
    Numbers,
    Terms,
    Output,
    Functions,
}

const MANY: usize = usize::MAX;

macro_rules! table {
    ($(#[$doc:meta])* $kind:ident {
        $($group:ident $subject:literal { $($id:ident $name:literal $arity:expr, $place:ident, $usage:literal $text:literal;)* })*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

            /// The group that it belongs to.
            #[inline]
            pub fn group(self) -> Group {
                match self { $($($kind::$id => Group::$group,)*)* }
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
        Body "The body" {
            Start ".start" 1..=1, Body, "(+Action)" "Starts an action without waiting for it. It runs until `.stop`, or until the rule, the behavior or else the intention that began it ends.";
            Stop ".stop" 1..=1, Body, "(?Action)" "Cancels the matching actions that `.start` began.";
            Sense ".sense" 1..=2, Body, "(?Pattern[, -List])" "Asks the body and waits. Unifies with the first answer or fails; with a list, gives all answers.";
            Feel ".feel" 2..=2, Body, "(+Emotion, +Change)" "Moves an emotion's level, within 0 to 1.";
            Keep ".keep" 1..=1, Body, "(+Object)" "Keeps an object out of this behavior's cleanup.";
            Together ".together" 0..=0, Body, "" "Waits until every member of this joint behavior has come to a `.together`.";
        }
        Goals "Goals and intentions" {
            Wait ".wait" 1..=3, Body, "(?What[, +Timeout[, -Elapsed]])" "Waits for a time in milliseconds, an event such as `{+b}`, or a condition. Fails on a timeout, unless Elapsed is given.";
            Done ".done" 0..=1, Body, "([?Goal])" "Ends the current goal or behavior with success, or the matching goal of this intention.";
            Fail ".fail" 0..=MANY, Anywhere, "(+Annotation...)" "Fails, and hands its arguments to the `-!` plan as annotations.";
            SucceedGoal ".succeed_goal" 1..=1, Body, "(?Goal)" "Ends the matching goals as if they had been achieved.";
            FailGoal ".fail_goal" 1..=1, Body, "(?Goal)" "Makes the matching goals fail.";
            DropIntention ".drop_intention" 0..=1, Body, "([?Goal])" "Drops the intentions that pursue the goal, or this one.";
            DropDesire ".drop_desire" 0..=1, Body, "([?Goal])" "Drops the intentions that pursue the goal, and its pending events.";
            DropEvent ".drop_event" 1..=1, Body, "(?Goal)" "Drops the pending events for the goal.";
            DropFutureIntention ".drop_future_intention" 1..=1, Body, "(?Goal)" "Drops the intentions whose current plan has a step that posts the goal.";
            DropAllIntentions ".drop_all_intentions" 0..=0, Body, "" "Drops every other intention, and what `.at` has scheduled.";
            DropAllDesires ".drop_all_desires" 0..=0, Body, "" "Drops every other intention, every pending event, and what `.at` has scheduled.";
            DropAllEvents ".drop_all_events" 0..=0, Body, "" "Drops every pending event.";
            Intend ".intend" 1..=2, Anywhere, "(?Goal[, ?Id])" "Holds for each goal of an intention that is not suspended, with that intention's number.";
            Desire ".desire" 1..=2, Anywhere, "(?Goal[, ?Id])" "Holds for each goal that is pursued, suspended or pending.";
            Intention ".intention" 2..=4, Anywhere, "(?Id, ?State[, -Stack[, +Which]])" "Holds for each intention, or with `current` for this one. It is `running`, `waiting` or `suspended`. Stack lists `im(Label, Trigger, StepsLeft, Bindings)`, innermost first.";
            CurrentIntention ".current_intention" 1..=1, Anywhere, "(-Intention)" "Gives this intention as `intention(Id, Stack)`.";
            Suspend ".suspend" 0..=1, Body, "([?Goal])" "Suspends the intentions that pursue the goal, or this one.";
            Resume ".resume" 1..=1, Body, "(?Goal)" "Resumes the suspended intentions that pursue the goal.";
            Suspended ".suspended" 2..=2, Anywhere, "(?Goal, -Reason)" "Holds for each goal whose intention is suspended or waits.";
            Prioritise ".prioritise" 2..=2, Body, "(?Goal, +Priority)" "Gives the intentions that pursue the goal a priority, in place of the written ones.";
            At ".at" 2..=2, Body, "(+When, ?Event)" "Raises an event later, as in `.at(\"now +3 s\", {+!wake})`. The units are `ms`, `s`, `m`, `h` and `d`.";
            Signal ".signal" 1..=2, Body, "(?Event[, +Kind])" "Raises an event such as `{+alarm}`, and changes no belief. The kind `type_signal` annotates it with `signal`.";
        }
        Beliefs "Beliefs" {
            Abolish ".abolish" 1..=1, Anywhere, "(?Pattern)" "Removes every matching fact, whatever its source. In a condition, that happens once the condition has been answered.";
            Asserta ".asserta" 1..=1, Anywhere, "(?Belief)" "Adds a belief or a rule before the others. Its event starts a new intention. In a condition, that happens once the condition has been answered.";
            Assertz ".assertz" 1..=1, Anywhere, "(?Belief)" "The same as `.asserta`, but adds it after the others.";
            Belief ".belief" 1..=1, Anywhere, "(?Pattern)" "Holds for each matching fact. Rules are not used.";
            Findall ".findall" 3..=3, Anywhere, "(?Term, ?Condition, -List)" "Lists the term for each solution of the condition.";
            Setof ".setof" 3..=3, Anywhere, "(?Term, ?Condition, -List)" "Lists the term for each solution, sorted and without repeats.";
            Count ".count" 2..=2, Anywhere, "(?Condition, -Count)" "Counts the solutions of the condition.";
            Eval ".eval" 2..=2, Anywhere, "(-Truth, ?Condition)" "Gives `true` or `false`, and binds nothing in the condition.";
            RelevantRules ".relevant_rules" 2..=2, Anywhere, "(?Head, -Rules)" "Lists the rules whose heads match.";
            ListRules ".list_rules" 0..=0, Anywhere, "" "Prints every rule.";
            Namespace ".namespace" 1..=1, Anywhere, "(?Namespace)" "Holds for `default`, and for each namespace that has beliefs.";
            NamespaceSetProp ".namespace_set_prop" 3..=3, Anywhere, "(+Namespace, +Key, +Value)" "Gives a namespace a property.";
            NamespaceGetProp ".namespace_get_prop" 2..=4, Anywhere, "(+Namespace, ?Key[, -Value[, +Default]])" "Holds for each property of a namespace.";
            Perceive ".perceive" 0..=0, Anywhere, "" "Does nothing, as percepts are always up to date.";
        }
        Plans "Plans" {
            AddPlan ".add_plan" 1..=3, Body, "(?Plan[, +Source[, +Where]])" "Adds a plan, its text, or a list of those, at the `end` or the `begin`.";
            RemovePlan ".remove_plan" 1..=2, Body, "(?Label[, +Source])" "Takes a source off the plans with this label, or these labels. A plan with no source left is removed.";
            PlanLabel ".plan_label" 2..=2, Anywhere, "(?Plan, ?Label)" "Holds for each plan with its label.";
            RelevantPlan ".relevant_plan" 2..=2, Anywhere, "(?Event, ?Plan)" "Holds for each plan whose trigger matches an event such as `{+!goal}`.";
            RelevantPlans ".relevant_plans" 2..=3, Anywhere, "(?Event, -Plans[, -Labels])" "Lists the plans whose triggers match the event.";
            ListPlans ".list_plans" 0..=1, Anywhere, "([?Event])" "Prints every plan, or those for an event.";
            Include ".include" 1..=2, Body, "(+File[, ?Namespace])" "Adds a file's beliefs, plans and goals. An unbound Namespace gets a new name.";
        }
        Agents "Messages and agents" {
            Send ".send" 3..=5, Body, "(+Receiver, +Performative, ?Content[, ?Answer[, +Timeout]])" "Sends `tell`, `untell`, `achieve`, `unachieve`, `signal`, `askOne`, `askAll`, `askHow`, `tellHow` or `untellHow` to an agent or a list of agents. With Answer, an ask waits for the reply; for other messages it is the id of the one being answered.";
            Broadcast ".broadcast" 2..=2, Body, "(+Performative, ?Content)" "Sends a message to every other agent.";
            MyName ".my_name" 1..=1, Anywhere, "(-Name)" "Gives this agent's name.";
            AllNames ".all_names" 1..=1, Anywhere, "(-Names)" "Lists the agents of this world, sorted.";
            CreateAgent ".create_agent" 1..=3, Body, "(?Name[, +File[, +Options]])" "Creates an agent with no body. A name that is taken gets a number, and an unbound one is chosen.";
            Clone ".clone" 1..=1, Body, "(+Name)" "Creates a copy of this agent, which must have no body, with all its other intentions.";
            KillAgent ".kill_agent" 1..=2, Body, "(+Name[, +Delay])" "Removes an agent that the game did not spawn. With a delay, it gets the event `+jag_shutting_down(Delay)` first. In a world with bodies it only warns.";
            DfRegister ".df_register" 1..=2, Body, "(+Service[, +Kind])" "Enters this agent in the world's directory, as a provider of the service.";
            DfDeregister ".df_deregister" 1..=2, Body, "(+Service[, +Kind])" "Takes that entry out.";
            DfSearch ".df_search" 2..=3, Anywhere, "(+Service, ?KindOrNames[, -Names])" "Lists the providers of a service, sorted. A kind may come before the list, and is ignored.";
            DfSubscribe ".df_subscribe" 1..=2, Body, "(+Service[, +Kind])" "Has `df` tell this agent `provider(Name, \"service\")` for each provider, now and later, and untell it when one withdraws or leaves.";
            StopMas ".stopMAS" 0..=2, Body, "([+Delay[, +Code]])" "Ends a run of `mindwire exec`, which fails unless the code is 0. With a delay, every agent gets the event `+jag_shutting_down(Delay)` first.";
        }
        Lists "Lists" {
            Member ".member" 2..=2, Anywhere, "(?Item, +List)" "Holds for each item of a list, a set or a queue.";
            Length ".length" 2..=2, Anywhere, "(+Whole, -Length)" "Gives the length of a list, a string, a set, a queue or a map.";
            Empty ".empty" 1..=1, Anywhere, "(+Whole)" "Holds if that length is 0.";
            Concat ".concat" 2..=MANY, Anywhere, "(+Part..., -Whole)" "Joins lists into a list, or anything else into a string.";
            Nth ".nth" 3..=3, Anywhere, "(?Index, +Whole, ?Item)" "Holds for each item of a list or character of a string, with its index from 0.";
            Delete ".delete" 3..=4, Anywhere, "(?What, +EndOrWhole, ?WholeOrRest[, -Rest])" "Removes from a list or a string the item at an index, or those from one index up to another. Given no index, removes the first item that unifies and those like it, or every match of a regular expression.";
            Reverse ".reverse" 2..=2, Anywhere, "(+Whole, -Reversed)" "Reverses a list or a string.";
            Sort ".sort" 2..=2, Anywhere, "(+List, -Sorted)" "Sorts numbers before strings, lists, literals and variables. Repeats stay.";
            Shuffle ".shuffle" 2..=2, Anywhere, "(+List, -Shuffled)" "Puts a list in a random order.";
            Min ".min" 2..=3, Anywhere, "(?ListOrTerm, ?LeastOrCondition[, -Least])" "Gives the least item of a list, or the least term over the solutions of a condition. Fails if there is none.";
            Max ".max" 2..=3, Anywhere, "(?ListOrTerm, ?GreatestOrCondition[, -Greatest])" "The same as `.min`, for the greatest.";
            Union ".union" 3..=3, Anywhere, "(+A, +B, -Either)" "Lists what is in either list, sorted and without repeats.";
            Intersection ".intersection" 3..=3, Anywhere, "(+A, +B, -Both)" "Lists what is in both, sorted and without repeats.";
            Difference ".difference" 3..=3, Anywhere, "(+A, +B, -OnlyA)" "Lists what is in the first alone, sorted and without repeats.";
            Prefix ".prefix" 2..=2, Anywhere, "(?Prefix, +Whole)" "Holds for each beginning of a list or a string, longest first.";
            Suffix ".suffix" 2..=2, Anywhere, "(?Suffix, +Whole)" "Holds for each ending of a list or a string, longest first.";
            Sublist ".sublist" 2..=2, Anywhere, "(?Part, +List)" "Holds for each run of neighbouring items, and last for `[]`.";
        }
        Strings "Strings" {
            Substring ".substring" 2..=4, Anywhere, "(?Part, ?Whole[, ?Start[, ?End]])" "Holds for each place where Part occurs in Whole, with the indexes of its first and last characters. If one of the two is unbound, it becomes the other's characters from Start up to End.";
            Replace ".replace" 4..=4, Anywhere, "(+Text, +Pattern, +Replacement, -Result)" "Replaces every match of a regular expression. `$1` is its first group.";
            LowerCase ".lower_case" 2..=2, Anywhere, "(+Text, -Lower)" "Gives a string in small letters.";
            UpperCase ".upper_case" 2..=2, Anywhere, "(+Text, -Upper)" "Gives a string in capitals.";
            TermToString ".term2string" 2..=2, Anywhere, "(?Term, ?String)" "Writes a term as a string, or reads it from one.";
        }
        Collections "Sets, queues and maps" {
            SetCreate ".set.create" 1..=1, Anywhere, "(-Set)" "Makes an empty set, which is kept sorted. Sets, queues and maps are changed in place, and backtracking undoes nothing.";
            SetAdd ".set.add" 2..=2, Anywhere, "(?Set, ?Item)" "Adds an item. An unbound Set is created first, here and below.";
            SetAddAll ".set.add_all" 2..=2, Anywhere, "(?Set, +Items)" "Adds the items of a list or a set.";
            SetUnion ".set.union" 2..=2, Anywhere, "(?Set, +Items)" "The same as `.set.add_all`.";
            SetRemove ".set.remove" 2..=2, Anywhere, "(?Set, +Item)" "Removes an item, if it is there.";
            SetDifference ".set.difference" 2..=2, Anywhere, "(?Set, +Items)" "Removes these items.";
            SetIntersection ".set.intersection" 2..=2, Anywhere, "(?Set, +Items)" "Removes all but these items.";
            SetClear ".set.clear" 1..=1, Anywhere, "(?Set)" "Removes every item.";
            SetCopy ".set.copy" 2..=2, Anywhere, "(+Set, -Copy)" "Makes another set with the same items.";
            SetToList ".set.to_list" 2..=2, Anywhere, "(+Set, -List)" "Lists its items.";
            QueueCreate ".queue.create" 1..=2, Anywhere, "(-Queue[, +Kind])" "Makes an empty queue. With `priority`, its head is always its least item.";
            QueueAdd ".queue.add" 2..=2, Anywhere, "(+Queue, ?Item)" "Adds an item.";
            QueueAddAll ".queue.add_all" 2..=2, Anywhere, "(+Queue, +Items)" "Adds the items of a list.";
            QueueHead ".queue.head" 2..=2, Anywhere, "(+Queue, -Item)" "Gives its head. Fails if it is empty.";
            QueueRemove ".queue.remove" 2..=2, Anywhere, "(+Queue, -Item)" "Takes its head out. Fails if it is empty.";
            QueueClear ".queue.clear" 1..=1, Anywhere, "(+Queue)" "Removes every item.";
            QueueCopy ".queue.copy" 2..=2, Anywhere, "(+Queue, -Copy)" "Makes another queue with the same items.";
            QueueToList ".queue.to_list" 2..=2, Anywhere, "(+Queue, -List)" "Lists its items.";
            MapCreate ".map.create" 1..=1, Anywhere, "(-Map)" "Makes an empty map, which is kept sorted by key.";
            MapPut ".map.put" 3..=3, Anywhere, "(?Map, +Key, ?Value)" "Gives a key a value. An unbound Map is created first.";
            MapGet ".map.get" 3..=4, Anywhere, "(+Map, +Key, -Value[, +Default])" "Gives a key's value or the default, or fails.";
            MapRemove ".map.remove" 3..=3, Anywhere, "(+Map, +Key, -Value)" "Takes a key out and gives its value, or fails.";
            MapKey ".map.key" 2..=2, Anywhere, "(+Map, ?Key)" "Holds for each key.";
            MapValue ".map.value" 2..=2, Anywhere, "(+Map, ?Value)" "Holds for each value.";
            MapClear ".map.clear" 1..=1, Anywhere, "(+Map)" "Removes every key.";
            MapCopy ".map.copy" 2..=2, Anywhere, "(+Map, -Copy)" "Makes another map with the same entries.";
        }
        Numbers "Numbers, chance and time" {
            Range ".range" 3..=4, Anywhere, "(?Number, +First, +Last[, +Step])" "Holds for each whole number from the first to the last.";
            Random ".random" 1..=3, Anywhere, "(?NumberOrList[, ?CountOrItem[, +Count]])" "Draws a number from 0 up to 1, or an item of a list, from this agent's own stream. With a count it holds that many times, and with 0 for ever.";
            SetRandomSeed ".set_random_seed" 1..=1, Anywhere, "(+Seed)" "Restarts this agent's stream, which then gives the numbers that Jason gives for this seed.";
            Time ".time" 3..=4, Anywhere, "(-Hour, -Minute, -Second[, -Millisecond])" "Gives the time of day. World time begins at midnight on 1 January 1970.";
            Date ".date" 3..=3, Anywhere, "(-Year, -Month, -Day)" "Gives the date by world time.";
            NanoTime ".nano_time" 1..=1, Anywhere, "(-Nanoseconds)" "Gives world time in nanoseconds.";
        }
        Terms "Terms" {
            Ground ".ground" 1..=1, Anywhere, "(?Term)" "Holds if the term has no unbound variable.";
            Atom ".atom" 1..=1, Anywhere, "(?Term)" "Holds for a name with no arguments, annotations or `~`.";
            Number ".number" 1..=1, Anywhere, "(?Term)" "Holds for a number.";
            String ".string" 1..=1, Anywhere, "(?Term)" "Holds for a string.";
            List ".list" 1..=1, Anywhere, "(?Term)" "Holds for a list.";
            Literal ".literal" 1..=1, Anywhere, "(?Term)" "Holds for an atom, or a structure that is not a list.";
            Structure ".structure" 1..=1, Anywhere, "(?Term)" "Holds for a list, or a literal that is not an atom.";
            InternalAction ".internal_action" 1..=1, Anywhere, "(?Term)" "Holds for a call of an internal action.";
            Type ".type" 2..=2, Anywhere, "(?Term, ?Type)" "Holds for each that fits of `number`, `atom`, `literal`, `string`, `list`, `set`, `map`, `structure`, `rule`, `plan` (steps in braces), `queue`, `ground` and `free`.";
            AddAnnot ".add_annot" 3..=3, Anywhere, "(?Literal, ?Annotation, -Annotated)" "Annotates a literal, or each one of a list.";
            AddNestedSource ".add_nested_source" 3..=3, Anywhere, "(?Literal, +Source, -Annotated)" "Gives a literal, or each one of a list, a source. Those that it had become annotations of the new one.";
            RemoveSourceAnnot ".remove_source_annot" 2..=2, Anywhere, "(?Literal, -Bare)" "Takes the sources off a literal or a plan, or each one of a list.";
            CopyTerm ".copy_term" 2..=2, Anywhere, "(?Term, -Copy)" "Copies a term with new variables.";
            RenameApart ".rename_apart" 2..=2, Anywhere, "(?Term, -Copy)" "The same as `.copy_term`.";
            GetSrcInfo ".get_src_info" 2..=2, Anywhere, "(?Literal, -Annotated)" "Annotates a literal with the `code_src` and `code_line` of the current step.";
            Version ".version" 1..=1, Anywhere, "(-Version)" "Gives the version of Jason whose language this is: `\"3.3.0\"`.";
        }
        Output "Output" {
            Print ".print" 0..=MANY, Anywhere, "(?Term...)" "Prints its arguments as one line.";
            Println ".println" 0..=MANY, Anywhere, "(?Term...)" "The same as `.print`.";
            Printf ".printf" 1..=MANY, Anywhere, "(+Format, ?Term...)" "Prints by a format such as `\"%-8s %5.2f\"`. It knows `s`, `S`, `f`, `e`, `g`, `d`, `x`, `b`, `n` and `%`.";
            Puts ".puts" 1..=2, Anywhere, "(+Text[, -Result])" "Prints a string with each `#{Variable}` replaced by its value, or gives that string.";
            Log ".log" 1..=MANY, Anywhere, "(+Level, ?Term...)" "Prints at a level: `severe`, `warning`, `info`, `fine`, `finer` or `finest`. The last three are hidden.";
            Verbose ".verbose" 1..=1, Anywhere, "(+Level)" "Makes `.log` show `warning` and above (0), `info` and above (1), or `fine` and above (2).";
            PrintUnifier ".print_unifier" 0..=0, Anywhere, "" "Prints the bound variables of the current plan.";
        }
    }
}

impl Builtin {
    /// How many of a call's first arguments are conditions or templates, which are not evaluated when it is called.
    #[inline]
    pub fn unevaluated(self, arity: usize) -> usize {
        match self {
            Builtin::Findall | Builtin::Setof | Builtin::Eval => 2,
            Builtin::Min | Builtin::Max if arity == 3 => 2,
            Builtin::Count | Builtin::Wait => 1,
            _ => 0,
        }
    }
}

table! {
    /// A function that stands for a number.
    Function {
        Functions "Functions" {
            Abs "math.abs" 1..=1, Anywhere, "(+X)" "The absolute value.";
            Sqrt "math.sqrt" 1..=1, Anywhere, "(+X)" "The square root.";
            Round "math.round" 1..=1, Anywhere, "(+X)" "The nearest whole number. Halves go up.";
            Floor "math.floor" 1..=1, Anywhere, "(+X)" "The whole number at or below.";
            Ceil "math.ceil" 1..=1, Anywhere, "(+X)" "The whole number at or above.";
            Log "math.log" 1..=1, Anywhere, "(+X)" "The natural logarithm.";
            Exp "math.exp" 1..=1, Anywhere, "(+X)" "Euler's number to the power of X.";
            Clamp "math.clamp" 3..=3, Anywhere, "(+X, +Least, +Most)" "X, or the bound that it lies beyond.";
            Lerp "math.lerp" 3..=3, Anywhere, "(+From, +To, +Share)" "From at a share of 0, To at 1, and a straight line through them.";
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
            Length ".length" 1..=1, Anywhere, "(+Whole)" "The length of a list, a string, a set, a queue or a map.";
            Count ".count" 1..=1, Anywhere, "(?Condition)" "The number of solutions of the condition.";
        }
    }
}
