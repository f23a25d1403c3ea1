//! How streams begin, and the trials that end them: a broken connection, DIVERGED and SUPERSEDED.

use std::time::Duration;

use mind_host::edge::{self, refusal};
use mind_server::Settings;
use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{self as proto, Hello, Opening, RefusalKind, attach_request, attach_response::Payload};
use prost::Message;
use tokio::time::{Instant, timeout};

use crate::rules::Rule;
use crate::run::{FAREWELL, Log, Run, mark};
use crate::stream::{Over, fatal};
use crate::streams::QUIET;

/// How long a body may take to dial again, and the least that one which must not is watched.
const REDIAL_WITHIN: Duration = Duration::from_secs(5);
const WATCH: Duration = Duration::from_secs(1);
/// Frames in which what a resync should have forgotten can show.
const AFTERMATH: u64 = 4;

/// A spawn may name any mind. This one is listed for a body that picks from the list.
const ANY_MIND: &str = "any";

const NEED_A_REDIAL: [Rule; 4] = [Rule::Redial, Rule::Resync, Rule::ExactRecovery, Rule::Diverged];

impl Run {
    /// Takes the next stream of this body, up to its Hello. `None` if there is none in time.
    pub async fn next_hello(&mut self, within: Duration) -> Result<Option<Hello>, Over> {
        let (start, limit) = (Instant::now(), Settings::default().hello_within.min(self.options.patience));
        while let Some(left) = within.checked_sub(start.elapsed()) {
            let Ok(Some(mut stream)) = timeout(left, self.arrivals.recv()).await else { break };
            let received = stream.receive(limit, self.report()).await;
            let (kind, message) = match received {
                Ok(attach_request::Payload::Hello(hello)) if self.is_another_body(&hello) => {
                    stream.refuse(RefusalKind::BadHello, "mindwire conform is checking another body");
                    continue;
                }
                Ok(attach_request::Payload::Hello(hello)) => {
                    self.stream = Some(stream);
                    return self.referee.check_hello(&hello).map(|()| Some(hello));
                }
                Err(Over::Left | Over::Broke) => continue,
                Err(refused @ Over::Refused(_)) => {
                    self.stream = Some(stream);
                    return Err(refused);
                }
                Err(Over::Silent | Over::Behind) => (RefusalKind::NoHello, format!("no Hello came within {limit:?}")),
                Ok(_) => (RefusalKind::OutOfOrder, "a frame came before Hello".into()),
            };
            self.stream = Some(stream);
            return Err(fatal(Rule::HelloFirst, refusal(kind, message), self.report()));
        }
        Ok(None)
    }

    fn is_another_body(&self, hello: &Hello) -> bool {
        let known = &self.referee.hello;
        self.epoch != 0 && hello.world_id != known.world_id && (hello.instance != known.instance || hello.instance == 0)
    }

    pub async fn dials_again(&mut self) -> bool {
        matches!(self.next_hello(WATCH).await, Ok(Some(_)))
    }

    /// It is exact if the minds are said to have had the frames up to `last_frame`.
    pub async fn welcome(&mut self, hello: Hello, last_frame: Option<u64>) -> Result<(), Over> {
        self.referee.limits = self.stream.as_mut().ok_or(Over::Left)?.limits_for(&hello);
        self.epoch = self.epoch.max(hello.epoch).saturating_add(1);
        self.last_action = self.last_action.max(hello.last_action.min(u64::MAX / 2));
        // A body that has waited for its Welcome, and resyncs, finds a server that knows no anticipation.
        let is_older = self.referee.guesses.are_wanted && hello.opening() == Opening::Recover && last_frame.is_none();
        self.referee.guesses.is_agreed = hello.anticipation && !is_older;
        self.referee.hello = hello;
        self.send(edge::encode(Payload::Welcome(proto::Welcome {
            protocol_version: PROTOCOL_VERSION,
            limits: Some(self.referee.limits),
            minds: vec![ANY_MIND.into()],
            epoch: self.epoch,
            exact: last_frame.is_some(),
            last_frame: last_frame.unwrap_or(0),
            agents: self.referee.agents.living.len() as u64,
            packed: self.referee.hello.packed,
            transient: false,
            anticipation: self.referee.guesses.is_agreed,
            controls: true,
        })))
        .await
    }

    pub async fn try_redials(&mut self) -> Result<(), Over> {
        if self.referee.hello.instance == 0 {
            self.report().not_offered(&NEED_A_REDIAL, "Its Hello has no instance, by which to dial again.");
        } else {
            self.try_faults().await?;
        }
        if self.stream.is_none() {
            self.report().not_exercised(&[Rule::Superseded], "It was no longer there.");
            return Ok(());
        }
        self.refuse(RefusalKind::Superseded, FAREWELL);
        // A body that was slow to dial again is watched for longer.
        let again = self.next_hello((self.slowest_redial * 3).max(WATCH)).await?;
        self.report().judge(Rule::Superseded, again.map(|_| "it said Hello again".into()));
        Ok(())
    }

    async fn try_faults(&mut self) -> Result<(), Over> {
        let (_, Some(hello)) = self.break_in_mid_action().await? else {
            self.report().not_offered(&NEED_A_REDIAL, "It did not dial again after a broken connection.");
            return Ok(());
        };
        self.log = Some(Log::default());
        self.resync(hello).await?;
        if self.referee.hello.opening() != Opening::Recover {
            let why = "It does not dial again with OPENING_RECOVER.";
            self.report().not_offered(&[Rule::ExactRecovery, Rule::Diverged], why);
            return Ok(());
        }
        let (action, Some(hello)) = self.break_in_mid_action().await? else { return Ok(()) };
        self.recover(hello, action).await?;

        self.refuse(RefusalKind::Diverged, "mindwire conform asks for a resync");
        let Some(hello) = self.redial().await? else { return Ok(()) };
        let opening = hello.opening().as_str_name();
        let fault = (hello.opening() != Opening::Resync).then(|| format!("its next Hello has {opening}"));
        self.report().judge(Rule::Diverged, fault);
        self.resync(hello).await
    }

    /// Gives the action that was running, and the body's next Hello.
    async fn break_in_mid_action(&mut self) -> Result<(Option<u64>, Option<Hello>), Over> {
        let action = if self.can_cancel() { self.start_lasting().await? } else { None };
        let broken = self.stream.take().ok_or(Over::Left)?;
        broken.cut();
        Ok((action, self.redial().await?))
    }

    async fn redial(&mut self) -> Result<Option<Hello>, Over> {
        let start = Instant::now();
        let Some(hello) = self.next_hello(REDIAL_WITHIN.min(self.options.patience)).await? else { return Ok(None) };
        self.slowest_redial = self.slowest_redial.max(start.elapsed());
        let fault = self.fault_in_redial(&hello);
        self.report().judge(Rule::Redial, fault);
        if hello.opening() != Opening::Recover {
            return Ok(Some(hello));
        }
        match self.frame_within(QUIET / 2).await {
            Err(Over::Silent) => Ok(Some(hello)),
            Err(over) => Err(over),
            Ok(frame) => {
                let message = format!("frame {} came before the Welcome to OPENING_RECOVER", frame.number);
                Err(fatal(Rule::Redial, refusal(RefusalKind::OutOfOrder, message), self.report()))
            }
        }
    }

    fn fault_in_redial(&self, hello: &Hello) -> Option<String> {
        let (earlier, epoch, highest) = (&self.referee.hello, self.epoch, self.last_action);
        let had = self.referee.actions.all.iter().filter(|(_, action)| action.was_heard_of).map(|(id, _)| *id);
        let had = had.max().unwrap_or(0);
        let answers = self.referee.now.received..=self.referee.answered();
        Some(match (hello.opening(), &hello.recovery) {
            _ if hello.instance != earlier.instance => {
                format!("its instance is {}, and was {}", hello.instance, earlier.instance)
            }
            _ if hello.world_id != earlier.world_id => {
                format!("its world_id is `{}`, and was `{}`", hello.world_id, earlier.world_id)
            }
            _ if ![0, epoch].contains(&hello.epoch) => {
                format!("its epoch is {}, and the last Welcome's was {epoch}", hello.epoch)
            }
            _ if hello.dial != 0 && hello.dial <= earlier.dial => {
                format!("its dial is {}, after {}", hello.dial, earlier.dial)
            }
            _ if hello.last_action != 0 && !(had..=highest).contains(&hello.last_action) => {
                format!("its last_action is {}, and must be from {had} to {highest}", hello.last_action)
            }
            (Opening::Recover, None) => "it has OPENING_RECOVER and no Recovery".into(),
            (Opening::Recover, Some(recovery)) if !answers.contains(&recovery.answered) => {
                format!(
                    "Recovery.answered is {}, and must be from {} to {}",
                    recovery.answered,
                    answers.start(),
                    answers.end()
                )
            }
            (Opening::Recover, Some(recovery)) if recovery.mark != mark(recovery.answered) => {
                format!("Recovery.mark is not that of answer {}", recovery.answered)
            }
            _ => return None,
        })
    }

    async fn resync(&mut self, hello: Hello) -> Result<(), Over> {
        let goes_on = matches!(hello.opening(), Opening::Resync | Opening::Recover);
        if !goes_on {
            self.report().not_offered(&[Rule::Resync], "It dials again for a new game, so its minds forget all.");
        }
        self.welcome(hello, None).await?;
        self.start_over(goes_on);
        self.receive().await?;
        self.deliver(AFTERMATH).await
    }

    /// Plays a server that was killed, and has lost every frame that the body still keeps.
    async fn recover(&mut self, hello: Hello, action: Option<u64>) -> Result<(), Over> {
        let Log { frames, answers } = self.log.take().unwrap_or_default();
        let recovery = hello.recovery.clone().filter(|_| hello.opening() == Opening::Recover).unwrap_or_default();
        let (kept_from, answered) = (recovery.first_kept as usize, recovery.answered as usize);
        if answered > answers.len() || !(1..=answered + 1).contains(&kept_from) {
            self.report().not_offered(&[Rule::ExactRecovery], "It does not keep its unanswered frames.");
            return self.resync(hello).await;
        }
        self.welcome(hello, Some(recovery.first_kept - 1)).await?;
        for first in &frames[kept_from - 1..] {
            let (number, again) = (first.number, self.frame_within(self.options.patience).await);
            let fault = match again {
                Ok(again) if again.encode_to_vec() == first.encode_to_vec() => continue,
                Ok(again) if again.number == number => format!("frame {number} is not the same as it was"),
                Ok(again) => format!("frame {} came in place of the kept frame {number}", again.number),
                // It has just said Hello, so it is not paused.
                Err(Over::Silent) => format!("the kept frame {number} did not come, and all must come at once"),
                Err(over) => return Err(over),
            };
            return Err(fatal(Rule::ExactRecovery, refusal(RefusalKind::OutOfOrder, fault), self.report()));
        }
        for answer in answers.into_iter().skip(answered) {
            self.send(answer).await?;
        }
        self.deliver(1).await?;
        self.report().keeps(Rule::ExactRecovery);
        action.into_iter().for_each(|id| self.cancel(id, Rule::ExactRecovery));
        self.settle().await
    }
}
