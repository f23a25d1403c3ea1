//! How an agent's state names a plan.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use mind_lang::ir::{Code, Op, Plan, Span, compile_plan};
use mind_lang::{Program, Term};
use serde::{Deserialize, Serialize};

use super::Shared;
use crate::fault::Site;

/// Names a plan in an agent's state.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum PlanRef {
    /// By the world's program and its number there.
    Written(u32, u32),
    /// By the added plan and its number there, which is 0 unless it is a sub-plan.
    Added(Arc<Added>, u32),
    /// By its number in [`GONE`].
    Gone(u32),
}

/// A plan and a behavior that stand in for those of an earlier version, while their frames are left in order.
pub(crate) static GONE: LazyLock<Arc<Program>> = LazyLock::new(|| {
    let text = "+!gone. behavior gone { persistent. execute { false -> true. } }";
    mind_lang::compile("(an earlier version)", &|_| Ok(text.into())).expect("it is a sound program").into()
});

/// A plan made while running. It is stored as its term.
#[derive(Serialize, Deserialize)]
pub(crate) struct Added {
    pub term: Term,
    /// Empty when it has just been read, so that a plan which stands in many places is compiled once.
    #[serde(skip)]
    program: Arc<Program>,
}

impl Added {
    pub fn compile(plan: &Term) -> Result<Arc<Added>, String> {
        compile_plan(plan).map(Added::new)
    }

    pub fn new(program: Program) -> Arc<Added> {
        Arc::new(Added { term: program.code.plans[0].term.clone(), program: program.into() })
    }

    pub fn code(&self) -> &Code {
        &self.program.code
    }
}

impl PlanRef {
    pub fn gone(is_behavior: bool) -> PlanRef {
        PlanRef::Gone(is_behavior.into())
    }

    /// A place in its program.
    pub fn site(&self, shared: &Shared, span: Span) -> Site {
        let program = match self {
            PlanRef::Written(program, _) => &shared.program(*program).program,
            PlanRef::Added(added, _) => &added.program,
            PlanRef::Gone(_) => &GONE,
        };
        (program.clone(), span)
    }

    /// Another plan of the same program.
    pub fn sibling(&self, number: u32) -> PlanRef {
        match self {
            PlanRef::Written(program, _) => PlanRef::Written(*program, number),
            PlanRef::Added(added, _) => PlanRef::Added(added.clone(), number),
            PlanRef::Gone(_) => PlanRef::Gone(number),
        }
    }

    #[inline]
    pub fn open<'a>(&self, shared: &'a Shared) -> PlanHandle<'a> {
        match self {
            PlanRef::Written(program, number) => {
                let code = &shared.programs[*program as usize].program.code;
                PlanHandle::Written(code, &code.plans[*number as usize])
            }
            PlanRef::Added(added, number) => PlanHandle::Added(added.clone(), *number),
            PlanRef::Gone(number) => PlanRef::open_gone(*number),
        }
    }

    #[cold]
    fn open_gone(number: u32) -> PlanHandle<'static> {
        PlanHandle::Written(&GONE.code, &GONE.code.plans[number as usize])
    }
}

impl PartialEq for PlanRef {
    fn eq(&self, other: &PlanRef) -> bool {
        match (self, other) {
            (PlanRef::Written(a, x), PlanRef::Written(b, y)) => a == b && x == y,
            (PlanRef::Added(a, x), PlanRef::Added(b, y)) => x == y && a.term == b.term,
            (PlanRef::Gone(x), PlanRef::Gone(y)) => x == y,
            _ => false,
        }
    }
}

/// A plan in hand, which does not borrow the agent.
pub(crate) enum PlanHandle<'a> {
    Written(&'a Code, &'a Plan),
    Added(Arc<Added>, u32),
}

impl PlanHandle<'_> {
    pub fn code(&self) -> &Code {
        match self {
            PlanHandle::Written(code, _) => code,
            PlanHandle::Added(added, _) => &added.program.code,
        }
    }
}

impl Deref for PlanHandle<'_> {
    type Target = Plan;

    #[inline]
    fn deref(&self) -> &Plan {
        match self {
            PlanHandle::Written(_, plan) => plan,
            PlanHandle::Added(added, number) => &added.program.code.plans[*number as usize],
        }
    }
}

/// A plan's term with another label.
pub(crate) fn with_label(plan: &Term, label: Term) -> Term {
    Term::operation(Op::Plan, [label].into_iter().chain(plan.args().iter().skip(1).cloned()).collect())
}

/// A place in the source, as annotations.
pub fn place_notes(code: &Code, span: Span) -> [Term; 2] {
    [
        Term::structure("code_line", [Term::Number(code.sources.line(span) as f64)]),
        Term::structure("code_src", [Term::string(code.sources.name(span.file))]),
    ]
}
