//! What has been found of each rule.

use std::collections::BTreeMap;
use std::fmt;

use crate::rules::{RULES, Rule};

/// A body that breaks a rule in every frame is shown this many times.
const EVIDENCE_SHOWN: usize = 3;

/// A verdict on each rule. It prints as a table, a rule a line.
#[derive(Debug, Default)]
pub struct Report {
    verdicts: BTreeMap<Rule, Verdict>,
    ending: String,
}

#[derive(Debug)]
enum Verdict {
    NotExercised(String),
    /// The rule is optional, and the body does without.
    NotOffered(String),
    Kept,
    Broken {
        evidence: Vec<String>,
        times: usize,
    },
}

impl Report {
    /// The names of the rules that were broken.
    pub fn broken(&self) -> impl Iterator<Item = &'static str> {
        RULES.iter().filter(|(rule, ..)| self.is_broken(*rule)).map(|(_, name, _)| *name)
    }

    pub(super) fn is_broken(&self, rule: Rule) -> bool {
        matches!(self.verdicts.get(&rule), Some(Verdict::Broken { .. }))
    }

    /// How often these rules have been broken.
    pub(super) fn breaches(&self, rules: &[Rule]) -> usize {
        let verdicts = rules.iter().filter_map(|rule| self.verdicts.get(rule));
        verdicts.map(|verdict| if let Verdict::Broken { times, .. } = verdict { *times } else { 0 }).sum()
    }

    pub(super) fn is_kept(&self, rule: Rule) -> bool {
        matches!(self.verdicts.get(&rule), Some(Verdict::Kept))
    }

    pub(super) fn keeps(&mut self, rule: Rule) {
        if !self.is_broken(rule) {
            self.verdicts.insert(rule, Verdict::Kept);
        }
    }

    pub(super) fn breaks(&mut self, rule: Rule, how: impl Into<String>) {
        if let Some(Verdict::Broken { evidence, times }) = self.verdicts.get_mut(&rule) {
            *times += 1;
            evidence.extend((*times <= EVIDENCE_SHOWN).then(|| how.into()));
        } else {
            self.verdicts.insert(rule, Verdict::Broken { evidence: vec![how.into()], times: 1 });
        }
    }

    /// `fault` is the evidence, if there is any.
    pub(super) fn judge(&mut self, rule: Rule, fault: Option<String>) {
        match fault {
            Some(how) => self.breaks(rule, how),
            None => self.keeps(rule),
        }
    }

    pub(super) fn not_exercised(&mut self, rules: &[Rule], why: &str) {
        for rule in rules {
            self.verdicts.entry(*rule).or_insert_with(|| Verdict::NotExercised(why.into()));
        }
    }

    pub(super) fn not_offered(&mut self, rules: &[Rule], why: &str) {
        for rule in rules {
            self.verdicts.entry(*rule).or_insert_with(|| Verdict::NotOffered(why.into()));
        }
    }

    pub(super) fn ended(self, ending: String) -> Report {
        Report { ending, ..self }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (rule, name, sentence) in RULES {
            let mut line = |verdict: &str, name: &str, text: &str| writeln!(f, "{verdict:15}{name:21}{text}");
            match self.verdicts.get(rule) {
                None => line("not exercised", name, sentence)?,
                Some(Verdict::NotExercised(why)) => line("not exercised", name, why)?,
                Some(Verdict::NotOffered(why)) => line("not offered", name, why)?,
                Some(Verdict::Kept) => line("kept", name, sentence)?,
                Some(Verdict::Broken { evidence, times }) => {
                    line("broken", name, sentence)?;
                    evidence.iter().try_for_each(|how| line("", "", &format!("- {how}")))?;
                    if *times > evidence.len() {
                        line("", "", &format!("- and {} more", times - evidence.len()))?;
                    }
                }
            }
        }
        let kept = RULES.iter().filter(|(rule, ..)| self.is_kept(*rule)).count();
        let broken: Vec<_> = self.broken().collect();
        let untried = RULES.len() - kept - broken.len();
        write!(f, "\n{}\n{kept} kept, {untried} not exercised or not offered, {} broken", self.ending, broken.len())?;
        if broken.is_empty() { Ok(()) } else { write!(f, ": {}", broken.join(", ")) }
    }
}
