from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ACTION_KIND_ATOMIC: ActionKind
ACTION_KIND_FIXED: ActionKind
ACTION_KIND_OPEN: ActionKind
ACTION_KIND_UNSPECIFIED: ActionKind
ACTION_STATUS_CANCELLED: ActionStatus
ACTION_STATUS_FAILED: ActionStatus
ACTION_STATUS_STARTED: ActionStatus
ACTION_STATUS_SUCCEEDED: ActionStatus
ACTION_STATUS_UNSPECIFIED: ActionStatus
DESCRIPTOR: _descriptor.FileDescriptor
GOAL_ENDING_DROPPED: GoalEnding
GOAL_ENDING_FAILED: GoalEnding
GOAL_ENDING_SUCCEEDED: GoalEnding
GOAL_ENDING_UNSPECIFIED: GoalEnding
OPENING_LOAD: Opening
OPENING_LOAD_EXACT: Opening
OPENING_RECOVER: Opening
OPENING_RESYNC: Opening
OPENING_UNSPECIFIED: Opening
PROBLEM_KIND_BAD_ITEM: ProblemKind
PROBLEM_KIND_CANCEL_TIMED_OUT: ProblemKind
PROBLEM_KIND_FAULT: ProblemKind
PROBLEM_KIND_SPAWN_REFUSED: ProblemKind
PROBLEM_KIND_UNKNOWN_ACTION: ProblemKind
PROBLEM_KIND_UNKNOWN_AGENT: ProblemKind
PROBLEM_KIND_UNKNOWN_QUERY: ProblemKind
PROBLEM_KIND_UNSPECIFIED: ProblemKind
REFUSAL_KIND_BAD_HELLO: RefusalKind
REFUSAL_KIND_BAD_SAVE: RefusalKind
REFUSAL_KIND_DIVERGED: RefusalKind
REFUSAL_KIND_MALFORMED: RefusalKind
REFUSAL_KIND_NO_HELLO: RefusalKind
REFUSAL_KIND_OUT_OF_ORDER: RefusalKind
REFUSAL_KIND_QUARANTINED: RefusalKind
REFUSAL_KIND_SHUTTING_DOWN: RefusalKind
REFUSAL_KIND_SUPERSEDED: RefusalKind
REFUSAL_KIND_TOO_LARGE: RefusalKind
REFUSAL_KIND_UNAUTHENTICATED: RefusalKind
REFUSAL_KIND_UNAVAILABLE: RefusalKind
REFUSAL_KIND_UNSPECIFIED: RefusalKind
REFUSAL_KIND_UNSUPPORTED_VERSION: RefusalKind

class ActionReport(_message.Message):
    __slots__ = ["action", "reason", "status"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    action: int
    reason: Term
    status: ActionStatus
    def __init__(self, action: _Optional[int] = ..., status: _Optional[_Union[ActionStatus, str]] = ..., reason: _Optional[_Union[Term, _Mapping]] = ...) -> None: ...

class ActionSpec(_message.Message):
    __slots__ = ["arity", "channels", "kind", "name"]
    ARITY_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    arity: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    kind: ActionKind
    name: str
    def __init__(self, name: _Optional[str] = ..., arity: _Optional[int] = ..., kind: _Optional[_Union[ActionKind, str]] = ..., channels: _Optional[_Iterable[str]] = ...) -> None: ...

class AddGoal(_message.Message):
    __slots__ = ["goal", "id", "priority"]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    goal: Term
    id: int
    priority: Priority
    def __init__(self, id: _Optional[int] = ..., goal: _Optional[_Union[Term, _Mapping]] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ...) -> None: ...

class AttachRequest(_message.Message):
    __slots__ = ["frame", "hello", "part"]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    frame: BodyFrame
    hello: Hello
    part: Part
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., frame: _Optional[_Union[BodyFrame, _Mapping]] = ..., part: _Optional[_Union[Part, _Mapping]] = ...) -> None: ...

class AttachResponse(_message.Message):
    __slots__ = ["frame", "part", "refusal", "welcome"]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    frame: MindFrame
    part: Part
    refusal: Refusal
    welcome: Welcome
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., frame: _Optional[_Union[MindFrame, _Mapping]] = ..., refusal: _Optional[_Union[Refusal, _Mapping]] = ..., part: _Optional[_Union[Part, _Mapping]] = ...) -> None: ...

class BodyFrame(_message.Message):
    __slots__ = ["answers", "anticipate", "bodies", "despawns", "events", "farewell", "forget", "forget_all", "goals", "messages", "number", "packed_events", "packed_percepts", "packed_reports", "parks", "percepts", "possessions", "questions", "reports", "save", "spawns", "still", "taken", "tick", "time_ms", "unanswered"]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    ANTICIPATE_FIELD_NUMBER: _ClassVar[int]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    DESPAWNS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    FAREWELL_FIELD_NUMBER: _ClassVar[int]
    FORGET_ALL_FIELD_NUMBER: _ClassVar[int]
    FORGET_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PACKED_EVENTS_FIELD_NUMBER: _ClassVar[int]
    PACKED_PERCEPTS_FIELD_NUMBER: _ClassVar[int]
    PACKED_REPORTS_FIELD_NUMBER: _ClassVar[int]
    PARKS_FIELD_NUMBER: _ClassVar[int]
    PERCEPTS_FIELD_NUMBER: _ClassVar[int]
    POSSESSIONS_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    REPORTS_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    SPAWNS_FIELD_NUMBER: _ClassVar[int]
    STILL_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[SenseAnswer]
    anticipate: bool
    bodies: _containers.RepeatedCompositeFieldContainer[Manifest]
    despawns: _containers.RepeatedScalarFieldContainer[int]
    events: _containers.RepeatedCompositeFieldContainer[SenseEvent]
    farewell: bool
    forget: _containers.RepeatedScalarFieldContainer[str]
    forget_all: bool
    goals: _containers.RepeatedCompositeFieldContainer[GoalChange]
    messages: _containers.RepeatedCompositeFieldContainer[Message]
    number: int
    packed_events: Packed
    packed_percepts: Packed
    packed_reports: Packed
    parks: _containers.RepeatedScalarFieldContainer[int]
    percepts: _containers.RepeatedCompositeFieldContainer[Percept]
    possessions: _containers.RepeatedCompositeFieldContainer[Possession]
    questions: _containers.RepeatedCompositeFieldContainer[Question]
    reports: _containers.RepeatedCompositeFieldContainer[ActionReport]
    save: bool
    spawns: _containers.RepeatedCompositeFieldContainer[Spawn]
    still: bool
    taken: _containers.RepeatedCompositeFieldContainer[TakenStep]
    tick: int
    time_ms: int
    unanswered: int
    def __init__(self, number: _Optional[int] = ..., tick: _Optional[int] = ..., time_ms: _Optional[int] = ..., despawns: _Optional[_Iterable[int]] = ..., spawns: _Optional[_Iterable[_Union[Spawn, _Mapping]]] = ..., percepts: _Optional[_Iterable[_Union[Percept, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[SenseEvent, _Mapping]]] = ..., reports: _Optional[_Iterable[_Union[ActionReport, _Mapping]]] = ..., answers: _Optional[_Iterable[_Union[SenseAnswer, _Mapping]]] = ..., goals: _Optional[_Iterable[_Union[GoalChange, _Mapping]]] = ..., messages: _Optional[_Iterable[_Union[Message, _Mapping]]] = ..., unanswered: _Optional[int] = ..., save: bool = ..., farewell: bool = ..., packed_percepts: _Optional[_Union[Packed, _Mapping]] = ..., packed_events: _Optional[_Union[Packed, _Mapping]] = ..., packed_reports: _Optional[_Union[Packed, _Mapping]] = ..., forget: _Optional[_Iterable[str]] = ..., forget_all: bool = ..., bodies: _Optional[_Iterable[_Union[Manifest, _Mapping]]] = ..., anticipate: bool = ..., taken: _Optional[_Iterable[_Union[TakenStep, _Mapping]]] = ..., possessions: _Optional[_Iterable[_Union[Possession, _Mapping]]] = ..., parks: _Optional[_Iterable[int]] = ..., questions: _Optional[_Iterable[_Union[Question, _Mapping]]] = ..., still: bool = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ["agent", "cancel", "flush", "start"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    FLUSH_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    agent: int
    cancel: int
    flush: Flush
    start: StartAction
    def __init__(self, agent: _Optional[int] = ..., start: _Optional[_Union[StartAction, _Mapping]] = ..., cancel: _Optional[int] = ..., flush: _Optional[_Union[Flush, _Mapping]] = ...) -> None: ...

class Decay(_message.Message):
    __slots__ = ["halflife_ms", "rest"]
    HALFLIFE_MS_FIELD_NUMBER: _ClassVar[int]
    REST_FIELD_NUMBER: _ClassVar[int]
    halflife_ms: float
    rest: float
    def __init__(self, halflife_ms: _Optional[float] = ..., rest: _Optional[float] = ...) -> None: ...

class EmotionChange(_message.Message):
    __slots__ = ["agent", "decay", "level", "name", "over", "rate", "thresholds"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    DECAY_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OVER_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLDS_FIELD_NUMBER: _ClassVar[int]
    agent: int
    decay: Decay
    level: float
    name: str
    over: bool
    rate: float
    thresholds: _containers.RepeatedCompositeFieldContainer[Threshold]
    def __init__(self, agent: _Optional[int] = ..., name: _Optional[str] = ..., level: _Optional[float] = ..., rate: _Optional[float] = ..., thresholds: _Optional[_Iterable[_Union[Threshold, _Mapping]]] = ..., decay: _Optional[_Union[Decay, _Mapping]] = ..., over: bool = ...) -> None: ...

class Flush(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GoalChange(_message.Message):
    __slots__ = ["add", "agent", "drop", "drop_matching", "prioritise"]
    ADD_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    DROP_MATCHING_FIELD_NUMBER: _ClassVar[int]
    PRIORITISE_FIELD_NUMBER: _ClassVar[int]
    add: AddGoal
    agent: int
    drop: int
    drop_matching: Term
    prioritise: PrioritiseGoal
    def __init__(self, agent: _Optional[int] = ..., add: _Optional[_Union[AddGoal, _Mapping]] = ..., drop: _Optional[int] = ..., drop_matching: _Optional[_Union[Term, _Mapping]] = ..., prioritise: _Optional[_Union[PrioritiseGoal, _Mapping]] = ...) -> None: ...

class GoalOutcome(_message.Message):
    __slots__ = ["agent", "ending", "id", "reason"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    agent: int
    ending: GoalEnding
    id: int
    reason: Term
    def __init__(self, agent: _Optional[int] = ..., id: _Optional[int] = ..., ending: _Optional[_Union[GoalEnding, str]] = ..., reason: _Optional[_Union[Term, _Mapping]] = ...) -> None: ...

class Guess(_message.Message):
    __slots__ = ["agent", "depends_on", "depends_on_all", "steps", "until_ms"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_ALL_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    UNTIL_MS_FIELD_NUMBER: _ClassVar[int]
    agent: int
    depends_on: _containers.RepeatedCompositeFieldContainer[PerceptSpec]
    depends_on_all: bool
    steps: _containers.RepeatedCompositeFieldContainer[GuessStep]
    until_ms: int
    def __init__(self, agent: _Optional[int] = ..., steps: _Optional[_Iterable[_Union[GuessStep, _Mapping]]] = ..., depends_on: _Optional[_Iterable[_Union[PerceptSpec, _Mapping]]] = ..., depends_on_all: bool = ..., until_ms: _Optional[int] = ...) -> None: ...

class GuessStep(_message.Message):
    __slots__ = ["after", "starts"]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    after: int
    starts: _containers.RepeatedCompositeFieldContainer[StartAction]
    def __init__(self, after: _Optional[int] = ..., starts: _Optional[_Iterable[_Union[StartAction, _Mapping]]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ["anticipation", "bodies", "dial", "epoch", "instance", "last_action", "opening", "packed", "part_bytes", "plain_hrp", "protocol_version", "recovery", "save", "seed", "token", "trace", "transient", "world_id"]
    ANTICIPATION_FIELD_NUMBER: _ClassVar[int]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    DIAL_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    INSTANCE_FIELD_NUMBER: _ClassVar[int]
    LAST_ACTION_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    PART_BYTES_FIELD_NUMBER: _ClassVar[int]
    PLAIN_HRP_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    RECOVERY_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    TRANSIENT_FIELD_NUMBER: _ClassVar[int]
    WORLD_ID_FIELD_NUMBER: _ClassVar[int]
    anticipation: bool
    bodies: _containers.RepeatedCompositeFieldContainer[Manifest]
    dial: int
    epoch: int
    instance: int
    last_action: int
    opening: Opening
    packed: bool
    part_bytes: int
    plain_hrp: bool
    protocol_version: int
    recovery: Recovery
    save: bytes
    seed: int
    token: str
    trace: bool
    transient: bool
    world_id: str
    def __init__(self, protocol_version: _Optional[int] = ..., world_id: _Optional[str] = ..., seed: _Optional[int] = ..., bodies: _Optional[_Iterable[_Union[Manifest, _Mapping]]] = ..., plain_hrp: bool = ..., trace: bool = ..., token: _Optional[str] = ..., part_bytes: _Optional[int] = ..., opening: _Optional[_Union[Opening, str]] = ..., instance: _Optional[int] = ..., epoch: _Optional[int] = ..., recovery: _Optional[_Union[Recovery, _Mapping]] = ..., save: _Optional[bytes] = ..., last_action: _Optional[int] = ..., dial: _Optional[int] = ..., packed: bool = ..., transient: bool = ..., anticipation: bool = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ["frame_bytes", "frames_in_flight", "part_bytes", "term_depth"]
    FRAMES_IN_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    FRAME_BYTES_FIELD_NUMBER: _ClassVar[int]
    PART_BYTES_FIELD_NUMBER: _ClassVar[int]
    TERM_DEPTH_FIELD_NUMBER: _ClassVar[int]
    frame_bytes: int
    frames_in_flight: int
    part_bytes: int
    term_depth: int
    def __init__(self, frame_bytes: _Optional[int] = ..., term_depth: _Optional[int] = ..., frames_in_flight: _Optional[int] = ..., part_bytes: _Optional[int] = ...) -> None: ...

class Manifest(_message.Message):
    __slots__ = ["actions", "kind", "percepts"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PERCEPTS_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[ActionSpec]
    kind: str
    percepts: _containers.RepeatedCompositeFieldContainer[PerceptSpec]
    def __init__(self, kind: _Optional[str] = ..., actions: _Optional[_Iterable[_Union[ActionSpec, _Mapping]]] = ..., percepts: _Optional[_Iterable[_Union[PerceptSpec, _Mapping]]] = ...) -> None: ...

class Message(_message.Message):
    __slots__ = ["content", "performative", "receiver", "sender"]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    PERFORMATIVE_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    content: Term
    performative: str
    receiver: str
    sender: str
    def __init__(self, sender: _Optional[str] = ..., receiver: _Optional[str] = ..., performative: _Optional[str] = ..., content: _Optional[_Union[Term, _Mapping]] = ...) -> None: ...

class MindFrame(_message.Message):
    __slots__ = ["commands", "durable_through", "emotions", "guesses", "mark", "messages", "number", "outcomes", "packed_commands", "packed_emotions", "packed_phases", "parked", "phases", "printed", "problems", "queries", "replies", "save", "trace", "ways"]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    DURABLE_THROUGH_FIELD_NUMBER: _ClassVar[int]
    EMOTIONS_FIELD_NUMBER: _ClassVar[int]
    GUESSES_FIELD_NUMBER: _ClassVar[int]
    MARK_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    PACKED_COMMANDS_FIELD_NUMBER: _ClassVar[int]
    PACKED_EMOTIONS_FIELD_NUMBER: _ClassVar[int]
    PACKED_PHASES_FIELD_NUMBER: _ClassVar[int]
    PARKED_FIELD_NUMBER: _ClassVar[int]
    PHASES_FIELD_NUMBER: _ClassVar[int]
    PRINTED_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    WAYS_FIELD_NUMBER: _ClassVar[int]
    commands: _containers.RepeatedCompositeFieldContainer[Command]
    durable_through: int
    emotions: _containers.RepeatedCompositeFieldContainer[EmotionChange]
    guesses: _containers.RepeatedCompositeFieldContainer[Guess]
    mark: bytes
    messages: _containers.RepeatedCompositeFieldContainer[Message]
    number: int
    outcomes: _containers.RepeatedCompositeFieldContainer[GoalOutcome]
    packed_commands: Packed
    packed_emotions: Packed
    packed_phases: Packed
    parked: _containers.RepeatedCompositeFieldContainer[ParkedMind]
    phases: _containers.RepeatedCompositeFieldContainer[PhaseChange]
    printed: _containers.RepeatedCompositeFieldContainer[Printed]
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    queries: _containers.RepeatedCompositeFieldContainer[SenseQuery]
    replies: _containers.RepeatedCompositeFieldContainer[Reply]
    save: bytes
    trace: _containers.RepeatedCompositeFieldContainer[TraceEntry]
    ways: _containers.RepeatedCompositeFieldContainer[WayChange]
    def __init__(self, number: _Optional[int] = ..., commands: _Optional[_Iterable[_Union[Command, _Mapping]]] = ..., queries: _Optional[_Iterable[_Union[SenseQuery, _Mapping]]] = ..., outcomes: _Optional[_Iterable[_Union[GoalOutcome, _Mapping]]] = ..., messages: _Optional[_Iterable[_Union[Message, _Mapping]]] = ..., emotions: _Optional[_Iterable[_Union[EmotionChange, _Mapping]]] = ..., phases: _Optional[_Iterable[_Union[PhaseChange, _Mapping]]] = ..., problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., printed: _Optional[_Iterable[_Union[Printed, _Mapping]]] = ..., trace: _Optional[_Iterable[_Union[TraceEntry, _Mapping]]] = ..., durable_through: _Optional[int] = ..., mark: _Optional[bytes] = ..., save: _Optional[bytes] = ..., packed_commands: _Optional[_Union[Packed, _Mapping]] = ..., packed_emotions: _Optional[_Union[Packed, _Mapping]] = ..., packed_phases: _Optional[_Union[Packed, _Mapping]] = ..., guesses: _Optional[_Iterable[_Union[Guess, _Mapping]]] = ..., parked: _Optional[_Iterable[_Union[ParkedMind, _Mapping]]] = ..., replies: _Optional[_Iterable[_Union[Reply, _Mapping]]] = ..., ways: _Optional[_Iterable[_Union[WayChange, _Mapping]]] = ...) -> None: ...

class Packed(_message.Message):
    __slots__ = ["codes", "ids", "numbers", "symbol_bytes", "symbols"]
    CODES_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_BYTES_FIELD_NUMBER: _ClassVar[int]
    codes: _containers.RepeatedScalarFieldContainer[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    numbers: _containers.RepeatedScalarFieldContainer[float]
    symbol_bytes: _containers.RepeatedScalarFieldContainer[int]
    symbols: str
    def __init__(self, symbols: _Optional[str] = ..., symbol_bytes: _Optional[_Iterable[int]] = ..., ids: _Optional[_Iterable[int]] = ..., codes: _Optional[_Iterable[int]] = ..., numbers: _Optional[_Iterable[float]] = ...) -> None: ...

class ParkedMind(_message.Message):
    __slots__ = ["agent", "mind"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MIND_FIELD_NUMBER: _ClassVar[int]
    agent: int
    mind: bytes
    def __init__(self, agent: _Optional[int] = ..., mind: _Optional[bytes] = ...) -> None: ...

class Part(_message.Message):
    __slots__ = ["data", "token", "total_bytes"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOTAL_BYTES_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    token: str
    total_bytes: int
    def __init__(self, total_bytes: _Optional[int] = ..., data: _Optional[bytes] = ..., token: _Optional[str] = ...) -> None: ...

class Percept(_message.Message):
    __slots__ = ["agent", "removed", "term"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    TERM_FIELD_NUMBER: _ClassVar[int]
    agent: int
    removed: bool
    term: Term
    def __init__(self, agent: _Optional[int] = ..., term: _Optional[_Union[Term, _Mapping]] = ..., removed: bool = ...) -> None: ...

class PerceptSpec(_message.Message):
    __slots__ = ["arity", "name"]
    ARITY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    arity: int
    name: str
    def __init__(self, name: _Optional[str] = ..., arity: _Optional[int] = ...) -> None: ...

class PhaseChange(_message.Message):
    __slots__ = ["agent", "behavior", "phase"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    agent: int
    behavior: str
    phase: str
    def __init__(self, agent: _Optional[int] = ..., behavior: _Optional[str] = ..., phase: _Optional[str] = ...) -> None: ...

class Possession(_message.Message):
    __slots__ = ["agent", "released"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    RELEASED_FIELD_NUMBER: _ClassVar[int]
    agent: int
    released: bool
    def __init__(self, agent: _Optional[int] = ..., released: bool = ...) -> None: ...

class Printed(_message.Message):
    __slots__ = ["agent", "text"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    agent: str
    text: str
    def __init__(self, agent: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class PrioritiseGoal(_message.Message):
    __slots__ = ["id", "priority"]
    ID_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    id: int
    priority: Priority
    def __init__(self, id: _Optional[int] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ...) -> None: ...

class Priority(_message.Message):
    __slots__ = ["value"]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    value: int
    def __init__(self, value: _Optional[int] = ...) -> None: ...

class Problem(_message.Message):
    __slots__ = ["agent", "kind", "message"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    agent: int
    kind: ProblemKind
    message: str
    def __init__(self, kind: _Optional[_Union[ProblemKind, str]] = ..., agent: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class Question(_message.Message):
    __slots__ = ["agent", "condition", "id"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    agent: int
    condition: str
    id: int
    def __init__(self, id: _Optional[int] = ..., agent: _Optional[int] = ..., condition: _Optional[str] = ...) -> None: ...

class Recovery(_message.Message):
    __slots__ = ["answered", "first_kept", "mark"]
    ANSWERED_FIELD_NUMBER: _ClassVar[int]
    FIRST_KEPT_FIELD_NUMBER: _ClassVar[int]
    MARK_FIELD_NUMBER: _ClassVar[int]
    answered: int
    first_kept: int
    mark: bytes
    def __init__(self, answered: _Optional[int] = ..., mark: _Optional[bytes] = ..., first_kept: _Optional[int] = ...) -> None: ...

class Refusal(_message.Message):
    __slots__ = ["kind", "message"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    kind: RefusalKind
    message: str
    def __init__(self, kind: _Optional[_Union[RefusalKind, str]] = ..., message: _Optional[str] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ["error", "id", "solutions", "variables"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    SOLUTIONS_FIELD_NUMBER: _ClassVar[int]
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    error: str
    id: int
    solutions: _containers.RepeatedCompositeFieldContainer[Term]
    variables: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[int] = ..., variables: _Optional[_Iterable[str]] = ..., solutions: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., error: _Optional[str] = ...) -> None: ...

class SenseAnswer(_message.Message):
    __slots__ = ["matches", "query"]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Term]
    query: int
    def __init__(self, query: _Optional[int] = ..., matches: _Optional[_Iterable[_Union[Term, _Mapping]]] = ...) -> None: ...

class SenseEvent(_message.Message):
    __slots__ = ["agent", "term"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TERM_FIELD_NUMBER: _ClassVar[int]
    agent: int
    term: Term
    def __init__(self, agent: _Optional[int] = ..., term: _Optional[_Union[Term, _Mapping]] = ...) -> None: ...

class SenseQuery(_message.Message):
    __slots__ = ["agent", "id", "pattern"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PATTERN_FIELD_NUMBER: _ClassVar[int]
    agent: int
    id: int
    pattern: Term
    def __init__(self, id: _Optional[int] = ..., agent: _Optional[int] = ..., pattern: _Optional[_Union[Term, _Mapping]] = ...) -> None: ...

class Spawn(_message.Message):
    __slots__ = ["agent", "beliefs", "body", "goals", "mind", "name", "parked", "personality"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    BELIEFS_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    MIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARKED_FIELD_NUMBER: _ClassVar[int]
    PERSONALITY_FIELD_NUMBER: _ClassVar[int]
    agent: int
    beliefs: _containers.RepeatedCompositeFieldContainer[Term]
    body: str
    goals: _containers.RepeatedCompositeFieldContainer[Term]
    mind: str
    name: str
    parked: bytes
    personality: _containers.RepeatedCompositeFieldContainer[Trait]
    def __init__(self, agent: _Optional[int] = ..., name: _Optional[str] = ..., mind: _Optional[str] = ..., body: _Optional[str] = ..., personality: _Optional[_Iterable[_Union[Trait, _Mapping]]] = ..., beliefs: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., goals: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., parked: _Optional[bytes] = ...) -> None: ...

class StartAction(_message.Message):
    __slots__ = ["action", "id"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    action: Term
    id: int
    def __init__(self, id: _Optional[int] = ..., action: _Optional[_Union[Term, _Mapping]] = ...) -> None: ...

class TakenStep(_message.Message):
    __slots__ = ["action", "agent"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    action: int
    agent: int
    def __init__(self, agent: _Optional[int] = ..., action: _Optional[int] = ...) -> None: ...

class Term(_message.Message):
    __slots__ = ["annotations", "args", "list", "name", "number", "text", "variable"]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    ARGS_FIELD_NUMBER: _ClassVar[int]
    LIST_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VARIABLE_FIELD_NUMBER: _ClassVar[int]
    annotations: _containers.RepeatedCompositeFieldContainer[Term]
    args: _containers.RepeatedCompositeFieldContainer[Term]
    list: bool
    name: str
    number: float
    text: str
    variable: int
    def __init__(self, name: _Optional[str] = ..., number: _Optional[float] = ..., text: _Optional[str] = ..., list: bool = ..., variable: _Optional[int] = ..., args: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., annotations: _Optional[_Iterable[_Union[Term, _Mapping]]] = ...) -> None: ...

class Threshold(_message.Message):
    __slots__ = ["above", "belief", "holds", "level", "until_level"]
    ABOVE_FIELD_NUMBER: _ClassVar[int]
    BELIEF_FIELD_NUMBER: _ClassVar[int]
    HOLDS_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    UNTIL_LEVEL_FIELD_NUMBER: _ClassVar[int]
    above: bool
    belief: str
    holds: bool
    level: float
    until_level: float
    def __init__(self, belief: _Optional[str] = ..., above: bool = ..., level: _Optional[float] = ..., until_level: _Optional[float] = ..., holds: bool = ...) -> None: ...

class TraceEntry(_message.Message):
    __slots__ = ["agent", "fields", "kind", "tick"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    agent: str
    fields: _containers.RepeatedCompositeFieldContainer[TraceField]
    kind: str
    tick: int
    def __init__(self, tick: _Optional[int] = ..., agent: _Optional[str] = ..., kind: _Optional[str] = ..., fields: _Optional[_Iterable[_Union[TraceField, _Mapping]]] = ...) -> None: ...

class TraceField(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Trait(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: float
    def __init__(self, name: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...

class WayChange(_message.Message):
    __slots__ = ["actions", "agent"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[Term]
    agent: int
    def __init__(self, agent: _Optional[int] = ..., actions: _Optional[_Iterable[_Union[Term, _Mapping]]] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["agents", "anticipation", "controls", "epoch", "exact", "last_frame", "limits", "minds", "packed", "protocol_version", "transient"]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    ANTICIPATION_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    LAST_FRAME_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    MINDS_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    TRANSIENT_FIELD_NUMBER: _ClassVar[int]
    agents: int
    anticipation: bool
    controls: bool
    epoch: int
    exact: bool
    last_frame: int
    limits: Limits
    minds: _containers.RepeatedScalarFieldContainer[str]
    packed: bool
    protocol_version: int
    transient: bool
    def __init__(self, protocol_version: _Optional[int] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., minds: _Optional[_Iterable[str]] = ..., epoch: _Optional[int] = ..., exact: bool = ..., last_frame: _Optional[int] = ..., agents: _Optional[int] = ..., packed: bool = ..., transient: bool = ..., anticipation: bool = ..., controls: bool = ...) -> None: ...

class Opening(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ActionKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RefusalKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ActionStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class GoalEnding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ProblemKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
