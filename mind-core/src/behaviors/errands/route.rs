//! The shortest round that a beam search finds: jobs, and the places from which their tools come and to which they go back.

/// So many partial rounds are kept at each step.
const BEAM: usize = 128;

/// The stops are numbered: first the jobs, and then the homes of tools. Tools are bits.
pub(super) struct Chart {
    /// The tools of each job.
    pub jobs: Vec<u32>,
    /// The tools that belong at each home.
    pub homes: Vec<u32>,
    /// From each stop, and last from where the agent is, to each stop.
    pub distances: Vec<Vec<f64>>,
    pub carried: u32,
    /// Those that need not go back, as jobs beyond these want them.
    pub kept: u32,
    /// The job that must come first.
    pub first: Option<usize>,
}

#[derive(Clone, Copy)]
struct Partial {
    walked: f64,
    /// With a guess at the rest, which is never too high.
    guess: f64,
    left: u32,
    bag: u32,
    here: u32,
    /// Its last stop but one, among those that were kept.
    before: Option<u32>,
}

pub(super) struct Route {
    /// Each with what is carried after it.
    pub stops: Vec<(usize, u32)>,
    pub work: u64,
}

struct Planner<'c> {
    chart: &'c Chart,
    /// The shortest leg that ends at each stop.
    least: Vec<f64>,
    kept: Vec<Partial>,
    work: u64,
}

fn bits(set: u32) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)))
        .take_while(|set| *set != 0)
        .map(|set| set.trailing_zeros() as usize)
}

impl Planner<'_> {
    fn wanted(&self, left: u32) -> u32 {
        bits(left).fold(0, |all, job| all | self.chart.jobs[job])
    }

    fn go(&mut self, from: usize, stop: usize, left: u32, bag: u32) -> Partial {
        let (Partial { walked, here, .. }, Chart { jobs, homes, distances, kept, .. }) = (self.kept[from], self.chart);
        let (walked, lacking) = (walked + distances[here as usize][stop], self.wanted(left) & !bag);
        let visits = |tools: u32| u8::from(tools & lacking != 0) + u8::from(tools & (bag | lacking) & !kept != 0);
        let to_homes =
            homes.iter().zip(&self.least[jobs.len()..]).map(|(tools, least)| f64::from(visits(*tools)) * least);
        let guess = walked + bits(left).map(|job| self.least[job]).chain(to_homes).sum::<f64>();
        self.work += 1;
        Partial { walked, guess, left, bag, here: stop as u32, before: Some(from as u32) }
    }

    /// Keeps the most promising that differ, and gives their numbers.
    fn keep(&mut self, mut partials: Vec<Partial>) -> std::ops::Range<usize> {
        let state = |it: &Partial| (it.left, it.bag, it.here);
        partials.sort_by(|a, b| state(a).cmp(&state(b)).then(a.walked.total_cmp(&b.walked)));
        partials.dedup_by_key(|it| state(it));
        partials.sort_by(|a, b| a.guess.total_cmp(&b.guess));
        let first = self.kept.len();
        self.kept.extend(partials.into_iter().take(BEAM));
        first..self.kept.len()
    }

    /// Adds the rounds that go on to homes, where they take what is wanted and leave what is not. Gives them all.
    fn call_at_homes(&mut self, mut latest: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let (first, chart) = (latest.start, self.chart);
        while !latest.is_empty() {
            let mut next = Vec::new();
            for from in latest {
                let (Partial { left, bag, .. }, wanted) = (self.kept[from], self.wanted(self.kept[from].left));
                for (home, tools) in chart.homes.iter().enumerate() {
                    let after = bag & (!tools | chart.kept) | tools & wanted;
                    next.extend((after != bag).then(|| self.go(from, chart.jobs.len() + home, left, after)));
                }
            }
            latest = self.keep(next);
        }
        first..self.kept.len()
    }
}

/// Every tool of a job is carried, or has a home.
pub(super) fn plan(chart: &Chart) -> Route {
    let (count, all) = (chart.jobs.len() + chart.homes.len(), (1 << chart.jobs.len()) - 1);
    let into = |stop: usize| {
        chart.distances.iter().enumerate().filter(move |(from, _)| *from != stop).map(move |(_, to)| to[stop])
    };
    let least = (0..count).map(|stop| into(stop).fold(f64::MAX, f64::min)).collect();
    let start = Partial { walked: 0.0, guess: 0.0, left: all, bag: chart.carried, here: count as u32, before: None };
    let mut planner = Planner { chart, least, kept: vec![start], work: 0 };
    let mut latest = planner.call_at_homes(0..1);
    for _ in &chart.jobs {
        let mut next = Vec::new();
        for from in latest {
            let Partial { left, bag, .. } = planner.kept[from];
            let open = chart.first.filter(|_| left == all).map_or(left, |first| 1 << first);
            for job in bits(open).filter(|job| chart.jobs[*job] & !bag == 0) {
                next.push(planner.go(from, job, left & !(1 << job), bag));
            }
        }
        latest = planner.keep(next);
        latest = planner.call_at_homes(latest);
    }
    let homeless = !chart.homes.iter().fold(0, |all, tools| all | tools);
    let ends = planner.kept[latest].iter().filter(|it| it.bag & !(chart.kept | homeless) == 0);
    let best = ends.min_by(|a, b| a.walked.total_cmp(&b.walked));
    let back = std::iter::successors(best, |it| planner.kept.get(it.before? as usize)).filter(|it| it.before.is_some());
    let mut stops: Vec<(usize, u32)> = back.map(|it| (it.here as usize, it.bag)).collect();
    stops.reverse();
    Route { stops, work: planner.work }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Six jobs with one or two of four tools, which lie in two sheds.
    fn day(seed: u64) -> Chart {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let spots: Vec<[f64; 2]> =
            (0..9).map(|_| [random.random_range(5.0..95.0), random.random_range(5.0..55.0)]).collect();
        let between =
            |a: &[f64; 2], b: &[f64; 2]| ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt();
        let distances = spots.iter().map(|a| spots[..8].iter().map(|b| between(a, b)).collect()).collect();
        let jobs = (0..6).map(|job| (0..1 + job / 4).fold(0, |all, _| all | 1 << random.random_range(0..4))).collect();
        Chart { jobs, homes: vec![0b0011, 0b1100], distances, carried: 0, kept: 0, first: None }
    }

    fn shortest(chart: &Chart) -> f64 {
        let moves = |&(here, left, bag): &(usize, u32, u32)| {
            let wanted = bits(left).fold(0, |all, job| all | chart.jobs[job]);
            let jobs = bits(left).filter(|job| chart.jobs[*job] & !bag == 0).map(|job| (job, left & !(1 << job), bag));
            let homes = (6..).zip(&chart.homes).map(|(home, tools)| (home, left, bag & !tools | tools & wanted));
            jobs.chain(homes).map(|to| (to, (chart.distances[here][to.0] * 1e6) as u64)).collect::<Vec<_>>()
        };
        pathfinding::prelude::dijkstra(&(8, 63, 0), moves, |(_, left, bag)| left | bag == 0).unwrap().1 as f64 / 1e6
    }

    #[test]
    fn a_round_does_every_job_with_its_tools_and_is_near_the_shortest() {
        for seed in 0..40 {
            let chart = day(seed);
            let (mut here, mut walked, mut done, mut bag) = (8, 0.0, Vec::new(), 0);
            for (stop, after) in plan(&chart).stops {
                match chart.jobs.get(stop) {
                    Some(tools) => done.push((stop, assert_eq!((tools & !bag, after), (0, bag))).0),
                    None => assert_eq!((bag ^ after) & !chart.homes[stop - 6], 0),
                }
                (walked, here, bag) = (walked + chart.distances[here][stop], stop, after);
            }
            done.sort_unstable();
            assert_eq!((done, bag), ((0..6).collect(), 0));
            assert!(walked <= 1.1 * shortest(&chart), "seed {seed}: {walked} against {}", shortest(&chart));
        }
    }
}
