//! The relations between two terms.

use mind_lang::Term;
use mind_lang::ir::{Name, Op};

use super::builtins::store;
use super::resolve::checked;
use super::unify::plan_parts;
use super::{Asker, Flow, Query};
use crate::fault::wrong;

impl<A: Asker> Query<'_, A> {
    #[inline(never)]
    pub(super) fn relation(&mut self, op: Op, a: &Term, b: &Term, base: u32) -> Flow {
        if let Some(call) = missing_function(op, a, b).or_else(|| missing_function(op, b, a)) {
            return Err(wrong("a number or a known function in this comparison", &call.standalone()));
        }
        match op {
            Op::Unify => return self.unify(a, base, b, base),
            Op::Univ => return self.univ(a, b, base),
            _ => {}
        }
        let (mut a, mut b) = (self.resolve(a, base)?, self.resolve(b, base)?);
        if let Term::Cons(_) | Term::Struct(_) = a {
            if a.op() == Some(Op::Collection) {
                (a, b) = (store::packed(self, &a)?, store::packed(self, &b)?);
            }
            self.spend(a.shape().size.min(b.shape().size) as usize)?;
        }
        Ok(match op {
            Op::Equal => a == b,
            Op::Different => a != b,
            _ => op.holds_of(a.cmp(&b)),
        })
    }

    /// `Literal =.. [Functor, Arguments, Annotations]`, with the namespace first if the list has room for it.
    fn univ(&mut self, whole: &Term, parts: &Term, base: u32) -> Flow {
        let (whole, parts) = (self.resolve(whole, base)?, self.resolve(parts, base)?);
        let items: Vec<&Term> = parts.items().collect();
        match (&whole, &items[..]) {
            _ if whole.op() == Some(Op::Plan) => return self.unify(&parts, 0, &plan_parts(&whole), 0),
            (Term::Var(_), [label, trigger, context, body]) if body.op() == Some(Op::Body) => {
                let parts = [*label, trigger, context, &Term::Nil, body].map(Term::clone);
                return self.unify(&whole, 0, &Term::operation(Op::Plan, parts.into()), 0);
            }
            _ => {}
        }
        if let Some(name) = whole.name().filter(|_| !whole.op().is_some_and(Op::is_open_literal)) {
            let (namespace, negated, functor) = name.parts();
            let functor = Term::Atom(Name::from_parts(None, negated, functor));
            let all = [
                Term::atom(namespace.unwrap_or("default")),
                functor,
                Term::list(whole.args().to_vec()),
                whole.annotations().clone(),
            ];
            return self.unify(&Term::list(all.into_iter().skip(usize::from(items.len() == 3))), 0, &parts, 0);
        }
        let (namespace, functor, args, annotations) = match items[..] {
            [functor, args] => (None, functor, args, &Term::Nil),
            [functor, args, annotations] => (None, functor, args, annotations),
            [namespace, functor, args, annotations] => (namespace.as_text(), functor, args, annotations),
            _ => return Err(wrong("[Functor, Arguments, Annotations]", &parts)),
        };
        let name = functor
            .name()
            .cloned()
            .or_else(|| functor.as_text().map(Name::new))
            .ok_or_else(|| wrong("a functor", functor))?;
        let (own, negated, functor) = name.parts();
        let name = Name::from_parts(namespace.or(own), negated, functor);
        let annotations = Term::list(annotations.items().cloned()).sorted_set();
        let built = Term::literal(name, &mut args.items().cloned().collect::<Vec<_>>(), annotations);
        self.unify(&whole, 0, &checked(built)?, 0)
    }
}

/// The operand, if it is written as a call that is no function, where only a function can be meant.
#[inline]
fn missing_function<'t>(op: Op, operand: &'t Term, other: &Term) -> Option<&'t Term> {
    let wants_number = || match op {
        Op::Univ => false,
        // In a `.wait`, the number may be a variable's value, which is fairly compared with a dotted name.
        Op::Equal | Op::Different | Op::Unify => {
            !operand.args().is_empty() && (other.as_number().is_some() || other.op().is_some_and(Op::is_arithmetic))
        }
        _ => true,
    };
    (matches!(operand.op(), Some(Op::Custom | Op::Call(_))) && wants_number()).then_some(operand)
}
