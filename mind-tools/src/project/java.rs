//! The Java classes that a project names, and what it means that they cannot run.

use mind_lang::analysis::Lint;
use mind_lang::ir::{Diagnostic, Severity, nearest};

use super::cursor::Word;

pub(super) struct Class {
    pub role: Role,
    pub name: Word,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Infrastructure,
    Environment,
    Control,
    Directive,
    Agent,
    Architecture,
    BeliefBase,
}

impl Role {
    /// With their keywords.
    pub const OF_AGENTS: [(&str, Role); 3] =
        [("agentClass", Role::Agent), ("agentArchClass", Role::Architecture), ("beliefBaseClass", Role::BeliefBase)];
}

/// Jason's own defaults are no mistake. A class that only says where agents run, or at what pace, is a warning.
pub(super) fn judge(Class { role, name }: &Class, severity: Severity) -> Option<Diagnostic> {
    if let Role::Infrastructure = role
        && let Some(near) = nearest(&name.text, ["Local", "Centralised", "Jade"]).filter(|near| *near != name.text)
    {
        let warning = Diagnostic::warning(name.span, format!("Jason has no infrastructure `{}`", name.text));
        return Some(warning.hint(format!("did you mean `{near}`?")).named(Lint::NeedsJava));
    }
    let (what, severity, without) = match (role, name.text.as_str()) {
        (Role::Infrastructure, "Local" | "Centralised")
        | (Role::Environment, "jason.environment.Environment")
        | (Role::Agent, "jason.asSemantics.Agent")
        | (Role::Architecture, "jason.architecture.AgArch")
        | (Role::BeliefBase, "jason.bb.DefaultBeliefBase") => return None,
        (Role::Infrastructure, _) => ("infrastructure", Severity::Warning, "all agents run in this process"),
        (Role::Control, _) => ("execution control", Severity::Warning, "agents run freely"),
        (Role::Directive, _) => ("directive", Severity::Warning, "a program that uses it is an error"),
        (Role::Environment, _) => ("environment", severity, "agents perceive nothing, and their actions fail"),
        (Role::Agent, _) => ("agent class", severity, "the agent chooses events, plans and intentions as usual"),
        (Role::Architecture, _) => ("architecture", severity, "the percepts and actions that it adds are missing"),
        (Role::BeliefBase, _) => ("belief base", severity, "beliefs are kept as usual, and only for this run"),
    };
    let hint = match severity {
        Severity::Error => format!("`mindwire exec --without-java` leaves it out; then {without}"),
        Severity::Warning => format!("it is left out, so {without}"),
    };
    let message = format!("the {what} `{}` needs Java", name.text);
    let error = Diagnostic::error(name.span, message).hint(hint);
    Some(if severity == Severity::Error { error } else { error.named(Lint::NeedsJava) })
}
