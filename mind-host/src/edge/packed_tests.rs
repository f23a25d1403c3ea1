//! Packed lists against plain ones, and against mutations. `FUZZ_SEEDS=100000` makes a longer run.

use mind_core::{BodyFrame, Command, Decay, EmotionChange, MindFrame, PhaseChange, ThresholdState};
use mindwire_proto::packed::{Writer, unpack_answer, unpack_frame};
use mindwire_proto::v1::{self as proto, RefusalKind, attach_request::Payload, term::Value};
use prost::Message;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Bounds, Edge, decisions, inbound, term};

fn seeds() -> impl Iterator<Item = (u64, Pcg64)> {
    let seeds = std::env::var("FUZZ_SEEDS").map_or(400, |seeds| seeds.parse().unwrap());
    (0..seeds).map(|seed| (seed, Pcg64::seed_from_u64(seed)))
}

fn some<T>(most: usize, random: &mut Pcg64, mut one: impl FnMut(&mut Pcg64) -> T) -> Vec<T> {
    (0..random.random_range(0..=most)).map(|_| one(random)).collect()
}

fn any_name(random: &mut Pcg64) -> String {
    match random.random_range(0..60) {
        0 => String::new(),
        1 => "löng".repeat(40),
        2..20 => format!("object_number_{}", random.random_range(0..1000)),
        _ => (*["a", "ab", "~b", "see", "ü"].choose(random).unwrap()).into(),
    }
}

/// A few have a flaw.
fn any_term(random: &mut Pcg64, room: usize) -> proto::Term {
    let numbers = [0.0, -0.0, 7.0, -7.0, 0.5, 536_870_911.0, 536_870_912.0, 4_294_967_296.0, 1e300];
    let parts = |most, random: &mut Pcg64| some(most, random, |random| any_term(random, room - 1));
    let (value, args, annotations) = match random.random_range(0..if room == 0 { 60 } else { 100 }) {
        0 => (Value::Variable(*[0, u32::MAX].choose(random).unwrap()), vec![], vec![]),
        1 => (Value::Number(f64::INFINITY), vec![], vec![]),
        2..25 => (Value::Number(*numbers.choose(random).unwrap()), vec![], vec![]),
        25..35 => (Value::Text(any_name(random)), vec![], vec![]),
        35..60 => (Value::Name(any_name(random)), vec![], vec![]),
        60 => {
            let nest = |inner| proto::Term { value: Some(Value::List(true)), args: vec![inner], annotations: vec![] };
            return (0..random.random_range(58..66)).fold(any_term(random, 0), |inner, _| nest(inner));
        }
        61..70 => (Value::List(true), parts(3, random), vec![]),
        70..80 => (Value::Name(any_name(random)), parts(2, random), parts(2, random)),
        _ => (Value::Name(any_name(random)), parts(4, random), vec![]),
    };
    proto::Term { value: Some(value), args, annotations }
}

fn any_id(random: &mut Pcg64) -> u64 {
    *[0, 1, 2, 300, u64::MAX].choose(random).unwrap()
}

fn any_frame(random: &mut Pcg64) -> proto::BodyFrame {
    let term = |random: &mut Pcg64| Some(any_term(random, 3));
    let report = |random: &mut Pcg64| {
        let status = random.random_range(-1..6);
        let reason = term(random).filter(|_| status == proto::ActionStatus::Failed as i32);
        proto::ActionReport { action: any_id(random), status, reason }
    };
    proto::BodyFrame {
        percepts: some(20, random, |it| proto::Percept { agent: any_id(it), term: term(it), removed: it.random() }),
        events: some(20, random, |it| proto::SenseEvent { agent: any_id(it), term: term(it) }),
        reports: some(20, random, report),
        ..Default::default()
    }
}

fn pack(frame: &proto::BodyFrame) -> proto::BodyFrame {
    fn list<T>(items: &[T], write: fn(&mut Writer, &T)) -> Option<Box<proto::Packed>> {
        let mut writer = Writer::default();
        items.iter().for_each(|item| write(&mut writer, item));
        writer.take()
    }
    proto::BodyFrame {
        packed_percepts: list(&frame.percepts, Writer::plain_percept),
        packed_events: list(&frame.events, Writer::plain_event),
        packed_reports: list(&frame.reports, Writer::plain_report),
        ..Default::default()
    }
}

fn read(frame: proto::BodyFrame, depth: usize) -> (BodyFrame, Vec<String>) {
    let (frame, skipped) = inbound::frame(frame, depth);
    (frame, skipped.problems.finish(Vec::new()).into_iter().map(|problem| problem.message).collect())
}

fn envelope(frame: &proto::BodyFrame) -> Vec<u8> {
    proto::AttachRequest { payload: Some(Payload::Frame(frame.clone())) }.encode_to_vec()
}

#[test]
fn a_packed_frame_gives_the_items_and_the_problems_of_the_plain_one() {
    let (mut items, mut problems) = (0, 0);
    for (seed, mut random) in seeds() {
        let (plain, depth) = (any_frame(&mut random), *[2, 64].choose(&mut random).unwrap());
        let mut packed = pack(&plain);
        let (expected, (frame, told)) = (read(plain.clone(), depth), read(packed.clone(), depth));
        let told: Vec<_> = told.iter().map(|problem| problem.replacen("packed_", "", 1)).collect();
        (items, problems) = (items + frame.percepts.len(), problems + told.len());
        assert_eq!((frame, told), expected, "seed {seed}");
        unpack_frame(&mut packed).unwrap();
        assert!(packed.encode_to_vec() == plain.encode_to_vec(), "seed {seed}");
    }
    assert!(items > 1000 && problems > 1000, "{items}, {problems}");
}

#[test]
fn a_packed_answer_unpacks_to_the_plain_one_and_has_its_digest() {
    let mut packed_lists = 0;
    for (seed, mut random) in seeds() {
        let command = |random: &mut Pcg64| match random.random_range(0..6) {
            0 => Command::Flush,
            1 => Command::Cancel(any_id(random)),
            _ => {
                let unsendable = mind_lang::Term::structure("f", [mind_lang::Term::number(f64::NAN)]);
                Command::Start(any_id(random), term::pattern(Some(&any_term(random, 3))).unwrap_or(unsendable))
            }
        };
        let threshold = |it: &mut Pcg64| ThresholdState {
            belief: any_name(it),
            above: it.random(),
            level: it.random(),
            until: it.random(),
            holds: it.random(),
        };
        let emotion = |it: &mut Pcg64| EmotionChange {
            agent: any_id(it),
            name: any_name(it),
            level: it.random(),
            rate: it.random(),
            thresholds: some(3, it, threshold),
            decay: it.random_ratio(1, 30).then(|| Decay { halflife: it.random(), rest: it.random() }),
            is_over: it.random_ratio(1, 30),
        };
        let phase = |it: &mut Pcg64| PhaseChange { agent: any_id(it), behavior: any_name(it), phase: any_name(it) };
        let answer = MindFrame {
            commands: some(30, &mut random, |it| (any_id(it), command(it))),
            emotions: some(16, &mut random, emotion),
            phases: some(16, &mut random, phase),
            ..Default::default()
        };
        let term_depth = *[2, 64].choose(&mut random).unwrap();
        let [(plain, plain_edge), (mut packed, packed_edge)] = [false, true].map(|packs| {
            let mut edge = Edge { term_depth, ..Edge::default() };
            (edge.exchange(Default::default(), packs, |_| answer.clone()), edge.encode_to_vec())
        });
        assert!(decisions(&packed) == decisions(&plain) && packed_edge == plain_edge, "seed {seed}");
        packed_lists += [&packed.packed_commands, &packed.packed_emotions, &packed.packed_phases]
            .map(Option::is_some)
            .map(u32::from)
            .iter()
            .sum::<u32>();
        unpack_answer(&mut packed).unwrap();
        assert_eq!(packed, plain, "seed {seed}");
    }
    assert!(packed_lists > 400, "{packed_lists}");
}

#[test]
fn only_what_follows_the_last_decay_or_end_is_packed() {
    let name = "anger(bob)".to_owned();
    let plain =
        EmotionChange { agent: 1, name, level: 0.5, rate: 0.0, thresholds: vec![], decay: None, is_over: false };
    let decaying = EmotionChange { decay: Some(Decay { halflife: 500.0, rest: 0.25 }), ..plain.clone() };
    let over = EmotionChange { is_over: true, ..plain.clone() };
    for (after, sent_plain, sent_packed) in [(7, 10, 0), (8, 3, 8)] {
        let emotions = [vec![decaying.clone(), plain.clone(), over.clone()], vec![plain.clone(); after]].concat();
        let answer =
            Edge::default().exchange(Default::default(), true, |_| MindFrame { emotions, ..Default::default() });
        assert_eq!(answer.emotions[0].decay, Some(proto::Decay { halflife_ms: 500.0, rest: 0.25 }));
        assert!(answer.emotions[2].over);
        assert_eq!(answer.emotions.len(), sent_plain);
        assert_eq!(answer.packed_emotions.map_or(0, |packed| packed.ids.len()), sent_packed);
    }
}

fn mutate(packed: &mut proto::Packed, random: &mut Pcg64) {
    let number =
        *[0, 1, 2, 6, 14, 4, 12, 15, u32::MAX, u32::MAX - 1, random.random_range(0..200)].choose(random).unwrap();
    let array = if random.random_ratio(1, 8) { &mut packed.symbol_bytes } else { &mut packed.codes };
    let at = random.random_range(0..=array.len());
    match random.random_range(0..10) {
        0 => array.truncate(at),
        1 => drop(packed.numbers.pop()),
        2 => drop(packed.ids.pop()),
        3 => packed.ids.push(1),
        4 | 5 => array.insert(at, number),
        _ => array.iter_mut().skip(at).take(1).for_each(|old| *old = number),
    }
}

#[test]
fn mutated_arrays_are_read_alike_by_both_readers_and_never_panic() {
    let (mut sound, mut malformed) = (0, 0);
    for (seed, mut random) in seeds() {
        let whole = pack(&any_frame(&mut random));
        for _ in 0..10 {
            let mut frame = whole.clone();
            let lists = [&mut frame.packed_percepts, &mut frame.packed_events, &mut frame.packed_reports];
            let list = lists.into_iter().nth(random.random_range(0..3)).unwrap();
            mutate(list.get_or_insert_default(), &mut random);
            let (items, problems) = read(frame.clone(), 64);
            match unpack_frame(&mut frame) {
                Ok(()) => {
                    assert_eq!(items, read(frame, 64).0, "seed {seed}");
                    sound += 1;
                }
                Err(cause) => {
                    assert!(problems.contains(&format!("frame 0, {cause}; the rest of it is skipped")), "seed {seed}");
                    malformed += 1;
                }
            }
        }
    }
    assert!(sound > 200 && malformed > 2000, "{sound}, {malformed}");
}

fn events(symbols: &str, symbol_bytes: &[u32], ids: usize, codes: &[u32]) -> proto::BodyFrame {
    let (symbols, symbol_bytes, codes) = (symbols.into(), symbol_bytes.into(), codes.into());
    let packed = proto::Packed { symbols, symbol_bytes, ids: vec![1; ids], codes, numbers: Vec::new() };
    proto::BodyFrame { number: 7, packed_events: Some(packed.into()), ..Default::default() }
}

#[test]
fn malformed_arrays_are_named_with_the_item_and_the_cause() {
    let long = "x".repeat(1 << 20);
    for (frame, kept, cause) in [
        (events("a", &[2], 1, &[0]), 0, "[0]: symbol_bytes[0] is 2, which runs past `symbols`"),
        (events("aü", &[1, 1, 1], 1, &[0]), 0, "[0]: symbol_bytes[1] is 1, which cuts a character"),
        (events("abc", &[1], 1, &[0]), 0, "[0]: `symbol_bytes` leaves 2 bytes of `symbols` over"),
        (events("a", &[1], 3, &[0, 8, 0]), 1, "[1]: codes[1] is 8, and there is no symbol 1 among 1"),
        (events("a", &[1], 2, &[0, 1, u32::MAX, 0]), 1, "[1]: `codes` ends in the middle of the item"),
        (events("a", &[1], 1, &[1, 1, 4]), 0, "[0]: `numbers` ends in the middle of the item"),
        (events("a", &[1], 1, &[1, 1, 12]), 0, "[0]: codes[2] is 12, and a term of kind 4 has n = 0"),
        (events("a", &[1], 1, &[0, 0, 0]), 1, "[1]: `ids` has ended, and 2 of `codes` are left over"),
        (
            events(&long, &[1 << 20], 99, &[0; 99]),
            17,
            "[17]: codes[17] is 0, and long symbols may be repeated for at most 16 MiB",
        ),
    ] {
        let (items, problems) = read(frame, 64);
        let expected = format!("frame 7, packed_events{cause}; the rest of it is skipped");
        assert_eq!((items.events.len(), problems), (kept, vec![expected]));
    }
}

#[test]
fn a_term_of_any_depth_costs_one_item() {
    let codes = [vec![14; 1_000_000], vec![0, 0]].concat();
    let (items, problems) = read(events("a", &[1], 2, &codes), 64);
    assert_eq!(items.events, [(Some(1), mind_lang::Term::atom("a"))]);
    assert_eq!(problems, ["frame 7, packed_events[0]: a term is deeper than the limit of 64 levels"]);
}

#[test]
fn packed_items_count_against_the_limit_and_for_no_more_than_plain_ones() {
    let check_items = |envelope: &[u8], items| Bounds { items, bytes: usize::MAX }.check(envelope);
    // The frame, the list, each id, and a quarter of the codes and of the symbols.
    let many = envelope(&events("a", &[1], 1000, &[0; 1000]));
    assert_eq!(check_items(&many, 1253), Ok(()));
    assert_eq!(check_items(&many, 1252).unwrap_err().kind(), RefusalKind::TooLarge);
    for (seed, mut random) in seeds().take(50) {
        let plain = any_frame(&mut random);
        let count =
            |bytes: Vec<u8>| Vec::from_iter(0..20_000).partition_point(|&limit| check_items(&bytes, limit).is_err());
        // Each list is an item itself, and three of its arrays are rounded up.
        assert!(count(envelope(&pack(&plain))) <= count(envelope(&plain)) + 3 * 4, "seed {seed}");
    }
}

#[test]
fn names_to_forget_reach_the_core() {
    let frame = proto::BodyFrame { forget: vec!["fido".into()], forget_all: true, ..events("a", &[1], 1, &[0]) };
    let (items, _) = read(frame, 64);
    assert_eq!((items.forget, items.forget_all), (vec!["fido".to_owned()], true));
}
