// The messages of inspect.proto, as `api.js` hands them on: times and ticks are numbers, and ids are strings.

/**
 * @typedef {{id: string, attached: boolean, tick: number, timeMs: number, agents: number, held: boolean,
 *   realTime: boolean, recording: boolean, firstTick: number, lastTick: number}} WorldState
 * @typedef {{name: string, mind: string, body: string, behavior: string, phase: string, actions: string[],
 *   warning: string}} AgentSummary
 * @typedef {{agent: AgentSummary, world: WorldState, program: number, summary: string[], actions: Action[],
 *   intentions: Intention[], behaviors: Behavior[], channels: Channel[], emotions: Emotion[], pending: string[],
 *   setbacks: Entry[], intentionCount: number, warning: string, ways: Way[]}} Mind
 * @typedef {{stack: string, goal: string, searching: boolean, searchSteps: string, steps: WayStep[]}} Way
 * @typedef {{kind: string, text: string, depth: number, underWay: boolean}} WayStep
 * @typedef {{program: number, file: string, line: number, column: number, endLine: number, endColumn: number,
 *   text: string}} Place
 * @typedef {{name: string, value: string}} Binding
 * @typedef {{id: string, action: string, stage: string, channels: string[], stack: string, waitsFor: string,
 *   chain: Frame[]}} Action
 * @typedef {{id: string, trigger: string, giver: string, priority: number, stacks: Stack[]}} Intention
 * @typedef {{id: string, parent: string, activity: string, frames: Frame[], awaited?: Candidate}} Stack
 * @typedef {{kind: string, title: string, place?: Place, step?: Place, bindings: Binding[], choice?: Choice,
 *   omittedBefore: number}} Frame
 * @typedef {{recorded: boolean, tick: number, timeMs: number, subject: string, candidates: Candidate[]}} Choice
 * @typedef {{place?: Place, verdict: string, reason: string, conjunct?: Place, bindings: Binding[]}} Candidate
 * @typedef {{stack: string, intention: string, name: string, goal: string, place?: Place, phase: string,
 *   interrupted: string, ending: string, activity: string, switchedOut?: Switch, rules?: Choice, objects: Thing[],
 *   success?: Candidate, company: string[]}} Behavior
 * @typedef {{suspender: string, intention: string, reason: string, chain: Frame[]}} Switch
 * @typedef {{role: string, need: string, alternative: number, item: string, carried: boolean, inHand: boolean,
 *   takenFrom: string}} Thing
 * @typedef {{name: string, holders: ChannelUser[], waiters: ChannelUser[]}} Channel
 * @typedef {{title: string, behavior: boolean, intention: string, priority: number}} ChannelUser
 * @typedef {{belief: string, above: boolean, level: number, untilLevel: number, holds: boolean}} Threshold
 * @typedef {{name: string, level: number, rate: number, decay?: {halflifeMs: number, rest: number},
 *   thresholds: Threshold[], points: {timeMs: number, level: number}[]}} Emotion
 * @typedef {{belief: string, sources: string[], rule: boolean}} Belief
 * @typedef {{id: string, kind: string, lanes: string[], text: string, tick: number, timeMs: number, ongoing: boolean,
 *   endTick: number, endTimeMs: number, outcome: string}} Entry
 * @typedef {{notes: string[], chain: Frame[], choice?: Choice}} Explanation
 * @typedef {{id: string, agent: string, file: string, line: number, phase: string, behavior: string}} Breakpoint
 * @typedef {{breakpoint: string, agent: string, tick: number, timeMs: number, chain: Frame[]}} Hit
 */

/**
 * What each method answers.
 * @typedef {{
 *   ListWorlds: {worlds: WorldState[]},
 *   GetWorld: {world: WorldState, breakpoints: Breakpoint[], hits: Hit[]},
 *   ListAgents: {agents: AgentSummary[], total: number, warned: number},
 *   GetAgent: Mind,
 *   ListBeliefs: {beliefs: Belief[], total: number},
 *   GetHistory: {entries: Entry[], cursor: string, restarted: boolean, sinceMs: number},
 *   ExplainEntry: Explanation,
 *   GetSources: {files: {name: string, text: string}[]},
 *   Operate: object,
 *   SetBreakpoint: {breakpoint: Breakpoint},
 *   ClearBreakpoint: object,
 *   Resume: object,
 *   Seek: {world: WorldState},
 * }} Responses
 */

export {};
