//! Reads from a trace of `village` how long its characters stood between two actions.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::table::{count, number};

/// The village's only atomic action.
const ATOMIC: &str = "say(";

/// The ticks from each success of a lasting action to the start of that agent's next one.
pub struct HandOvers(Vec<u64>);

impl HandOvers {
    pub fn read(trace: &str) -> Result<HandOvers> {
        let (mut successes, mut lost) = (HashMap::new(), Vec::new());
        for line in trace.lines() {
            let entry: Value = line.parse()?;
            if entry["action"].as_str().is_none_or(|action| action.starts_with(ATOMIC)) {
                continue;
            }
            let tick = entry["tick"].as_u64().with_context(|| format!("the trace has no tick in `{line}`"))?;
            let agent = entry["agent"].to_string();
            match entry["kind"].as_str() {
                Some("succeeded") => _ = successes.insert(agent, tick),
                Some("start") => lost.extend(successes.remove(&agent).map(|success| tick - success)),
                _ => {}
            }
        }
        ensure!(!lost.is_empty(), "the trace has no hand-over");
        Ok(HandOvers(lost))
    }

    /// Of those that lose no tick.
    pub fn share(&self) -> f64 {
        self.0.iter().filter(|lost| **lost == 0).count() as f64 / self.0.len() as f64
    }

    pub fn text(&self) -> String {
        let mean = self.0.iter().sum::<u64>() as f64 / self.0.len() as f64;
        format!("{}% of {} (mean loss {} ticks)", number(self.share() * 100.0), count(self.0.len()), number(mean))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_over_runs_from_a_success_to_the_next_lasting_action() {
        let trace = [
            (0, "mia", "start", "stroll"),
            (5, "mia", "succeeded", "stroll"),
            (5, "kit", "start", "stroll"),
            (5, "mia", "start", "say(hi)"),
            (6, "mia", "succeeded", "say(hi)"),
            (7, "kit", "succeeded", "stroll"),
            (7, "kit", "start", "wander"),
            (8, "mia", "start", "stroll"),
            (9, "kit", "cancelled", "wander"),
            (12, "kit", "start", "stroll"),
        ];
        let line = |(tick, agent, kind, action)| {
            format!(r#"{{"tick":{tick},"agent":"{agent}","kind":"{kind}","action":"{action}"}}"#)
        };
        let hand_overs = HandOvers::read(&trace.map(line).join("\n")).unwrap();
        assert_eq!(hand_overs.text(), "50.0% of 2 (mean loss 1.50 ticks)");
    }
}
