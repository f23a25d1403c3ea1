//! The state machine beneath a connection, against a server that each test plays by hand.

use body_client::proto::{self, attach_request, attach_response::Payload};
use body_client::session::{Break, Session};
use body_client::{Error, Notice, Opening, Options, Outcome, RefusalKind};
use prost::Message;

use crate::game::{Kennel, REX, sensed, start, term};

struct Line {
    session: Session,
    world: Kennel,
    tick: u64,
}

impl Line {
    /// Its Hello has been welcomed.
    fn with(change: impl FnOnce(&mut Options)) -> Line {
        let (mut options, world) = (Options::new("url", "park"), Kennel::untold());
        change(&mut options);
        let mut line = Line { session: Session::new(options, &world.layer, 7), world, tick: 0 };
        line.dial();
        line.welcome(false, 0).unwrap();
        line
    }

    fn new() -> Line {
        Line::with(|_| {})
    }

    fn sent(&mut self) -> Vec<attach_request::Payload> {
        let envelopes = std::iter::from_fn(|| self.session.poll_envelope());
        envelopes.map(|bytes| proto::AttachRequest::decode(bytes).unwrap().payload.unwrap()).collect()
    }

    fn dial(&mut self) -> proto::Hello {
        self.session.handle_lost();
        self.session.handle_dialled(&self.world.layer);
        let Ok([attach_request::Payload::Hello(hello)]) = <[_; 1]>::try_from(self.sent()) else { panic!("no Hello") };
        hello
    }

    fn frames(&mut self) -> Vec<proto::BodyFrame> {
        let frame = |sent| if let attach_request::Payload::Frame(frame) = sent { frame } else { panic!("{sent:?}") };
        self.sent().into_iter().map(frame).collect()
    }

    fn hear(&mut self, payload: Payload) -> Result<(), Break> {
        let Kennel { layer, game } = &mut self.world;
        self.session.handle_envelope(layer, game, proto::AttachResponse { payload: Some(payload) })
    }

    fn welcome(&mut self, exact: bool, last_frame: u64) -> Result<(), Break> {
        let limits = Some(proto::Limits { frames_in_flight: 2, ..Default::default() });
        self.hear(Payload::Welcome(proto::Welcome { epoch: 3, exact, last_frame, limits, ..Default::default() }))
    }

    fn refuse(&mut self, kind: RefusalKind) -> Break {
        self.hear(Payload::Refusal(proto::Refusal { kind: kind.into(), message: "no".into() })).unwrap_err()
    }

    fn answer(&mut self, number: u64, durable_through: u64, action: Option<&str>) -> Result<(), Break> {
        let commands = Vec::from_iter(action.map(|it| proto::Command { agent: 1, order: Some(start(number, it)) }));
        let (mark, save) = (vec![number as u8], vec![number as u8; 2]);
        self.hear(Payload::Frame(proto::MindFrame {
            number,
            durable_through,
            commands,
            mark,
            save,
            ..Default::default()
        }))
    }

    fn real_time(&mut self) -> Result<Vec<proto::BodyFrame>, Break> {
        self.tick += 1;
        self.world.layer.act(&mut self.world.game);
        self.session.real_time(&mut self.world.layer, &mut self.world.game, self.tick, self.tick * 50)?;
        Ok(self.frames())
    }

    fn lockstep(&mut self) -> bool {
        self.session.lockstep(&mut self.world.layer, &mut self.world.game, self.tick, 0)
    }

    /// So many frames, each answered.
    fn play(&mut self, frames: u64, durable_through: u64) -> Vec<proto::BodyFrame> {
        let one = |_| {
            let frame = self.real_time().unwrap().remove(0);
            self.answer(frame.number, durable_through, None).unwrap();
            frame
        };
        (0..frames).map(one).collect()
    }

    fn lost_actions(&self) -> usize {
        let lost = Outcome::Failed(term("body_lost"));
        self.world
            .game
            .notices
            .iter()
            .filter(|it| matches!(it, Notice::Ended { outcome, .. } if *outcome == lost))
            .count()
    }
}

#[test]
fn frames_past_the_durable_one_are_sent_again_unchanged() {
    let mut line = Line::new();
    let mut frames = line.play(5, 2);
    frames.extend(line.real_time().unwrap());
    let hello = line.dial();
    assert_eq!((hello.opening(), hello.instance, hello.epoch, hello.dial), (proto::Opening::Recover, 7, 3, 2));
    assert_eq!(hello.recovery, Some(proto::Recovery { answered: 5, mark: vec![5], first_kept: 3 }));
    line.welcome(true, 3).unwrap();
    assert_eq!(line.frames(), frames[3..]);
    assert_eq!(line.world.game.notices, [], "the replay is not proved yet");
    line.answer(6, 3, None).unwrap();
    assert_eq!(line.world.game.notices, [Notice::Recovered]);
}

#[test]
fn an_answer_that_comes_twice_is_carried_out_once() {
    let mut line = Line::new();
    line.real_time().unwrap();
    for _ in 0..2 {
        line.answer(1, 0, Some("yap")).unwrap();
        line.answer(1, 0, Some("yap")).unwrap();
        assert_eq!(line.dial().last_action, 1);
        line.welcome(true, 0).unwrap();
    }
    assert_eq!(line.world.game.log, ["yap", "rest()"]);
    assert!(matches!(line.answer(2, 0, Some("yap")), Err(Break::Final(Error::Protocol(_)))));
}

#[test]
fn past_the_cap_the_oldest_answered_frames_go() {
    let mut line = Line::with(|options| options.max_kept_bytes = 1000);
    line.play(100, 0);
    let first_kept = line.dial().recovery.unwrap().first_kept;
    assert!((90..100).contains(&first_kept), "{first_kept}");

    let mut line = Line::with(|options| options.max_kept_bytes = 0);
    let unanswered = [line.real_time().unwrap(), line.real_time().unwrap()];
    line.answer(1, u64::MAX, None).unwrap();
    assert_eq!(line.dial().recovery.unwrap().first_kept, 2);
    line.welcome(true, 1).unwrap();
    assert_eq!(line.frames(), unanswered[1]);
}

#[test]
fn in_real_time_actions_go_on_and_changes_wait_while_the_server_is_away() {
    let mut line = Line::new();
    line.real_time().unwrap();
    line.answer(1, 1, Some("walk(2)")).unwrap();
    line.dial();
    for sound in ["ding", "dong", "bang"] {
        line.world.layer.senses().event(REX, term(sound));
        assert_eq!(line.real_time(), Ok(vec![]));
    }
    line.welcome(true, 1).unwrap();
    let frame = line.real_time().unwrap().remove(0);
    assert_eq!((frame.number, sensed(&frame).as_str()), (2, "1!ding 1!dong 1!bang"));
    assert_eq!(frame.reports.last().unwrap().status(), proto::ActionStatus::Succeeded);
}

#[test]
fn a_recovery_that_fails_in_any_way_ends_in_a_resync() {
    let faults: [fn(&mut Line); 3] = [
        |_| {},
        |line| {
            line.welcome(true, 0).unwrap();
            assert_eq!(line.refuse(RefusalKind::Diverged), Break::Redial("no".into()));
            assert_eq!(line.dial().opening(), proto::Opening::Resync);
        },
        |line| {
            (0..10).for_each(|_| line.world.layer.senses().event(REX, term("stale")));
            assert!(matches!(line.real_time(), Err(Break::Redial(_))));
            assert_eq!(line.dial().opening(), proto::Opening::Resync);
            (0..10).for_each(|_| line.world.layer.senses().event(REX, term("stale")));
            assert_eq!(line.real_time(), Ok(vec![]), "this Hello still holds");
        },
    ];
    for fault in faults {
        let mut line = Line::with(|options| options.max_backlog = 9);
        line.world.layer.senses().add(REX, term("day"));
        line.world.layer.add_goal(REX, term("sit"), None);
        let first = line.real_time().unwrap().remove(0);
        line.answer(1, 0, Some("wag")).unwrap();
        line.dial();
        fault(&mut line);
        line.welcome(false, 0).unwrap();
        let again = line.real_time().unwrap().remove(0);
        assert_eq!(proto::BodyFrame { tick: first.tick, time_ms: first.time_ms, ..again }, first);
        assert_eq!(line.lost_actions(), 1);
        assert_eq!(line.world.game.notices.last(), Some(&Notice::Resynced { remembered: 0 }));
    }
}

#[test]
fn an_opening_that_was_lost_before_any_answer_is_made_again() {
    for (opening, asks) in
        [(Opening::NewGame, proto::Opening::Unspecified), (Opening::Load(vec![9]), proto::Opening::Load)]
    {
        let mut line = Line::with(|options| options.opening = opening);
        line.world.layer.senses().event(REX, term("once"));
        let first = line.real_time().unwrap();
        assert_eq!(line.dial().opening(), proto::Opening::Recover);
        assert!(matches!(line.welcome(false, 0), Err(Break::Redial(_))));
        let hello = line.dial();
        assert_eq!((hello.opening(), hello.save.is_empty()), (asks, asks != proto::Opening::Load));
        line.welcome(false, 0).unwrap();
        assert_eq!(line.frames(), first);
    }
}

#[test]
fn only_some_refusals_are_worth_another_dial() {
    use RefusalKind::*;
    for kind in [NoHello, ShuttingDown, Unavailable] {
        assert_eq!(Line::new().refuse(kind), Break::Redial("no".into()));
    }
    for kind in [Superseded, Unauthenticated, BadSave, BadHello, TooLarge, Quarantined, Unspecified] {
        assert_eq!(Line::new().refuse(kind), Break::Final(Error::Refused { kind, message: "no".into() }));
    }
}

#[test]
fn a_lockstep_tick_has_as_many_frames_with_faults_as_without() {
    let mut line = Line::with(|options| options.frames_per_tick = 3);
    let mut frames = 0;
    while !line.lockstep() {
        frames += line.frames().len() as u64;
        line.dial();
        assert!(!line.lockstep());
        line.welcome(true, 0).unwrap();
        assert_eq!(line.frames().len() as u64, frames);
        line.answer(frames, 0, Some("yap")).unwrap();
    }
    assert_eq!(frames, 3);
}

#[test]
fn a_save_is_that_of_the_last_frame_made() {
    let mut line = Line::new();
    line.real_time().unwrap();
    line.session.request_save();
    assert!(line.real_time().unwrap()[0].save);
    line.answer(1, 0, None).unwrap();
    assert_eq!((line.real_time(), line.session.take_save()), (Ok(vec![]), None));
    line.answer(2, 0, None).unwrap();
    assert_eq!(line.real_time(), Ok(vec![]), "the game has this tick to take it");
    assert!(line.real_time().unwrap()[0].save, "it did not, so another is asked for");
    assert_eq!(line.session.take_save(), None);
    line.answer(3, 0, None).unwrap();
    assert_eq!(line.session.take_save(), Some(vec![3, 3]));

    line.session.request_save();
    assert!(!line.lockstep());
    line.answer(4, 0, Some("yap")).unwrap();
    assert_eq!(line.session.take_save(), None, "the tick goes on");
    assert!(!line.lockstep());
    line.answer(5, 0, None).unwrap();
    assert!(line.lockstep());
    assert_eq!((line.session.take_save(), line.session.take_save()), (Some(vec![5, 5]), None));
}
