//! The rules that bind a body. Their names are stable: scripts match them.

macro_rules! rules {
    ($($rule:ident $name:literal $sentence:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule {
            $($rule),*
        }

        /// Each with its name and what it says, in the order of the report.
        pub const RULES: &[(Rule, &str, &str)] = &[$((Rule::$rule, $name, $sentence)),*];
    };
}

rules! {
    HelloFirst "hello-first" "A stream begins with one Hello, in time."
    HelloValid "hello-valid" "Hello has the protocol's version, a world id and sound manifests."
    Envelopes "envelopes" "Each envelope is a protobuf AttachRequest with a payload."
    FrameNumbers "frame-numbers" "Frames are numbered from 1, with no gap."
    TimeForward "time-forward" "World time never goes back."
    Unanswered "unanswered" "`unanswered` counts the earlier frames that have had no answer."
    FramesInFlight "frames-in-flight" "No more frames are unanswered than the Welcome allows."
    AgentIds "agent-ids" "An agent's id is not 0, and is never used again."
    Spawns "spawns" "A spawn has a name of its own, a mind, and a body that Hello declared."
    LivingAgents "living-agents" "Items name only living agents."
    WellFormedItems "well-formed-items" "Items are complete, and their terms are well formed."
    PerceptChanges "percept-changes" "A percept is sent only when it comes or goes."
    OneFinalReport "one-final-report" "An action gets one final report, and none after it."
    NoUnknownAction "no-unknown-action" "No report names an unknown action id."
    AtomicAtOnce "atomic-at-once" "An atomic action ends at once."
    AtomicSameTick "atomic-same-tick" "In lockstep, an atomic action ends within its tick."
    OpenNeverSucceeds "open-never-succeeds" "An open action lasts until it is cancelled or fails."
    CancelAnswered "cancel-answered" "A cancel gets a final report within 5 s of world time."
    LateCancelIgnored "late-cancel-ignored" "A cancel for an action that has ended is ignored."
    CancelThenStart "cancel-then-start" "Commands run in order, so a start may follow a cancel in one frame."
    Flush "flush" "A flush ends each action of its agent, with a report for each."
    DespawnedAgents "despawned-agents" "Commands for an agent that has left are ignored, and get no report."
    QueryAnsweredOnce "query-answered-once" "Each sense query gets one answer."
    UnknownEnvelopes "unknown-envelopes" "An envelope of an unknown kind is skipped."
    PartsJoined "parts-joined" "An answer that comes in parts is joined."
    PartsSent "parts-sent" "An envelope above the Welcome's part_bytes is sent in parts."
    AnticipationAgreed "anticipation-agreed" "Frames ask for guesses only after a Welcome that accepts anticipation."
    StepsInOrder "steps-in-order" "A step that is taken is the next of a guess for its agent."
    StepWithSuccess "step-with-success" "A step is taken in the frame that has the success which it follows."
    GuessedActions "guessed-actions" "A guessed action is listed in `taken`, and reported as any other."
    GuessInTime "guess-in-time" "A step is taken later than the answered frame, and before `until_ms`."
    GuessReplaced "guess-replaced" "A guess that is replaced or called off is not taken."
    GuessPercepts "guess-percepts" "A guess is void after a percept or an event that it depends on."
    GuessVoid "guess-void" "A guess is void after anything else has happened to its agent."
    Redial "redial" "After a broken stream, Hello names the same instance and says truly where it stood."
    Resync "resync" "A resync forgets actions, and sends agents, percepts and goals afresh in frame 1."
    ExactRecovery "exact-recovery" "An exact recovery sends the kept frames again unchanged, and actions go on."
    Diverged "diverged" "After DIVERGED, Hello asks for a resync."
    Superseded "superseded" "After SUPERSEDED, the body does not dial again."
}
