//! Recordings of a world that a test drives frame by frame.

use std::fs;
use std::path::{Path, PathBuf};

use mindwire_proto::v1::{self as proto, Opening, command::Order};

use super::file::{Appender, Entry, REVISION, Reader};
use super::{Recorder, Replay};
use crate::world::HostedWorld;
use crate::world::tests::{frame, hello, minds, with_rex};
use crate::{Loader, Term, WorldSettings};

const DOG: &str = "!live. +!live <- .random(X); walk(X); !live. -!live[reason(R)] <- say(R); !live.";
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/recording/fixtures/1.rec");

/// A body whose actions take one frame.
struct Yard {
    world: HostedWorld,
    recorder: Recorder,
    tick: u64,
    running: Vec<u64>,
}

impl Yard {
    fn new(path: &Path) -> Yard {
        let recorder = Recorder::new(path).unwrap();
        let settings = WorldSettings { record: Some(recorder.clone()), history: 1, ..WorldSettings::default() };
        let mut world = HostedWorld::open(&hello(Opening::Unspecified), &minds(DOG), &settings).unwrap();
        world.attached();
        let mut yard = Yard { world, recorder, tick: 1, running: Vec::new() };
        yard.give(with_rex(frame(1)));
        yard
    }

    fn give(&mut self, frame: proto::BodyFrame) {
        let started = |command: &proto::Command| match &command.order {
            Some(Order::Start(start)) => Some(start.id),
            _ => None,
        };
        self.running = self.world.answer(frame).commands.iter().filter_map(started).collect();
    }

    fn run(&mut self, frames: u64) -> &mut Yard {
        for _ in 0..frames {
            self.tick += 1;
            let report = |action: &u64| proto::ActionReport {
                action: *action,
                status: proto::ActionStatus::Succeeded.into(),
                reason: None,
            };
            self.give(proto::BodyFrame { reports: self.running.iter().map(report).collect(), ..frame(self.tick) });
        }
        self
    }

    fn resync(&mut self, tick: u64) -> &mut Yard {
        self.world
            .resync(&proto::Hello { token: "sesame".into(), last_action: 100, ..hello(Opening::Resync) })
            .unwrap();
        self.world.attached();
        self.tick = tick;
        self.give(with_rex(frame(tick)));
        self
    }
}

/// Ten frames, with a reload after the third and a resync as the seventh.
fn eventful() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.rec");
    let mut yard = Yard::new(&path);
    for input in yard.run(2).world.reloads(&minds(&DOG.replace("walk(X)", "walk(to(X))"))) {
        yard.world.take(&input);
    }
    yard.run(3).resync(7).run(3).recorder.finish();
    (folder, path)
}

fn verdict(path: &Path) -> Result<String, String> {
    Replay::verify(path, Loader::default()).map(|replay| replay.to_string()).map_err(|error| error.to_string())
}

fn entries(path: &Path) -> Vec<Entry> {
    let mut reader = Reader::open(path).unwrap();
    std::iter::from_fn(|| reader.next().unwrap()).collect()
}

const EVENTFUL: &str = "verified the world `yard`: 10 frames, ticks 1 to 10, 1 outside input, 1 resync";

#[test]
fn a_run_with_a_reload_and_a_resync_verifies_and_holds_no_token() {
    let (_folder, path) = eventful();
    assert_eq!(verdict(&path).unwrap(), EVENTFUL);
    let resyncs = entries(&path)
        .into_iter()
        .filter_map(|entry| if let Entry::Resync(resync) = entry { Some(resync) } else { None });
    assert_eq!(resyncs.map(|resync| resync.hello.token).collect::<Vec<_>>(), [""]);
}

#[test]
fn the_committed_recording_verifies() {
    assert_eq!(verdict(FIXTURE.as_ref()).as_deref(), Ok(EVENTFUL), "see docs/saves.md");
}

/// 0.1.0 made it of `woodcutter-warrior`, from a save at tick 300, so it begins in the middle of behaviors.
#[test]
fn an_earlier_version_s_recording_verifies_from_mid_run() {
    let summary = verdict(&Path::new(FIXTURE).with_file_name("1-midway.rec")).unwrap();
    assert!(summary.contains("404 frames, ticks 301 to 700"), "{summary}");
}

/// 0.1.0 made it, and left the rule `sleepy -> say(yawn); -sleepy; say(stretch).` before its last step.
#[test]
fn a_corrected_decision_is_named_and_put_down_to_the_earlier_version() {
    let error = verdict(&Path::new(FIXTURE).with_file_name("1-corrected.rec")).unwrap_err();
    let expected = "frame 2, at tick 0, differs from the recording
  recorded: rex starts say(woof) as action 2
  replayed: rex starts say(stretch) as action 2
  an earlier version of Mindwire made it (0.1.0), and CHANGELOG.md lists what has been corrected since";
    assert!(error.ends_with(expected), "{error}");
}

#[test]
#[ignore = "writes the fixture for a new format, to be renamed and committed"]
fn write_fixture() {
    let (_folder, path) = eventful();
    fs::copy(path, Path::new(FIXTURE).with_file_name("new.rec")).unwrap();
}

#[test]
fn a_cut_anywhere_replays_up_to_it_and_a_flipped_bit_anywhere_is_refused() {
    let (folder, path) = eventful();
    let (bytes, damaged) = (fs::read(path).unwrap(), folder.path().join("damaged"));
    let mut summaries = std::collections::BTreeSet::new();
    for at in (0..40).chain((40..bytes.len()).step_by(11)) {
        fs::write(&damaged, &bytes[..at]).unwrap();
        match verdict(&damaged) {
            Ok(summary) => {
                assert!(summary.contains("cut short"), "{summary}");
                summaries.insert(summary);
            }
            Err(error) => assert!(error.contains("cut short before its start") && summaries.is_empty(), "{error}"),
        }
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        fs::write(&damaged, flipped).unwrap();
        let expected = match at {
            0..8 => "not a recording",
            8..12 => "newer Mindwire",
            _ => "corrupt near byte",
        };
        assert!(verdict(&damaged).unwrap_err().contains(expected), "{at}");
    }
    assert_eq!(summaries.len(), 13, "one for each record that can be the last");
}

/// What is said of the eventful run, once `change` has been at its entries.
fn forged(change: impl FnOnce(&mut Vec<Entry>)) -> String {
    let (folder, path) = eventful();
    let (forged, mut entries) = (folder.path().join("forged"), entries(&path));
    change(&mut entries);
    let mut file = Appender::begin(fs::File::create(&forged).unwrap()).unwrap();
    entries.into_iter().for_each(|entry| file.append(entry).unwrap());
    verdict(&forged).unwrap_err()
}

fn without_inputs(entries: &mut Vec<Entry>) {
    entries.retain(|entry| !matches!(entry, Entry::Input(_)));
}

#[test]
fn the_first_frame_that_differs_is_named_with_both_decisions() {
    let error = forged(without_inputs);
    for part in ["frame 4, at tick 4, differs", "recorded: rex starts walk(to(0.", "replayed: rex starts walk(0."] {
        assert!(error.contains(part), "{error}");
    }
    assert!(!error.contains("made it"), "{error}");
}

#[test]
fn another_version_is_named_whether_a_frame_differs_or_the_start_fails() {
    let made_by = |revision, release: &str, starts| {
        forged(|entries| {
            without_inputs(entries);
            let Entry::Start(start) = &mut entries[0] else { panic!("no start") };
            (start.revision, start.release) = (revision, release.into());
            start.checkpoint.truncate(if starts { usize::MAX } else { 30 });
        })
    };
    for starts in [true, false] {
        assert!(made_by(REVISION - 1, "0.0.9", starts).contains("an earlier version of Mindwire made it (0.0.9)"));
        assert!(made_by(REVISION + 1, "9.0.0", starts).contains("a later version of Mindwire made it (9.0.0)"));
        assert!(made_by(REVISION, "9.0.0", starts).ends_with("\n  Mindwire 9.0.0 made it"));
    }
}

#[test]
fn internal_actions_of_an_embedding_program_must_be_given_again() {
    let folder = tempfile::tempdir().unwrap();
    let (path, loader) = (
        folder.path().join("own.rec"),
        Loader::default().internal_action(".home", |_| Ok(vec![vec![Term::atom("hut")]])),
    );
    let minds = loader
        .clone()
        .compile("minds".as_ref(), ["dog.asl"], &|_| Ok("!go. +!go <- .home(X); walk(X).".into()))
        .unwrap();
    let recorder = Recorder::new(&path).unwrap();
    let settings = WorldSettings { record: Some(recorder.clone()), ..WorldSettings::default() };
    let mut world = HostedWorld::open(&hello(Opening::Unspecified), &minds, &settings).unwrap();
    world.attached();
    world.answer(with_rex(frame(1)));
    recorder.finish();
    assert!(verdict(&path).unwrap_err().contains("there is no internal action or function `.home`"));
    assert!(Replay::verify(&path, loader).unwrap().to_string().contains("1 frame,"));
}

#[test]
fn nothing_is_overwritten_and_a_body_that_begins_again_gets_a_new_file() {
    let (folder, path) = eventful();
    assert!(Recorder::new(&path).unwrap_err().to_string().contains("exists already"));
    assert!(Recorder::new(folder.path().join("no/such/file")).is_err());
    let many = folder.path().join("many/");
    for _ in 0..2 {
        Yard::new(&many).run(4).resync(1).run(1).recorder.finish();
    }
    let summaries = [1, 2, 3, 4].map(|number| verdict(&many.join(format!("yard.{number}.rec"))).unwrap());
    assert!(summaries[0].contains("5 frames, ticks 1 to 5") && summaries[1].contains("2 frames, ticks 1 to 2"));
    assert_eq!((&summaries[..2], fs::read_dir(many).unwrap().count()), (&summaries[2..], 4));
}

#[test]
fn a_seek_in_any_direction_gives_the_world_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.rec");
    let mut yard = Yard::new(&path);
    // Frames that hold nothing are quick, and put keyframes between the others.
    let mut moments = Vec::new();
    for _ in 0..4 {
        moments.push((yard.run(3).tick, yard.world.freeze().encode()));
        let running = std::mem::take(&mut yard.running);
        yard.run(3000).running = running;
    }
    yard.recorder.finish();
    let mut world = Replay::verify(&path, Loader::default()).unwrap().into_world(WorldSettings::default()).unwrap();
    for (tick, checkpoint) in [3, 0, 1, 3, 2].map(|number| &moments[number]) {
        world.seek(*tick).unwrap().unwrap();
        assert!(world.freeze().encode() == *checkpoint, "{tick}");
    }
    for (asked, reached) in [(0, 1), (u64::MAX, yard.tick)] {
        world.seek(asked).unwrap().unwrap();
        assert_eq!(world.core.moment().tick, reached);
    }
}

#[test]
fn a_recording_holds_what_the_game_forgot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.rec");
    let mut yard = Yard::new(&path);
    let forgetful = proto::BodyFrame { forget: vec!["fido".into()], forget_all: true, ..frame(2) };
    yard.give(forgetful.clone());
    yard.recorder.finish();
    let bytes = prost::Message::encode_to_vec(&forgetful);
    assert!(entries(&path).iter().any(|entry| matches!(entry, Entry::Exchange(exchange) if exchange.frame == bytes)));
    assert!(verdict(&path).is_ok());
}
