//! Says how an answer differs from the one that was recorded.

use mindwire_proto::v1::{self as proto, command::Order};

use crate::edge::text;
use crate::world::HostedWorld;

fn lines(answer: &proto::MindFrame, world: &HostedWorld) -> Vec<String> {
    let name = |agent: u64| world.core.name_of(agent).map_or_else(|| format!("agent {agent}"), String::from);
    let commands = answer.commands.iter().map(|command| match &command.order {
        Some(Order::Start(start)) => {
            format!("{} starts {} as action {}", name(command.agent), text(&start.action), start.id)
        }
        Some(Order::Cancel(id)) => format!("{} cancels action {id}", name(command.agent)),
        _ => format!("{} cancels all actions", name(command.agent)),
    });
    let queries = answer
        .queries
        .iter()
        .map(|query| format!("{} senses {} as query {}", name(query.agent), text(&query.pattern), query.id));
    let outcomes = answer.outcomes.iter().map(|outcome| {
        let ending = format!("{:?} {}", outcome.ending(), text(&outcome.reason)).to_lowercase();
        format!("goal {} of {} ends: {}", outcome.id, name(outcome.agent), ending.trim_end())
    });
    let messages = answer.messages.iter().map(|message| {
        format!("{} sends {} {} to {}", message.sender, message.performative, text(&message.content), message.receiver)
    });
    commands.chain(queries).chain(outcomes).chain(messages).collect()
}

/// The first decision in which they part, and the replay's first problem, which is often the cause.
pub fn describe(recorded: &proto::MindFrame, replayed: &proto::MindFrame, world: &HostedWorld) -> String {
    let (was, is) = (lines(recorded, world), lines(replayed, world));
    let same = was.iter().zip(&is).take_while(|(was, is)| was == is).count();
    let nothing = if same == 0 { "nothing" } else { "nothing more" };
    let [was, is] = [&was, &is].map(|lines| lines.get(same).map_or(nothing, String::as_str));
    let problem = replayed.problems.first().map(|problem| format!("\n  with the problem: {}", problem.message));
    format!("  recorded: {was}\n  replayed: {is}{}", problem.unwrap_or_default())
}
