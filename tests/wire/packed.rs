//! The packed encoding: by hand as messages.proto has it, and through body-client against the plain one.

use body_client::session::{Break, Session};
use body_client::{AgentId, Connection, Error, Layer, Options, Spawn};
use mindwire_proto::packed::unpack_answer;
use mindwire_proto::v1::{self as proto, attach_request, attach_response::Payload};
use prost::Message;

use crate::body::{dog, event, hello, start};
use crate::game::{self, Game, Park, term};
use crate::line::{CARRIERS, Carrier, Line};
use crate::server::Server;

const DOGS: u64 = 20;

fn pack_of_dogs() -> Layer<f64> {
    let mut layer = Layer::new([game::dog()]);
    (1..=DOGS).for_each(|number| _ = layer.spawn(Spawn::new(format!("dog{number}"), "dog", "dog")));
    layer
}

#[tokio::test]
async fn arrays_written_by_hand_are_read_after_the_plain_items() {
    let server = Server::start().await;
    for carrier in CARRIERS {
        let mut line = Line::open(carrier, &server.url).await;
        assert!(line.greet(proto::Hello { packed: true, ..hello("park") }).await.packed);
        line.spawn_rex().await;
        let events = proto::Packed {
            symbols: "greetbone".into(),
            symbol_bytes: vec![5, 4],
            ids: vec![1, 1, 1, 1],
            codes: vec![1, 1, 8, 1, 1, 22, 59, 4, 1, 1, 16],
            numbers: vec![2.5],
        };
        let frame = proto::BodyFrame {
            events: vec![event(1, "greet(plain)")],
            packed_events: Some(events.into()),
            ..Default::default()
        };
        let answer = line.exchange(frame).await;
        let printed: Vec<_> = answer.printed.iter().map(|printed| &printed.text).collect();
        assert_eq!(printed, ["hello plain", "hello bone", "hello [7,2.5]"]);
        let cause =
            "frame 2, packed_events[2]: codes[10] is 16, and there is no symbol 2 among 2; the rest of it is skipped";
        assert_eq!(crate::body::problems(&answer), [(proto::ProblemKind::BadItem, cause)]);
        line.runs_on().await;
    }
}

#[tokio::test]
async fn an_answer_that_was_packed_comes_plain_to_a_stream_that_has_not_offered_that() {
    let server = Server::start().await;
    let mut line = Line::open(Carrier::Grpc, &server.url).await;
    let epoch = line.greet(proto::Hello { packed: true, instance: 7, ..hello("park") }).await.epoch;
    let spawns = (1..=DOGS).map(|agent| dog(agent, &format!("dog{agent}"))).collect();
    let mut first =
        line.exchange(proto::BodyFrame { spawns, events: vec![event(0, "echo(hi)")], ..Default::default() }).await;
    assert!(first.commands.is_empty() && first.emotions.is_empty());
    unpack_answer(&mut first).unwrap();
    assert_eq!((first.commands.len(), &first.commands[0]), (DOGS as usize, &start(1, 1, "bark(hi)")));

    let (opening, recovery) =
        (proto::Opening::Recover.into(), Some(proto::Recovery { first_kept: 1, ..Default::default() }));
    let mut line = Line::open(Carrier::Grpc, &server.url).await;
    let welcome = line.greet(proto::Hello { instance: 7, epoch, opening, recovery, ..hello("park") }).await;
    assert!(welcome.exact && !welcome.packed);
    assert_eq!(line.answer().await, first);
}

/// All that the game sees of a pack that smells, barks, walks and is frightened, while its dogs leave one by one.
async fn play(url: &str, packed: bool) -> Vec<String> {
    let (mut options, layer) = (Options::new(url, format!("packed {packed}")), pack_of_dogs());
    options.packed = packed;
    let mut world = Park { connection: Connection::open(options, &layer).unwrap(), layer, game: Game::default() };
    let mut seen = Vec::new();
    for tick in 0..12 {
        for number in 2..=DOGS {
            let (dog, senses) = (AgentId(number), world.layer.senses());
            senses.set(dog, "smell", [term(&format!("smell(bone{}(-{number}.5, [\"a\", ~b[c]]))", tick / 2))]);
            senses.event(dog, term(["roll", "leave", "boo", "stop", "echo(X)"][(tick + number) as usize % 5]));
        }
        world.layer.despawn(&mut world.game, AgentId(DOGS - tick / 2));
        seen.extend(world.lockstep().await.unwrap());
        seen.extend((1..=DOGS).map(|number| format!("{:?}", world.layer.emotions(AgentId(number)))));
    }
    world.connection.close().await;
    seen
}

#[tokio::test]
async fn a_run_decides_the_same_in_both_encodings_and_both_recordings_replay() {
    let folder = tempfile::tempdir().unwrap();
    let recorder = mind_server::Recorder::new(folder.path()).unwrap();
    let server = Server::start_with("127.0.0.1:0", |settings| settings.record = Some(recorder)).await;
    let (plain, packed) = (play(&server.url, false).await, play(&server.url, true).await);
    assert_eq!(plain, packed);
    for expected in ["bark(lost(bone3(-2.5", "walk(9) cancelled", "BadItem", "holds: true"] {
        assert!(plain.iter().any(|line| line.contains(expected)), "{expected}");
    }
    server.stop().await;
    let replay =
        |file: std::fs::DirEntry| mind_server::Replay::verify(&file.path(), Default::default()).unwrap().to_string();
    let summaries: Vec<_> = folder.path().read_dir().unwrap().map(|file| replay(file.unwrap())).collect();
    assert!(summaries.len() == 2 && summaries.iter().all(|it| it.contains("ticks 1 to 12")), "{summaries:?}");
}

struct ByHand {
    session: Session,
    layer: Layer<f64>,
    game: Game,
}

impl ByHand {
    /// Gives the frames that follow the Welcome.
    fn attach(&mut self, exact: bool, packed: bool) -> Vec<proto::BodyFrame> {
        self.session.handle_dialled(&self.layer);
        self.hear(Payload::Welcome(proto::Welcome { epoch: 1, exact, packed, ..Default::default() })).unwrap();
        self.session.lockstep(&mut self.layer, &mut self.game, 1, 50);
        let sent = std::iter::from_fn(|| proto::AttachRequest::decode(self.session.poll_envelope()?).unwrap().payload);
        sent.filter_map(|it| if let attach_request::Payload::Frame(frame) = it { Some(frame) } else { None }).collect()
    }

    fn hear(&mut self, payload: Payload) -> Result<(), Break> {
        self.session.handle_envelope(&mut self.layer, &mut self.game, proto::AttachResponse { payload: Some(payload) })
    }

    fn new() -> ByHand {
        let (layer, mut game) = (pack_of_dogs(), Game::default());
        game.smells.extend((0..10).map(|number| term(&format!("smell({number})"))));
        ByHand { session: Session::new(Options::new("url", "park"), &layer, 7), layer, game }
    }
}

#[test]
fn body_client_packs_by_default_and_unpacks_its_kept_frames_for_an_older_server() {
    let mut body = ByHand::new();
    let packed = body.attach(false, true);
    assert_eq!((packed[0].percepts.len(), packed[0].packed_percepts.as_ref().unwrap().ids.len()), (0, 10));
    assert_eq!(body.attach(true, true), packed);
    let plain = body.attach(true, false);
    assert_eq!((plain[0].percepts.len(), &plain[0].packed_percepts), (10, &None));
    assert_eq!(plain, ByHand::new().attach(false, false));
}

#[test]
fn body_client_names_what_is_malformed_in_an_answer() {
    let deep = [vec![0], vec![14; 100_000]].concat();
    for (codes, cause) in
        [(vec![9], "codes[0] is 9, and a command takes 0, 1 or 2"), (deep, "a term is deeper than 100 levels")]
    {
        let mut body = ByHand::new();
        body.attach(false, true);
        let commands = proto::Packed { ids: vec![1, 1], codes, ..Default::default() };
        let answer = proto::MindFrame { number: 1, packed_commands: Some(commands.into()), ..Default::default() };
        let cause = format!("its answer to frame 1, packed_commands[0]: {cause}");
        assert_eq!(body.hear(Payload::Frame(answer)), Err(Break::Final(Error::Protocol(cause))));
    }
}
