//! Directives in braces: includes and namespaces.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::syntax::{Item, Kind};
use crate::term::Term;

impl Parser<'_> {
    pub(super) fn directive(&mut self) -> Parsed<Option<Item>> {
        let start = self.span();
        self.expect("{")?;
        let begins = self.eat("begin");
        let directive = self.inside_arguments(Parser::literal)?;
        self.expect("}")?;
        let span = self.since(start);
        match (directive.name(), directive.args()) {
            ("include", [path, namespace @ ..]) if namespace.len() <= 1 && !begins => {
                let Kind::Constant(Term::String(path)) = &path.kind else {
                    return Err(Diagnostic::error(path.span, "a file's name is a string")
                        .hint("put it in double quotes")
                        .into());
                };
                let namespace =
                    namespace.first().map_or(self.namespace.clone(), |name| self.namespace_named(name.name()));
                return Ok(Some(Item::Include { path: path.to_string(), namespace, span }));
            }
            ("namespace", [name, options @ ..]) => {
                if options.first().is_some_and(|option| option.name() == "local") {
                    self.locals.push(name.name().to_owned());
                }
                if begins {
                    let inner = self.namespace_named(name.name());
                    self.sections.push((std::mem::replace(&mut self.namespace, inner), span));
                }
            }
            ("end", []) => match self.sections.pop() {
                Some((outer, _)) => self.namespace = outer,
                None => return Err(Diagnostic::error(span, "there is no section to end").hint("remove it").into()),
            },
            (name, _) => {
                let error = Diagnostic::error(directive.span, format!("this `{name}` is not a known directive"));
                let known = "there are `include(\"file\"[, namespace])`, `namespace(name[, local])` and `begin namespace(name)`";
                self.errors.push(error.hint(known));
                if begins {
                    self.sections.push((self.namespace.clone(), span));
                }
            }
        }
        Ok(None)
    }
}
