//! Ranges, random numbers, and world time as a date.

use mind_lang::Term;
use mind_lang::ir::Builtin;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{lists, misplaced, store};
use crate::beliefs::POLLED;
use crate::fault::{Fallible, number, wrong};
use crate::query::answers::{Answers, Source};
use crate::query::{Asker, Query};

const DAY: u64 = 86_400_000;

/// The generator that Java specifies, so that a program which sets a seed gets the numbers that it got in Jason.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seeded(u64);

impl Seeded {
    const MULTIPLIER: u64 = 0x5_deec_e66d;

    fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(Seeded::MULTIPLIER).wrapping_add(11) % (1 << 48);
        self.0 >> (48 - count)
    }

    pub fn fraction(&mut self) -> f64 {
        ((self.bits(26) << 27) + self.bits(27)) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, bound: u64) -> u64 {
        loop {
            let drawn = self.bits(31);
            if bound.is_power_of_two() {
                return (drawn * bound) >> 31;
            } else if drawn - drawn % bound + bound <= 1 << 31 {
                return drawn % bound;
            }
        }
    }
}

pub(super) fn about_numbers(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    let now = query.out.now;
    let parts = match builtin {
        Builtin::Range => return range(args),
        Builtin::Random => return draw(query, args),
        Builtin::SetRandomSeed => {
            store::store(query).seeded = Some(Seeded(number(&args[0])? as i64 as u64 ^ Seeded::MULTIPLIER));
            return Ok(Answers::One);
        }
        Builtin::Time => [now % DAY / 3_600_000, now / 60_000 % 60, now / 1_000 % 60, now % 1_000],
        Builtin::Date => date(now / DAY),
        Builtin::NanoTime => [now.saturating_mul(1_000_000); 4],
        _ => return Err(misplaced(builtin)),
    };
    query.read_moment();
    let values = parts.into_iter().take(args.len()).map(|part| Term::Number(part as f64));
    query.answer(&Term::list(args.to_vec()), &Term::list(values))
}

pub fn random_below(query: &mut Query<impl Asker>, bound: usize) -> usize {
    query.read(POLLED);
    query.out.unrepeatable = true;
    let seeded = query.out.store.as_mut().and_then(|store| store.seeded.as_mut());
    seeded.map_or_else(|| query.out.random.0.random_range(0..bound as u64), |seeded| seeded.below(bound as u64))
        as usize
}

fn draw(query: &mut Query<impl Asker>, args: &[Term]) -> Fallible<Answers> {
    let (items, place, count) = match args {
        [items, place, count @ ..] if items.is_list() => (Some(lists::items_of(query, items)?), place, count),
        [place @ Term::Var(_), count @ ..] if count.len() <= 1 => (None, place, count),
        _ => return Err(wrong("an unbound variable, or a list and then a variable", &args[0])),
    };
    let count = count.first().map_or(Ok(1.0), number)?.trunc();
    Ok(Answers::from_source(place, Source::Draws(items, if count == 0.0 { u64::MAX } else { count as u64 })))
}

fn range(args: &[Term]) -> Fallible<Answers> {
    let (first, last) = (number(&args[1])?.trunc(), number(&args[2])?.trunc());
    let step = args.get(3).map_or(Ok(1.0), number)?.trunc();
    if step == 0.0 {
        return Err(wrong("a step of at least 1 either way", &args[3]));
    }
    let within = move |value: &f64| (value - first) * step >= 0.0 && (last - value) * step >= 0.0;
    if let Term::Number(value) = args[0] {
        return Ok(Answers::from(within(&value.trunc())));
    }
    Ok(Answers::from_source(&args[0], Source::Range { next: first, last, step }))
}

/// The year, month and day that are this many days after 1 January 1970.
fn date(days: u64) -> [u64; 4] {
    const FOUR_CENTURIES: u64 = 146_097;
    let (mut year, mut month, mut day) = (1970 + days / FOUR_CENTURIES * 400, 1, days % FOUR_CENTURIES);
    loop {
        let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = match month {
            2 => 28 + u64::from(leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day < length {
            return [year, month, day + 1, 0];
        }
        (year, month, day) = (year + month / 12, month % 12 + 1, day - length);
    }
}
