//! What explanations are made of: places, chains of plans, and choices with a verdict on each candidate.

use std::fmt;
use std::sync::Arc;

use mind_lang::Program;
use mind_lang::ir::{Sources, Span};

use super::text::cut;
use crate::effect::StackId;
use crate::shared::{Added, GONE, PlanRef, Shared};
use crate::words::listed;

/// A frame's tick and time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub tick: u64,
    pub time: u64,
}

/// A stretch of source. Its line and text are looked up only when somebody asks.
#[derive(Clone)]
pub struct Place {
    source: Source,
    pub(super) span: Span,
}

/// Kept alive, as a history outlasts a reload.
#[derive(Clone)]
enum Source {
    Written(Arc<Program>),
    Added(Arc<Added>),
}

impl Place {
    pub(crate) fn new(plan: &PlanRef, span: Span, shared: &Shared) -> Place {
        let source = match plan {
            PlanRef::Written(program, _) => Source::Written(shared.programs[*program as usize].program.clone()),
            PlanRef::Added(added, _) => Source::Added(added.clone()),
            PlanRef::Gone(_) => Source::Written(GONE.clone()),
        };
        Place { source, span }
    }

    /// `None` for a plan that was added while running.
    pub fn program(&self) -> Option<&Arc<Program>> {
        if let Source::Written(program) = &self.source { Some(program) } else { None }
    }

    fn sources(&self) -> &Sources {
        match &self.source {
            Source::Written(program) => &program.code.sources,
            Source::Added(added) => &added.code().sources,
        }
    }

    /// Another place of the same program.
    pub(crate) fn at(&self, span: Span) -> Place {
        Place { span, ..self.clone() }
    }

    pub fn file(&self) -> &str {
        self.sources().name(self.span.file)
    }

    /// Line and column, from 1.
    pub fn start(&self) -> (usize, usize) {
        self.sources().line_and_column(self.span.file, self.span.start)
    }

    pub fn end(&self) -> (usize, usize) {
        self.sources().line_and_column(self.span.file, self.span.end)
    }

    /// What is written there, on one line.
    pub fn text(&self) -> String {
        let source = self.sources().text(self.span.file);
        cut(source.get(self.span.start as usize..self.span.end as usize).unwrap_or_default())
    }
}

/// `dog.asl:12`
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().rsplit(['/', '\\']).next().unwrap_or_default();
        write!(f, "{file}:{}", self.sources().line(self.span))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub name: String,
    pub value: String,
}

/// One plan, rule, block or branch in the chain from an event to a step.
#[derive(Clone)]
pub struct Link {
    pub kind: &'static str,
    pub title: String,
    pub place: Place,
    pub step: Place,
    pub bindings: Vec<Binding>,
    pub choice: Option<Arc<Choice>>,
    pub omitted_before: usize,
    /// The stack and depth of its frame, if that still runs.
    pub(crate) frame: Option<(StackId, usize)>,
}

/// How the plans for an event, or the rules of a behavior, fare.
pub struct Choice {
    /// Noted at the moment of choice, and not worked out from later beliefs.
    pub recorded: bool,
    pub moment: Moment,
    pub subject: String,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone)]
pub struct Candidate {
    pub place: Place,
    pub verdict: Verdict,
    /// The furthest conjunct that was reached and failed.
    pub conjunct: Option<Place>,
    pub bindings: Vec<Binding>,
    /// What the verdict alone does not say.
    pub(super) particulars: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Chosen,
    TriggerDiffers,
    ConditionFails,
    FailedBefore,
    CoolingDown,
    Sleeping,
    Outranked,
    /// Another of its tier has a higher score, or its own is not above 0.
    Outscored,
    /// It has come to a behavior that waits for a claim or for partners.
    Waiting,
    AlreadyRunning,
    Applies,
    Error,
    Unknown,
}

impl Candidate {
    pub(crate) fn new(place: Place, verdict: Verdict) -> Candidate {
        Candidate { place, verdict, conjunct: None, bindings: Vec::new(), particulars: None }
    }

    pub(crate) fn with_bindings(self, bindings: Vec<Binding>) -> Candidate {
        Candidate { bindings, ..self }
    }

    pub(crate) fn because(self, particulars: impl Into<String>) -> Candidate {
        Candidate { particulars: Some(particulars.into()), ..self }
    }

    /// The verdict in words.
    pub fn reason(&self) -> String {
        let values = listed(self.bindings.iter().map(|binding| format!("`{} = {}`", binding.name, binding.value)));
        let with = if values.is_empty() { values } else { format!(" with {values}") };
        let conjunct = self.conjunct.as_ref().map_or("it".to_owned(), |conjunct| format!("`{}`", conjunct.text()));
        let verdict = match self.verdict {
            // A conjunct that has no place is named in the particulars.
            Verdict::ConditionFails if self.conjunct.is_none() => return self.particulars.clone().unwrap_or_default(),
            Verdict::Chosen => format!("taken{with}"),
            Verdict::TriggerDiffers => "the event does not fit its trigger".to_owned(),
            Verdict::ConditionFails => format!("{conjunct} does not hold{with}"),
            Verdict::FailedBefore => format!("it has failed before{with}"),
            Verdict::CoolingDown => "it is cooling down".to_owned(),
            Verdict::Sleeping => "it took no time, and sleeps until something that it reads changes".to_owned(),
            Verdict::Outranked => "outranked by an earlier one".to_owned(),
            Verdict::Outscored => "its score does not win".to_owned(),
            Verdict::Waiting => format!("it is passed over while it waits{with}"),
            Verdict::AlreadyRunning => "it is `single`, and another intention runs it".to_owned(),
            Verdict::Applies => format!("it holds{with}"),
            Verdict::Error => format!("{conjunct} cannot be evaluated{with}"),
            Verdict::Unknown => "that cannot be worked out afterwards".to_owned(),
        };
        self.particulars.iter().fold(verdict, |verdict, particulars| format!("{verdict}: {particulars}"))
    }
}

/// Roughly how many bytes something takes, for keeping a history within bounds.
pub(super) trait Weight {
    fn weight(&self) -> usize;
}

impl<T: Weight> Weight for [T] {
    fn weight(&self) -> usize {
        size_of_val(self) + self.iter().map(Weight::weight).sum::<usize>()
    }
}

impl Weight for String {
    fn weight(&self) -> usize {
        self.capacity() + 16
    }
}

impl Weight for Binding {
    fn weight(&self) -> usize {
        self.name.weight() + self.value.weight()
    }
}

impl Weight for Candidate {
    fn weight(&self) -> usize {
        self.bindings.weight() + self.particulars.as_slice().weight()
    }
}

impl Weight for Arc<Choice> {
    fn weight(&self) -> usize {
        size_of::<Choice>() + self.subject.weight() + self.candidates.weight()
    }
}

impl Weight for Link {
    fn weight(&self) -> usize {
        self.title.weight() + self.bindings.weight() + self.choice.as_slice().weight()
    }
}
