from mindwire.v1 import messages_pb2 as _messages_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
ENTRY_KIND_ACTION: EntryKind
ENTRY_KIND_CHOICE: EntryKind
ENTRY_KIND_EMOTION: EntryKind
ENTRY_KIND_FAILURE: EntryKind
ENTRY_KIND_OPERATOR: EntryKind
ENTRY_KIND_PHASE: EntryKind
ENTRY_KIND_SENSE: EntryKind
ENTRY_KIND_UNSPECIFIED: EntryKind
VERDICT_ALREADY_RUNNING: Verdict
VERDICT_APPLIES: Verdict
VERDICT_CHOSEN: Verdict
VERDICT_CONDITION_FAILS: Verdict
VERDICT_COOLING_DOWN: Verdict
VERDICT_ERROR: Verdict
VERDICT_FAILED_BEFORE: Verdict
VERDICT_OUTRANKED: Verdict
VERDICT_OUTSCORED: Verdict
VERDICT_SLEEPING: Verdict
VERDICT_TRIGGER_DIFFERS: Verdict
VERDICT_UNKNOWN: Verdict
VERDICT_UNSPECIFIED: Verdict
VERDICT_WAITING: Verdict

class ActionState(_message.Message):
    __slots__ = ["action", "chain", "channels", "id", "stack", "stage", "waits_for"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    CHAIN_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    WAITS_FOR_FIELD_NUMBER: _ClassVar[int]
    action: str
    chain: _containers.RepeatedCompositeFieldContainer[PlanFrame]
    channels: _containers.RepeatedScalarFieldContainer[str]
    id: int
    stack: int
    stage: str
    waits_for: str
    def __init__(self, id: _Optional[int] = ..., action: _Optional[str] = ..., stage: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., stack: _Optional[int] = ..., waits_for: _Optional[str] = ..., chain: _Optional[_Iterable[_Union[PlanFrame, _Mapping]]] = ...) -> None: ...

class AgentSummary(_message.Message):
    __slots__ = ["actions", "behavior", "body", "id", "mind", "name", "phase", "warning"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedScalarFieldContainer[str]
    behavior: str
    body: str
    id: int
    mind: str
    name: str
    phase: str
    warning: str
    def __init__(self, name: _Optional[str] = ..., id: _Optional[int] = ..., mind: _Optional[str] = ..., body: _Optional[str] = ..., behavior: _Optional[str] = ..., phase: _Optional[str] = ..., actions: _Optional[_Iterable[str]] = ..., warning: _Optional[str] = ...) -> None: ...

class BehaviorState(_message.Message):
    __slots__ = ["activity", "company", "ending", "goal", "intention", "interrupted", "name", "objects", "phase", "place", "rules", "stack", "success", "switched_out"]
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    COMPANY_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    INTENTION_FIELD_NUMBER: _ClassVar[int]
    INTERRUPTED_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OBJECTS_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    SUCCESS_FIELD_NUMBER: _ClassVar[int]
    SWITCHED_OUT_FIELD_NUMBER: _ClassVar[int]
    activity: str
    company: _containers.RepeatedScalarFieldContainer[str]
    ending: str
    goal: str
    intention: int
    interrupted: str
    name: str
    objects: _containers.RepeatedCompositeFieldContainer[ObjectState]
    phase: str
    place: SourcePlace
    rules: Choice
    stack: int
    success: Candidate
    switched_out: Switch
    def __init__(self, stack: _Optional[int] = ..., intention: _Optional[int] = ..., name: _Optional[str] = ..., goal: _Optional[str] = ..., place: _Optional[_Union[SourcePlace, _Mapping]] = ..., phase: _Optional[str] = ..., interrupted: _Optional[str] = ..., ending: _Optional[str] = ..., activity: _Optional[str] = ..., switched_out: _Optional[_Union[Switch, _Mapping]] = ..., rules: _Optional[_Union[Choice, _Mapping]] = ..., objects: _Optional[_Iterable[_Union[ObjectState, _Mapping]]] = ..., success: _Optional[_Union[Candidate, _Mapping]] = ..., company: _Optional[_Iterable[str]] = ...) -> None: ...

class BeliefState(_message.Message):
    __slots__ = ["belief", "rule", "sources"]
    BELIEF_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    belief: str
    rule: bool
    sources: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, belief: _Optional[str] = ..., sources: _Optional[_Iterable[str]] = ..., rule: bool = ...) -> None: ...

class Binding(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Breakpoint(_message.Message):
    __slots__ = ["agent", "behavior", "file", "id", "line", "phase"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    agent: str
    behavior: str
    file: str
    id: int
    line: int
    phase: str
    def __init__(self, id: _Optional[int] = ..., agent: _Optional[str] = ..., file: _Optional[str] = ..., line: _Optional[int] = ..., phase: _Optional[str] = ..., behavior: _Optional[str] = ...) -> None: ...

class BreakpointHit(_message.Message):
    __slots__ = ["agent", "breakpoint", "chain", "tick", "time_ms"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    BREAKPOINT_FIELD_NUMBER: _ClassVar[int]
    CHAIN_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    agent: str
    breakpoint: int
    chain: _containers.RepeatedCompositeFieldContainer[PlanFrame]
    tick: int
    time_ms: int
    def __init__(self, breakpoint: _Optional[int] = ..., agent: _Optional[str] = ..., tick: _Optional[int] = ..., time_ms: _Optional[int] = ..., chain: _Optional[_Iterable[_Union[PlanFrame, _Mapping]]] = ...) -> None: ...

class Candidate(_message.Message):
    __slots__ = ["bindings", "conjunct", "place", "reason", "verdict"]
    BINDINGS_FIELD_NUMBER: _ClassVar[int]
    CONJUNCT_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    bindings: _containers.RepeatedCompositeFieldContainer[Binding]
    conjunct: SourcePlace
    place: SourcePlace
    reason: str
    verdict: Verdict
    def __init__(self, place: _Optional[_Union[SourcePlace, _Mapping]] = ..., verdict: _Optional[_Union[Verdict, str]] = ..., reason: _Optional[str] = ..., conjunct: _Optional[_Union[SourcePlace, _Mapping]] = ..., bindings: _Optional[_Iterable[_Union[Binding, _Mapping]]] = ...) -> None: ...

class ChannelState(_message.Message):
    __slots__ = ["holders", "name", "waiters"]
    HOLDERS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    WAITERS_FIELD_NUMBER: _ClassVar[int]
    holders: _containers.RepeatedCompositeFieldContainer[ChannelUser]
    name: str
    waiters: _containers.RepeatedCompositeFieldContainer[ChannelUser]
    def __init__(self, name: _Optional[str] = ..., holders: _Optional[_Iterable[_Union[ChannelUser, _Mapping]]] = ..., waiters: _Optional[_Iterable[_Union[ChannelUser, _Mapping]]] = ...) -> None: ...

class ChannelUser(_message.Message):
    __slots__ = ["behavior", "intention", "priority", "title"]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    INTENTION_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    behavior: bool
    intention: int
    priority: int
    title: str
    def __init__(self, title: _Optional[str] = ..., behavior: bool = ..., intention: _Optional[int] = ..., priority: _Optional[int] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ["candidates", "recorded", "subject", "tick", "time_ms"]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    recorded: bool
    subject: str
    tick: int
    time_ms: int
    def __init__(self, recorded: bool = ..., tick: _Optional[int] = ..., time_ms: _Optional[int] = ..., subject: _Optional[str] = ..., candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ...) -> None: ...

class ClearBreakpointRequest(_message.Message):
    __slots__ = ["id", "world"]
    ID_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    id: int
    world: str
    def __init__(self, world: _Optional[str] = ..., id: _Optional[int] = ...) -> None: ...

class ClearBreakpointResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class EmotionPoint(_message.Message):
    __slots__ = ["level", "time_ms"]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    level: float
    time_ms: int
    def __init__(self, time_ms: _Optional[int] = ..., level: _Optional[float] = ...) -> None: ...

class EmotionState(_message.Message):
    __slots__ = ["decay", "level", "name", "points", "rate", "thresholds"]
    DECAY_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLDS_FIELD_NUMBER: _ClassVar[int]
    decay: _messages_pb2.Decay
    level: float
    name: str
    points: _containers.RepeatedCompositeFieldContainer[EmotionPoint]
    rate: float
    thresholds: _containers.RepeatedCompositeFieldContainer[_messages_pb2.Threshold]
    def __init__(self, name: _Optional[str] = ..., level: _Optional[float] = ..., rate: _Optional[float] = ..., thresholds: _Optional[_Iterable[_Union[_messages_pb2.Threshold, _Mapping]]] = ..., points: _Optional[_Iterable[_Union[EmotionPoint, _Mapping]]] = ..., decay: _Optional[_Union[_messages_pb2.Decay, _Mapping]] = ...) -> None: ...

class ExplainEntryRequest(_message.Message):
    __slots__ = ["agent", "entry", "world"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    agent: str
    entry: int
    world: str
    def __init__(self, world: _Optional[str] = ..., agent: _Optional[str] = ..., entry: _Optional[int] = ...) -> None: ...

class ExplainEntryResponse(_message.Message):
    __slots__ = ["chain", "choice", "entry", "notes"]
    CHAIN_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    chain: _containers.RepeatedCompositeFieldContainer[PlanFrame]
    choice: Choice
    entry: HistoryEntry
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, entry: _Optional[_Union[HistoryEntry, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ..., chain: _Optional[_Iterable[_Union[PlanFrame, _Mapping]]] = ..., choice: _Optional[_Union[Choice, _Mapping]] = ...) -> None: ...

class GetAgentRequest(_message.Message):
    __slots__ = ["agent", "world"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    agent: str
    world: str
    def __init__(self, world: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class GetAgentResponse(_message.Message):
    __slots__ = ["actions", "agent", "behaviors", "channels", "emotions", "intention_count", "intentions", "pending", "program", "setbacks", "summary", "warning", "ways", "world"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    BEHAVIORS_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    EMOTIONS_FIELD_NUMBER: _ClassVar[int]
    INTENTIONS_FIELD_NUMBER: _ClassVar[int]
    INTENTION_COUNT_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    SETBACKS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    WAYS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[ActionState]
    agent: AgentSummary
    behaviors: _containers.RepeatedCompositeFieldContainer[BehaviorState]
    channels: _containers.RepeatedCompositeFieldContainer[ChannelState]
    emotions: _containers.RepeatedCompositeFieldContainer[EmotionState]
    intention_count: int
    intentions: _containers.RepeatedCompositeFieldContainer[IntentionState]
    pending: _containers.RepeatedScalarFieldContainer[str]
    program: int
    setbacks: _containers.RepeatedCompositeFieldContainer[HistoryEntry]
    summary: _containers.RepeatedScalarFieldContainer[str]
    warning: str
    ways: _containers.RepeatedCompositeFieldContainer[WayState]
    world: WorldState
    def __init__(self, agent: _Optional[_Union[AgentSummary, _Mapping]] = ..., world: _Optional[_Union[WorldState, _Mapping]] = ..., program: _Optional[int] = ..., summary: _Optional[_Iterable[str]] = ..., actions: _Optional[_Iterable[_Union[ActionState, _Mapping]]] = ..., intentions: _Optional[_Iterable[_Union[IntentionState, _Mapping]]] = ..., behaviors: _Optional[_Iterable[_Union[BehaviorState, _Mapping]]] = ..., channels: _Optional[_Iterable[_Union[ChannelState, _Mapping]]] = ..., emotions: _Optional[_Iterable[_Union[EmotionState, _Mapping]]] = ..., pending: _Optional[_Iterable[str]] = ..., setbacks: _Optional[_Iterable[_Union[HistoryEntry, _Mapping]]] = ..., intention_count: _Optional[int] = ..., warning: _Optional[str] = ..., ways: _Optional[_Iterable[_Union[WayState, _Mapping]]] = ...) -> None: ...

class GetHistoryRequest(_message.Message):
    __slots__ = ["agent", "cursor", "world"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    agent: str
    cursor: str
    world: str
    def __init__(self, world: _Optional[str] = ..., agent: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class GetHistoryResponse(_message.Message):
    __slots__ = ["cursor", "entries", "restarted", "since_ms", "world"]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    RESTARTED_FIELD_NUMBER: _ClassVar[int]
    SINCE_MS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    entries: _containers.RepeatedCompositeFieldContainer[HistoryEntry]
    restarted: bool
    since_ms: int
    world: WorldState
    def __init__(self, entries: _Optional[_Iterable[_Union[HistoryEntry, _Mapping]]] = ..., cursor: _Optional[str] = ..., restarted: bool = ..., since_ms: _Optional[int] = ..., world: _Optional[_Union[WorldState, _Mapping]] = ...) -> None: ...

class GetSourcesRequest(_message.Message):
    __slots__ = ["program", "world"]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    program: int
    world: str
    def __init__(self, world: _Optional[str] = ..., program: _Optional[int] = ...) -> None: ...

class GetSourcesResponse(_message.Message):
    __slots__ = ["files"]
    FILES_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[SourceFile]
    def __init__(self, files: _Optional[_Iterable[_Union[SourceFile, _Mapping]]] = ...) -> None: ...

class GetWorldRequest(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: str
    def __init__(self, world: _Optional[str] = ...) -> None: ...

class GetWorldResponse(_message.Message):
    __slots__ = ["breakpoints", "hits", "world"]
    BREAKPOINTS_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    breakpoints: _containers.RepeatedCompositeFieldContainer[Breakpoint]
    hits: _containers.RepeatedCompositeFieldContainer[BreakpointHit]
    world: WorldState
    def __init__(self, world: _Optional[_Union[WorldState, _Mapping]] = ..., breakpoints: _Optional[_Iterable[_Union[Breakpoint, _Mapping]]] = ..., hits: _Optional[_Iterable[_Union[BreakpointHit, _Mapping]]] = ...) -> None: ...

class HistoryEntry(_message.Message):
    __slots__ = ["end_tick", "end_time_ms", "id", "kind", "lanes", "ongoing", "outcome", "text", "tick", "time_ms"]
    END_TICK_FIELD_NUMBER: _ClassVar[int]
    END_TIME_MS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LANES_FIELD_NUMBER: _ClassVar[int]
    ONGOING_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    end_tick: int
    end_time_ms: int
    id: int
    kind: EntryKind
    lanes: _containers.RepeatedScalarFieldContainer[str]
    ongoing: bool
    outcome: str
    text: str
    tick: int
    time_ms: int
    def __init__(self, id: _Optional[int] = ..., kind: _Optional[_Union[EntryKind, str]] = ..., lanes: _Optional[_Iterable[str]] = ..., text: _Optional[str] = ..., tick: _Optional[int] = ..., time_ms: _Optional[int] = ..., ongoing: bool = ..., end_tick: _Optional[int] = ..., end_time_ms: _Optional[int] = ..., outcome: _Optional[str] = ...) -> None: ...

class IntentionState(_message.Message):
    __slots__ = ["giver", "id", "priority", "stacks", "trigger"]
    GIVER_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    STACKS_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    giver: str
    id: int
    priority: int
    stacks: _containers.RepeatedCompositeFieldContainer[StackState]
    trigger: str
    def __init__(self, id: _Optional[int] = ..., trigger: _Optional[str] = ..., giver: _Optional[str] = ..., priority: _Optional[int] = ..., stacks: _Optional[_Iterable[_Union[StackState, _Mapping]]] = ...) -> None: ...

class ListAgentsRequest(_message.Message):
    __slots__ = ["limit", "offset", "only_warned", "search", "world"]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ONLY_WARNED_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    limit: int
    offset: int
    only_warned: bool
    search: str
    world: str
    def __init__(self, world: _Optional[str] = ..., search: _Optional[str] = ..., offset: _Optional[int] = ..., limit: _Optional[int] = ..., only_warned: bool = ...) -> None: ...

class ListAgentsResponse(_message.Message):
    __slots__ = ["agents", "total", "warned"]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    WARNED_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[AgentSummary]
    total: int
    warned: int
    def __init__(self, agents: _Optional[_Iterable[_Union[AgentSummary, _Mapping]]] = ..., total: _Optional[int] = ..., warned: _Optional[int] = ...) -> None: ...

class ListBeliefsRequest(_message.Message):
    __slots__ = ["agent", "limit", "offset", "search", "world"]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    agent: str
    limit: int
    offset: int
    search: str
    world: str
    def __init__(self, world: _Optional[str] = ..., agent: _Optional[str] = ..., search: _Optional[str] = ..., offset: _Optional[int] = ..., limit: _Optional[int] = ...) -> None: ...

class ListBeliefsResponse(_message.Message):
    __slots__ = ["beliefs", "total"]
    BELIEFS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    beliefs: _containers.RepeatedCompositeFieldContainer[BeliefState]
    total: int
    def __init__(self, beliefs: _Optional[_Iterable[_Union[BeliefState, _Mapping]]] = ..., total: _Optional[int] = ...) -> None: ...

class ListWorldsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListWorldsResponse(_message.Message):
    __slots__ = ["worlds"]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    worlds: _containers.RepeatedCompositeFieldContainer[WorldState]
    def __init__(self, worlds: _Optional[_Iterable[_Union[WorldState, _Mapping]]] = ...) -> None: ...

class ObjectState(_message.Message):
    __slots__ = ["alternative", "carried", "in_hand", "item", "need", "role", "taken_from"]
    ALTERNATIVE_FIELD_NUMBER: _ClassVar[int]
    CARRIED_FIELD_NUMBER: _ClassVar[int]
    IN_HAND_FIELD_NUMBER: _ClassVar[int]
    ITEM_FIELD_NUMBER: _ClassVar[int]
    NEED_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FROM_FIELD_NUMBER: _ClassVar[int]
    alternative: int
    carried: bool
    in_hand: bool
    item: str
    need: str
    role: str
    taken_from: str
    def __init__(self, role: _Optional[str] = ..., need: _Optional[str] = ..., alternative: _Optional[int] = ..., item: _Optional[str] = ..., carried: bool = ..., in_hand: bool = ..., taken_from: _Optional[str] = ...) -> None: ...

class OperateRequest(_message.Message):
    __slots__ = ["add_belief", "add_goal", "agent", "drop_belief", "drop_goal", "priority", "world"]
    ADD_BELIEF_FIELD_NUMBER: _ClassVar[int]
    ADD_GOAL_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    DROP_BELIEF_FIELD_NUMBER: _ClassVar[int]
    DROP_GOAL_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    add_belief: str
    add_goal: str
    agent: str
    drop_belief: str
    drop_goal: str
    priority: _messages_pb2.Priority
    world: str
    def __init__(self, world: _Optional[str] = ..., agent: _Optional[str] = ..., add_goal: _Optional[str] = ..., drop_goal: _Optional[str] = ..., add_belief: _Optional[str] = ..., drop_belief: _Optional[str] = ..., priority: _Optional[_Union[_messages_pb2.Priority, _Mapping]] = ...) -> None: ...

class OperateResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class PlanFrame(_message.Message):
    __slots__ = ["bindings", "choice", "kind", "omitted_before", "place", "step", "title"]
    BINDINGS_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    OMITTED_BEFORE_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    bindings: _containers.RepeatedCompositeFieldContainer[Binding]
    choice: Choice
    kind: str
    omitted_before: int
    place: SourcePlace
    step: SourcePlace
    title: str
    def __init__(self, kind: _Optional[str] = ..., title: _Optional[str] = ..., place: _Optional[_Union[SourcePlace, _Mapping]] = ..., step: _Optional[_Union[SourcePlace, _Mapping]] = ..., bindings: _Optional[_Iterable[_Union[Binding, _Mapping]]] = ..., choice: _Optional[_Union[Choice, _Mapping]] = ..., omitted_before: _Optional[int] = ...) -> None: ...

class ResumeRequest(_message.Message):
    __slots__ = ["step", "world"]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    step: bool
    world: str
    def __init__(self, world: _Optional[str] = ..., step: bool = ...) -> None: ...

class ResumeResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class SeekRequest(_message.Message):
    __slots__ = ["tick", "world"]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    tick: int
    world: str
    def __init__(self, world: _Optional[str] = ..., tick: _Optional[int] = ...) -> None: ...

class SeekResponse(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: WorldState
    def __init__(self, world: _Optional[_Union[WorldState, _Mapping]] = ...) -> None: ...

class SetBreakpointRequest(_message.Message):
    __slots__ = ["breakpoint", "world"]
    BREAKPOINT_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    breakpoint: Breakpoint
    world: str
    def __init__(self, world: _Optional[str] = ..., breakpoint: _Optional[_Union[Breakpoint, _Mapping]] = ...) -> None: ...

class SetBreakpointResponse(_message.Message):
    __slots__ = ["breakpoint"]
    BREAKPOINT_FIELD_NUMBER: _ClassVar[int]
    breakpoint: Breakpoint
    def __init__(self, breakpoint: _Optional[_Union[Breakpoint, _Mapping]] = ...) -> None: ...

class SourceFile(_message.Message):
    __slots__ = ["name", "text"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class SourcePlace(_message.Message):
    __slots__ = ["column", "end_column", "end_line", "file", "line", "program", "text"]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    END_COLUMN_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    column: int
    end_column: int
    end_line: int
    file: str
    line: int
    program: int
    text: str
    def __init__(self, program: _Optional[int] = ..., file: _Optional[str] = ..., line: _Optional[int] = ..., column: _Optional[int] = ..., end_line: _Optional[int] = ..., end_column: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...

class StackState(_message.Message):
    __slots__ = ["activity", "awaited", "frames", "id", "parent"]
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    AWAITED_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    activity: str
    awaited: Candidate
    frames: _containers.RepeatedCompositeFieldContainer[PlanFrame]
    id: int
    parent: int
    def __init__(self, id: _Optional[int] = ..., parent: _Optional[int] = ..., activity: _Optional[str] = ..., frames: _Optional[_Iterable[_Union[PlanFrame, _Mapping]]] = ..., awaited: _Optional[_Union[Candidate, _Mapping]] = ...) -> None: ...

class Switch(_message.Message):
    __slots__ = ["chain", "intention", "reason", "recorded", "suspender"]
    CHAIN_FIELD_NUMBER: _ClassVar[int]
    INTENTION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    SUSPENDER_FIELD_NUMBER: _ClassVar[int]
    chain: _containers.RepeatedCompositeFieldContainer[PlanFrame]
    intention: int
    reason: str
    recorded: bool
    suspender: str
    def __init__(self, suspender: _Optional[str] = ..., intention: _Optional[int] = ..., reason: _Optional[str] = ..., chain: _Optional[_Iterable[_Union[PlanFrame, _Mapping]]] = ..., recorded: bool = ...) -> None: ...

class WayState(_message.Message):
    __slots__ = ["goal", "search_steps", "searching", "stack", "steps"]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    SEARCHING_FIELD_NUMBER: _ClassVar[int]
    SEARCH_STEPS_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    goal: str
    search_steps: int
    searching: bool
    stack: int
    steps: _containers.RepeatedCompositeFieldContainer[WayStep]
    def __init__(self, stack: _Optional[int] = ..., goal: _Optional[str] = ..., searching: bool = ..., search_steps: _Optional[int] = ..., steps: _Optional[_Iterable[_Union[WayStep, _Mapping]]] = ...) -> None: ...

class WayStep(_message.Message):
    __slots__ = ["depth", "kind", "text", "under_way"]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    UNDER_WAY_FIELD_NUMBER: _ClassVar[int]
    depth: int
    kind: str
    text: str
    under_way: bool
    def __init__(self, kind: _Optional[str] = ..., text: _Optional[str] = ..., depth: _Optional[int] = ..., under_way: bool = ...) -> None: ...

class WorldState(_message.Message):
    __slots__ = ["agents", "attached", "first_tick", "held", "id", "last_tick", "real_time", "recording", "tick", "time_ms"]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    ATTACHED_FIELD_NUMBER: _ClassVar[int]
    FIRST_TICK_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LAST_TICK_FIELD_NUMBER: _ClassVar[int]
    REAL_TIME_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    agents: int
    attached: bool
    first_tick: int
    held: bool
    id: str
    last_tick: int
    real_time: bool
    recording: bool
    tick: int
    time_ms: int
    def __init__(self, id: _Optional[str] = ..., attached: bool = ..., tick: _Optional[int] = ..., time_ms: _Optional[int] = ..., agents: _Optional[int] = ..., held: bool = ..., real_time: bool = ..., recording: bool = ..., first_tick: _Optional[int] = ..., last_tick: _Optional[int] = ...) -> None: ...

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class EntryKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
