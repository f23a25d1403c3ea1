//! Plans a round: which job comes next, and what is fetched and put back on the way to it.

use mind_lang::Term;

use super::jobs::{self, Job};
use super::route::{self, Chart};
use super::survey::Survey;
use super::{Round, Stop, is_awaited};
use crate::behaviors::Above;
use crate::behaviors::objects::inventory;
use crate::effect::StackId;
use crate::intentions::Mind;

/// The nearest so many jobs are put in order, with so many tools in so many homes.
const MOST_JOBS: usize = 8;
const MOST_TOOLS: usize = 32;
const MOST_HOMES: usize = 5;

pub(super) enum Planned {
    /// The body has yet to answer.
    Later,
    /// They go as they came.
    Nothing,
    Next(StackId),
}

/// The tools of a round, and their homes.
#[derive(Default)]
struct Kit {
    tools: Vec<Term>,
    homes: Vec<(Term, u32)>,
    carried: u32,
}

impl Kit {
    /// The bit of a tool. It has none if there is no room, and is then left to the job that needs it.
    fn add(&mut self, mind: &mut Mind<impl Above>, object: &Term, may_go_home: bool) -> u32 {
        if let Some(at) = self.tools.iter().position(|tool| tool == object) {
            return 1 << at;
        }
        let is_carried = mind.ask(|query| inventory::says(query, "carrying", object)).unwrap_or(false);
        let home = jobs::home(mind, object, is_carried).filter(|_| may_go_home || !is_carried);
        let known = home.as_ref().and_then(|home| self.homes.iter().position(|(own, _)| own == home));
        if home.is_none() || self.tools.len() == MOST_TOOLS || known.is_none() && self.homes.len() == MOST_HOMES {
            return 0;
        }
        let bit = 1 << self.tools.len();
        self.tools.push(object.clone());
        self.carried |= if is_carried { bit } else { 0 };
        match known {
            Some(at) => self.homes[at].1 |= bit,
            None => self.homes.extend(home.map(|home| (home, bit))),
        }
        bit
    }

    fn objects(&self, set: u32) -> impl Iterator<Item = Term> {
        self.tools.iter().enumerate().filter(move |(at, _)| set >> at & 1 == 1).map(|(_, tool)| tool.clone())
    }
}

/// `overdue` is the job that has been overtaken too often.
pub(super) fn plan(
    mind: &mut Mind<impl Above>,
    id: StackId,
    round: &mut Round,
    mut jobs: Vec<Job>,
    overdue: Option<StackId>,
) -> Planned {
    let survey = &mut round.survey;
    let mut near: Vec<Option<f64>> = jobs.iter().map(|job| survey.length(mind, id, &[&job.places[0]])).collect();
    if survey.is_open(mind, id) && jobs.len() > MOST_JOBS {
        return Planned::Later;
    } else if !survey.is_open(mind, id) {
        // What has no distance is no place.
        near.truncate(near.iter().position(Option::is_none).unwrap_or(near.len()));
        jobs.truncate(near.len());
    }
    // One that would have to search or wait for a tool goes after the others.
    let mut can_begin =
        |at: &usize| Some(jobs[*at].stack) == overdue || !jobs::tools(mind, jobs[*at].stack).iter().any(Vec::is_empty);
    let ready: Vec<usize> = (0..jobs.len()).filter(|at| can_begin(at)).collect();
    let mut order = if ready.is_empty() { (0..jobs.len()).collect() } else { ready };
    let rank = |at: usize| if Some(jobs[at].stack) == overdue { -1.0 } else { near[at].unwrap_or(0.0) };
    order.sort_by(|a, b| rank(*a).total_cmp(&rank(*b)));
    let beyond = order.split_off(order.len().min(MOST_JOBS));
    order.sort_unstable();

    let mut kit = Kit::default();
    let borrowed =
        jobs.iter().flat_map(|job| mind.agent.running(job.stack).taken.iter()).map(|(_, object)| object.clone());
    let is_carried = |object: &Term| mind.agent.objects().is_some_and(|memory| memory.is_carried(object));
    borrowed.filter(is_carried).collect::<Vec<_>>().iter().for_each(|object| _ = kit.add(mind, object, true));
    let needs: Vec<u32> = order.iter().map(|at| choose_tools(mind, id, survey, &mut kit, jobs[*at].stack)).collect();
    let mut kept = 0;
    for at in beyond.into_iter().filter(|_| !kit.tools.is_empty()) {
        let objects = jobs::tools(mind, jobs[at].stack).concat();
        kept |= kit
            .tools
            .iter()
            .enumerate()
            .filter(|(_, tool)| objects.contains(tool))
            .fold(0, |all, (at, _)| all | 1 << at);
    }
    let homes = || kit.homes.iter().map(|(home, _)| [home, home]);
    let stops: Vec<[&Term; 2]> = order.iter().map(|at| jobs[*at].places.each_ref()).chain(homes()).collect();
    let distances = distances(mind, id, survey, &stops);
    if survey.is_open(mind, id) {
        return Planned::Later;
    }
    let first = order.iter().position(|at| Some(jobs[*at].stack) == overdue);
    let homes = kit.homes.iter().map(|(_, tools)| *tools).collect();
    let chart = Chart { jobs: needs, homes, distances, carried: kit.carried, kept, first };
    let route = route::plan(&chart);
    mind.out.steps += route.work / 4;

    let Some(to_first) = route.stops.iter().position(|(stop, _)| *stop < order.len()) else { return Planned::Nothing };
    let (next, own) = (jobs[order[route.stops[to_first].0]].stack, chart.jobs[route.stops[to_first].0]);
    let (mut bag, may_take) = (kit.carried, if mind.written(next).prepares { u32::MAX } else { own });
    round.stops = kit.objects(bag & !own).filter(|object| is_awaited(mind, object)).map(Stop::PutBack).collect();
    for (_, after) in &route.stops[..to_first] {
        round.stops.extend(
            kit.objects(bag & !after).map(Stop::PutBack).chain(kit.objects(after & !bag & may_take).map(Stop::Fetch)),
        );
        bag = *after;
    }
    let last_legs =
        route.stops.windows(2).skip(route.stops.iter().rposition(|(stop, _)| *stop < order.len()).unwrap_or(0));
    round.returns = last_legs.flat_map(|pair| kit.objects(pair[0].1 & !pair[1].1)).collect();
    Planned::Next(next)
}

/// For each need, a tool that the round has already, or else the nearest.
fn choose_tools(mind: &mut Mind<impl Above>, id: StackId, survey: &mut Survey, kit: &mut Kit, job: StackId) -> u32 {
    let (mut own, mut used) = (0, Vec::new());
    for mut objects in jobs::tools(mind, job) {
        objects.retain(|object| !used.contains(object));
        let mut length = |object: &Term| {
            let home = jobs::home(mind, object, false).filter(|_| objects.len() > 1);
            home.and_then(|home| survey.length(mind, id, &[&home])).unwrap_or(f64::MAX)
        };
        let mut nearest =
            || objects.iter().map(|it| (length(it), it)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it);
        let Some(object) = objects.iter().find(|object| kit.tools.contains(object)).or_else(&mut nearest) else {
            continue;
        };
        // What was carried before the round, and is nobody's to put back, stays out of it.
        own |= kit.add(mind, object, false);
        used.push(object.clone());
    }
    own
}

/// From the end of each stop, and last from the agent, to the beginning of each.
fn distances(mind: &mut Mind<impl Above>, id: StackId, survey: &mut Survey, stops: &[[&Term; 2]]) -> Vec<Vec<f64>> {
    let mut near = |place: &Term| survey.length(mind, id, &[place]).unwrap_or(0.0);
    let (to, from): (Vec<f64>, Vec<f64>) = stops.iter().map(|[entry, exit]| (near(entry), near(exit))).unzip();
    let mut between = |a: usize, b: usize| match a == b || stops[a][1] == stops[b][0] {
        true => 0.0,
        // With no word on it, they are taken to lie at right angles.
        false => survey.length(mind, id, &[stops[a][1], stops[b][0]]).unwrap_or_else(|| libm::hypot(from[a], to[b])),
    };
    let mut rows: Vec<Vec<f64>> = (0..stops.len()).map(|a| (0..stops.len()).map(|b| between(a, b)).collect()).collect();
    rows.push(to);
    rows
}
