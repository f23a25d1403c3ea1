//! Random programs that use all of the language at once.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub const FACTS: [&str; 6] = ["f0", "f1", "f2", "f3", "thing(a)", "thing(b)"];
pub const EVENTS: usize = 4;
pub const GOALS: usize = 6;
pub const CLASSES: [&str; 3] = ["axe", "saw", "can"];

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn maybe(&mut self, percent: usize, text: impl FnOnce(&mut Dice) -> String) -> String {
        if self.chance(percent) { text(self) } else { String::new() }
    }

    pub fn condition(&mut self) -> String {
        let fact = |dice: &mut Dice| format!("{}{}", dice.pick(&["", "", "not "]), dice.pick(&FACTS[..4]));
        match self.below(5) {
            0 => format!("{} & {}", fact(self), fact(self)),
            1 => format!("({} | {})", fact(self), fact(self)),
            _ => fact(self),
        }
    }
}

/// Goals only post later goals, so no program recurses.
struct Writer {
    dice: Dice,
    /// Everything ends by itself if the body does as it is told, so whatever is left waiting is a deadlock.
    finite: bool,
    /// How many behaviors in a hundred have claims, roles or scores.
    company: usize,
}

pub fn program(seed: u64, finite: bool) -> String {
    write(seed, finite, [0, 0, 35][seed as usize % 3])
}

/// One in which most behaviors deal with other agents.
pub fn sociable_program(seed: u64, finite: bool) -> String {
    write(seed, finite, 70)
}

pub const FEELINGS: &str = "
emotion fond(X) { halflife 1s. rate 0.4 while thing(X) & f1. likes(X) above 0.5 until 0.3. }
remember f3 for 700ms.
remember thing(_) for 1s.
-f0 <- .feel(fond(a), 0.6).
";

pub const ERRANDS: &str = "
distance(p(X), X). distance(p(X), p(Y), D) :- D = math.abs(X - Y).
place(axe1, p(5)). place(saw1, p(1)). place(can1, p(5)).
behavior errand(P, Tool) { needs Tool[1s]. execute { true -> move_to(P); .done. } } // An errand.
@[single] -thing(b) <- !!errand(p(9), axe); !!errand(p(2), saw); !!errand(p(6), can); .wait(5s).
-!errand(_, _).
";

fn write(seed: u64, finite: bool, company: usize) -> String {
    let mut writer = Writer { dice: Dice::new(seed), finite, company };
    let mut text = "+stop <- .drop_all_desires.\n".to_owned();
    if company > 0 {
        text += FEELINGS;
    }
    if seed % 5 == 2 {
        text += ERRANDS;
    }
    for event in 0..EVENTS {
        text += &writer.plan(&format!("+e{event}"), 0);
    }
    for goal in 0..GOALS {
        text +=
            &if writer.dice.chance(70) { writer.behavior(goal) } else { writer.plan(&format!("+!g{goal}"), goal + 1) };
        if writer.dice.chance(15) {
            let _ = writeln!(text, "-!g{goal} <- {}.", writer.steps(goal + 1));
        }
    }
    if seed % 5 == 4 && company < 50 { writer.look_ahead(&text) } else { text }
}

impl Writer {
    /// Has every plan look ahead, and gives the goals other plans to fall back on. The effects come true only by chance.
    fn look_ahead(&mut self, program: &str) -> String {
        let flag = self.dice.pick(&["@[lookahead, priority", "@[lookahead(cheapest), priority"]);
        let mut text = program.replace("@[priority", flag);
        for action in ["chop(0)", "chop(1)", "hone(_)", "eat(2)", "move_to(1)"] {
            let (needs, sign, fact) =
                (self.dice.condition(), self.dice.pick(&["+", "-"]), self.dice.pick(&["f0", "f3", "thing(a)"]));
            let _ = writeln!(text, "effect [cost({})] {action} : {needs} <- {sign}{fact}.", self.dice.below(4));
        }
        for goal in 0..GOALS {
            let _ = writeln!(text, "+!g{goal} : thing(_) | {} <- {}.", self.dice.condition(), self.steps(goal + 1));
        }
        text
    }

    fn step(&mut self, first_goal: usize) -> String {
        let (dice, finite) = (&mut self.dice, self.finite);
        let any_goal = format!("g{}", dice.below(GOALS));
        match dice.below(if finite { 13 } else { 19 }) {
            0..4 if first_goal < GOALS => format!("!g{}", first_goal + dice.below(GOALS - first_goal)),
            0..9 => format!("{}({})", dice.pick(&["move_to", "chop", "hone", "eat", "say"]), dice.below(3)),
            9 => format!(".start({})", dice.pick(&["wag", "whistle", "wander", "hone(9)"])),
            10 => format!(".wait({})", dice.pick(&[50, 300, 1500])),
            11 => {
                format!("({}) {} ({})", self.step(first_goal), self.dice.pick(&["|&|", "|||"]), self.step(first_goal))
            }
            12 => format!("{}({any_goal})", dice.pick(&[".drop_intention", ".succeed_goal", ".fail_goal"])),
            13 | 14 => dice.pick(&["wander", "whistle", "wag"]).to_owned(),
            15 => dice.pick(&[".fail", ".done", ".stop(_)", ".wait(f0)"]).to_owned(),
            // After a wait, as two blocks that undo each other would be an endless loop of the program's own.
            16 => format!(".wait(50); {}({any_goal})", dice.pick(&[".suspend", ".resume", ".resume"])),
            17 => format!(".wait(50); {}f{}", dice.pick(&["+", "-"]), dice.pick(&[0, 3])),
            _ => format!(".wait(50); .prioritise({any_goal}, {})", dice.below(4) * 10),
        }
    }

    fn steps(&mut self, first_goal: usize) -> String {
        (0..=self.dice.below(3)).map(|_| self.step(first_goal)).collect::<Vec<_>>().join("; ")
    }

    fn plan(&mut self, trigger: &str, first_goal: usize) -> String {
        let (dice, finite) = (&mut self.dice, self.finite);
        let mut flags = vec![format!("priority({})", dice.below(4) * 10)];
        flags.extend(
            ["single", "resume", "atomic"]
                .into_iter()
                .filter(|_| dice.chance(if finite { 15 } else { 8 }))
                .map(String::from),
        );
        flags.extend(dice.chance(10).then(|| "expires(1s)".to_owned()));
        flags.retain(|flag| finite || flag != "atomic");
        flags.extend(dice.chance(15).then(|| format!("maintain({})", dice.condition())));
        let context = dice.maybe(20, |dice| format!(" : {}", dice.condition()));
        let until = dice.maybe(if finite { 0 } else { 15 }, |dice| format!(" <: {}", dice.condition()));
        format!("@[{}] {trigger}{context}{until} <- {}.\n", flags.join(", "), self.steps(first_goal))
    }

    fn keeps_company(&mut self, share: usize) -> bool {
        self.company > 0 && self.dice.chance(self.company * share / 100)
    }

    fn claims(&mut self) -> String {
        let (dice, finite) = (&mut self.dice, self.finite);
        let mut claim = || match dice.below(6) {
            0..3 => format!(
                "token(t{}, {}){}",
                dice.below(3),
                1 + dice.below(4) / 3,
                dice.pick(&["", "", "", "[0]", "[1s]"])
            ),
            // Nobody may know of one.
            _ => format!(
                "{}{}",
                dice.pick(&["seat", "seat", "can"]),
                dice.pick(&["[3s]", "[1s]", ""][..3 - usize::from(finite)])
            ),
        };
        let forms = [
            claim(),
            claim(),
            format!("{} & seat[9s]", claim()),
            format!("token(t3) & {}", claim()),
            format!("{} | {}", claim(), claim()),
        ];
        format!(" claims {}.", forms[dice.below(5)])
    }

    fn behavior(&mut self, goal: usize) -> String {
        let (is_joint, has_claims, has_scores) =
            (self.keeps_company(40), self.keeps_company(80), self.keeps_company(60));
        let claims = if has_claims { self.claims() } else { String::new() };
        let (dice, keyword) = (&mut self.dice, if is_joint { "joint" } else { "behavior" });
        let mut text =
            format!("{keyword} g{goal} {{\n    priority {}. slack {}.", dice.below(4) * 10, dice.below(2) * 10);
        text += &claims;
        if is_joint {
            text += &format!(" role Lead. role Mate{}.", dice.maybe(50, |dice| format!(" : {}", dice.condition())));
            text += dice.pick(&["", " gather 1s.", " gather 2s.", " role Third. gather 2s."]);
        }
        if has_scores {
            text += dice.pick(&["", " inertia 0.", " weighted.", " inertia 0.5. weighted."]);
        }
        text += &dice.maybe(35, |dice| {
            format!(" uses {}.", dice.pick(&["legs", "hands", "mouth", "legs, hands", "hands, mouth"]))
        });
        text += &dice.maybe(40, |dice| {
            let mut need = || format!("{}[{}s]", dice.pick(&CLASSES), 1 + dice.below(2));
            let forms = [need(), format!("{} & {}", need(), need()), format!("{} | {}", need(), need())];
            format!(" needs {}.", forms[dice.below(3)])
        });
        text += &dice.maybe(30, |dice| format!(" until {}.", dice.condition()));
        text += &dice.maybe(15, |dice| format!(" while {}.", dice.condition()));
        text += &dice.maybe(15, |_| " timeout 3s.".into());
        text += &dice.maybe(if self.finite { 0 } else { 40 }, |_| " persistent.".into());
        text += "\n    execute {\n";
        for _ in 0..=self.dice.below(3) {
            let flag = self.dice.pick(&[
                "",
                "",
                "",
                "[sticky] ",
                "[uninterruptible] ",
                "[timeout(1s)] ",
                "[cooldown(1s)] ",
                "[resume] ",
            ]);
            let (condition, first) = match self.dice.below(4) {
                0 => ("thing(X)".to_owned(), "move_to(X); "),
                1 => ("true".to_owned(), ""),
                _ => (self.dice.condition(), ""),
            };
            let first = if is_joint && self.dice.chance(50) { format!("{first}.together; ") } else { first.to_owned() };
            let scored = has_scores && self.dice.chance(80);
            let score = || {
                format!(
                    "[score({} + .count(thing(_)) * {}){}",
                    text.len() % 3,
                    1 + text.len() % 2,
                    flag.replace('[', ", ")
                )
            };
            let flag = if scored { score() + if flag.is_empty() { "] " } else { "" } } else { flag.to_owned() };
            let last = if self.finite || self.dice.chance(25) { "; .done" } else { "" };
            let _ = writeln!(text, "        {flag}{condition} -> {first}{}{last}.", self.steps(goal + 1));
        }
        text += "    }\n";
        for block in [
            "init",
            "terminate",
            "finish",
            "cleanup",
            "switch_out",
            "switched",
            "switch_in",
            "emergency +e0",
            "emergency : f3",
        ] {
            if self.dice.chance(22) {
                let (role, first) =
                    if is_joint { self.dice.pick(&[("", ""), (" Mate", ""), ("", ".together; ")]) } else { ("", "") };
                let block = block
                    .split_once(' ')
                    .map_or(format!("{block}{role}"), |(phase, case)| format!("{phase}{role} {case}"));
                let _ = writeln!(text, "    {block} {{ {first}{} }}", self.steps(goal + 1));
            }
        }
        text + "}\n"
    }
}
