//! Directives in braces: includes, namespaces, functions and goal patterns.

use super::{Parsed, Parser, pattern};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Item, Kind, Node};
use crate::term::Term;

/// What a `{ begin ... }` opened.
pub(super) struct Section {
    pub span: Span,
    /// The namespace to go back to.
    outer: Option<String>,
    /// A goal pattern, and the first item that it applies to.
    pattern: Option<(Node, usize)>,
}

pub(super) fn string(node: &Node) -> Option<String> {
    if let Kind::Constant(Term::String(text)) = &node.kind { Some(text.to_string()) } else { None }
}

impl Parser<'_> {
    pub(super) fn directive(&mut self) -> Parsed<Option<Item>> {
        let start = self.span();
        self.expect("{")?;
        let begins = self.eat("begin");
        let directive = self.inside_arguments(Parser::literal)?;
        self.expect("}")?;
        let span = self.since(start);
        if begins {
            self.sections.push(Section { span, outer: self.namespace.clone(), pattern: None });
        }
        // It has been read to its end, so nothing needs skipping after a mistake.
        Ok(self.apply(&directive, begins, span).map_err(|error| self.errors.push(*error)).unwrap_or_default())
    }

    fn apply(&mut self, directive: &Node, begins: bool, span: Span) -> Parsed<Option<Item>> {
        let error = |at: &Node, message: &str, hint: &str| Box::new(Diagnostic::error(at.span, message).hint(hint));
        match (directive.name(), directive.args()) {
            ("include", [path, namespace @ ..]) if namespace.len() <= 1 && !begins => {
                let path =
                    string(path).ok_or_else(|| error(path, "a file's name is a string", "put it in double quotes"))?;
                let namespace = match namespace {
                    [Node { kind: Kind::Variable(_), span }] => Some(format!("#{}ns{}", self.locals_mark, span.start)),
                    [name] => self.namespace_named(name.name()),
                    _ => self.namespace.clone(),
                };
                return Ok(Some(Item::Include { path, namespace, span }));
            }
            ("namespace", [name, options @ ..]) => {
                if options.first().is_some_and(|option| option.name() == "local") {
                    self.locals.push(name.name().to_owned());
                }
                if begins {
                    self.namespace = self.namespace_named(name.name());
                }
            }
            ("register_function", args) => {
                let parts = if let [name, arity, rule] = args {
                    string(name).zip(arity.number()).zip(string(rule))
                } else {
                    None
                };
                let hint = "write a rule, and `register_function(\"my.name\", Arity, \"rule\")`";
                let ((name, arity), rule) =
                    parts.ok_or_else(|| error(directive, "a function cannot be a Java class", hint))?;
                self.functions.push((name, arity as usize, rule));
            }
            ("end", []) => {
                let section =
                    self.sections.pop().ok_or_else(|| error(directive, "there is no section to end", "remove it"))?;
                self.namespace = section.outer;
                if let Some((pattern, first)) = section.pattern {
                    let inner = self.items.split_off(first);
                    self.items.extend(pattern::expand(&pattern, inner)?);
                }
            }
            (name, _) => match self.sections.last_mut().filter(|_| begins && pattern::NAMES.contains(&name)) {
                Some(section) => section.pattern = Some((directive.clone(), self.items.len())),
                None => {
                    let known = "there are `include(\"file\"[, namespace])`, `namespace(name[, local])`, \
                        `register_function(...)`, `begin namespace(name)`, and goal patterns such as `begin dg(goal)`";
                    let unknown = error(directive, &format!("`{name}` is not a known directive"), known);
                    let others =
                        ["include", "namespace", "register_function"].into_iter().filter(|known| *known != name);
                    return Err(unknown.suggest(name, others).into());
                }
            },
        }
        Ok(None)
    }
}
