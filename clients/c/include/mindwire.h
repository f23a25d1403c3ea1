/* Mindwire's C library: minds for a game's characters, in its own process or on a server. See docs/c.md.
 *
 * Generated from clients/c/src by scripts/c-header. Do not edit it.
 *
 * Ownership: the library copies what it is given before it returns, and nothing that it gives is yours to free. Each
 * function says how long its pointers last. All text is UTF-8, and ends in a NUL.
 *
 * Threads: any thread may call any function, and the library never calls you. Use one world from one thread at a time,
 * since another's call would end the life of your pointers. */

#ifndef MINDWIRE_H
#define MINDWIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rises when a struct or a function of this header changes so that programs must be compiled again.
#define MW_ABI_VERSION 2

// As the time that a poll or a pursuit may wait: until a server answers.
#define MW_FOREVER 4294967295

// How a call went. After anything but `MW_STATUS_OK`, `mw_last_error` says why.
enum MwStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MW_STATUS_OK,
  // The world, the agent or the request is 0, was never made, or is gone.
  MW_STATUS_BAD_HANDLE,
  // A null pointer, text that is not UTF-8, a bad term or the like. Nothing has changed.
  MW_STATUS_BAD_ARGUMENT,
  // The programs cannot be read, or have mistakes.
  MW_STATUS_BAD_MINDS,
  // The minds will not have this world, and `mw_last_refusal` says why. It is over, so close it.
  MW_STATUS_REFUSED,
  // A URL, a certificate, a file or a port cannot be used. After a poll, the world is over.
  MW_STATUS_FAILED,
  // The library's own code failed. Close the world.
  MW_STATUS_PANICKED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwStatus MwStatus;
#else
typedef uint32_t MwStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How far a request has come, with the fields that its reply has. The last three end it.
enum MwReplyKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No reply has come yet. The request stands, so try again, now or later.
  MW_REPLY_KIND_WAITING,
  // Only from `mw_pursue`: do as at `MW_EVENT_KIND_SENSE`, and pursue it again.
  MW_REPLY_KIND_SENSE,
  // The agent is gone, and `bytes` is its mind. The next poll tells that its goals are dropped.
  MW_REPLY_KIND_PARKED,
  // `solutions` has one for each way in which the condition holds.
  MW_REPLY_KIND_SOLUTIONS,
  // `text` says why there is neither, such as a mistake in the condition. The world goes on.
  MW_REPLY_KIND_REFUSED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwReplyKind MwReplyKind;
#else
typedef uint32_t MwReplyKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event asks or tells, with the fields that it has. Skip a kind that you do not know.
enum MwEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The tick, save or load is over.
  MW_EVENT_KIND_DONE,
  // No server has answered within the time that the poll was given. Poll again, now or later.
  MW_EVENT_KIND_WAITING,
  // Begin the action `term` of `agent`, and `mw_report` its `id`, now or in a later tick. `code` is its place among
  // its body's actions.
  MW_EVENT_KIND_START,
  // Wind the action `id` of `agent` down, and report it within 3 s of world time. It keeps its channels meanwhile.
  MW_EVENT_KIND_CANCEL,
  // The action `id` of `agent` is over, and wants no report: after a despawn, a possession, a park, a load or a resync,
  // or a cancel that was not answered.
  MW_EVENT_KIND_STOP,
  // `agent` asks for what matches `term`. Call `mw_answer` before the next poll, or else its percepts are the answer.
  MW_EVENT_KIND_QUERY,
  // A frame is about to be made, so call `mw_perceive`. `code` is 1 if the frame asks for a save. A tick may have
  // several, in real time too.
  MW_EVENT_KIND_SENSE,
  // The goal `id` of `agent` has ended, with the `MwOutcome` in `code`. If it failed, `term` is the reason.
  MW_EVENT_KIND_GOAL_ENDED,
  // The agent `name` has sent `term` to `receiver`, who is no agent. `text` is the performative.
  MW_EVENT_KIND_MESSAGE,
  // The agent `name` has printed `text`.
  MW_EVENT_KIND_PRINTED,
  // Something went wrong without stopping the world. `text` says what, `code` is an `MwProblemKind`, and `agent` may be 0.
  MW_EVENT_KIND_PROBLEM,
  // A line of the trace: at the tick `id`, the agent `name` did the sort of thing that is in `text`, with `fields`.
  MW_EVENT_KIND_TRACE,
  // Minds have accepted the world, for the first time or again. `code` is an `MwAttachment`.
  MW_EVENT_KIND_ATTACHED,
  // The saved program `name` has been taken up.
  MW_EVENT_KIND_RELOADED,
  // `bytes` is the save.
  MW_EVENT_KIND_SAVED,
  // The save has been accepted, and all actions have stopped. Put the game back before the next poll.
  MW_EVENT_KIND_LOADED,
  // The save is refused, and the world goes on as it was. `text` says why, and `code` is as from `mw_last_refusal`.
  MW_EVENT_KIND_NOT_LOADED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwEventKind MwEventKind;
#else
typedef uint32_t MwEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a term is.
enum MwTermKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Only in what you give. A whole term with no arguments is source text, as in `(MwTerm){.text = "see(cat)"}`. Any
  // other is a name, so an argument is always one atom.
  MW_TERM_KIND_AUTO,
  // An atom, or with arguments or annotations a structure.
  MW_TERM_KIND_NAME,
  MW_TERM_KIND_NUMBER,
  MW_TERM_KIND_STRING,
  // Its items are its arguments.
  MW_TERM_KIND_LIST,
  // Equal numbers in one term are one variable.
  MW_TERM_KIND_VARIABLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwTermKind MwTermKind;
#else
typedef uint32_t MwTermKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an action ends.
enum MwActionKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // At once.
  MW_ACTION_KIND_ATOMIC,
  // When it succeeds or fails.
  MW_ACTION_KIND_FIXED,
  // When it is cancelled or fails.
  MW_ACTION_KIND_OPEN,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwActionKind MwActionKind;
#else
typedef uint32_t MwActionKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a tick waits for the minds.
enum MwPace
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // One frame, and no waiting. A server's answer takes effect in a later tick, and that of minds in the process in this one.
  MW_PACE_REAL_TIME,
  // It waits for the answer, and for a server, so that a run repeats exactly. Atomic actions, cancels and queries take
  // no world time, for up to 8 frames in a tick.
  MW_PACE_LOCKSTEP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwPace MwPace;
#else
typedef uint32_t MwPace;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an action or a goal has ended.
enum MwOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MW_OUTCOME_SUCCEEDED,
  MW_OUTCOME_FAILED,
  // A goal is dropped.
  MW_OUTCOME_CANCELLED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwOutcome MwOutcome;
#else
typedef uint32_t MwOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a world has found its minds.
enum MwAttachment
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // They start from their programs.
  MW_ATTACHMENT_FRESH,
  // They have their memories, from the store or a save. Running actions have stopped.
  MW_ATTACHMENT_RESYNCED,
  // They go on exactly where the connection broke.
  MW_ATTACHMENT_RECOVERED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwAttachment MwAttachment;
#else
typedef uint32_t MwAttachment;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a problem is about.
enum MwProblemKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // One item of a frame was skipped.
  MW_PROBLEM_KIND_BAD_ITEM,
  // The agent got no mind. Its goals fail with `spawn_refused`.
  MW_PROBLEM_KIND_SPAWN_REFUSED,
  // A mistake in a program, as it ran or as it was saved.
  MW_PROBLEM_KIND_FAULT,
  // An action went on for too long after a cancel.
  MW_PROBLEM_KIND_CANCEL_IGNORED,
  // The server is away. The library goes on dialling.
  MW_PROBLEM_KIND_CONNECTION,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MwProblemKind MwProblemKind;
#else
typedef uint32_t MwProblemKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A world, from `mw_open` until `mw_close`. None is 0.
typedef uint64_t MwWorld;

// Overrides one number of a program's emotions, such as "fear.start".
typedef struct MwTrait {
  const char *name;
  double value;
} MwTrait;

// A value of the agent language.
typedef struct MwTerm {
  // An `MwTermKind`.
  uint32_t kind;
  // The length of `text`. Leave it 0 for text that has no NUL but at its end.
  uint32_t text_bytes;
  // A name or a string. In what the library gives, it is never null.
  const char *text;
  // The value of a number, or the number of a variable.
  double number;
  // The arguments, and after them the annotations.
  const struct MwTerm *args;
  uint32_t arg_count;
  uint32_t annotation_count;
} MwTerm;

// A new agent. All but its name and its mind may be left 0.
typedef struct MwSpawn {
  // How programs refer to it. Unique among the living.
  const char *name;
  // "dog" for dog.asl.
  const char *mind;
  // The kind of its body, or null for none.
  const char *body;
  const struct MwTrait *personality;
  size_t trait_count;
  // Beside its program's.
  const struct MwTerm *beliefs;
  size_t belief_count;
  // After its program's. Their ends are not told.
  const struct MwTerm *goals;
  size_t goal_count;
} MwSpawn;

// An agent of one world, from `mw_spawn` or `mw_unpark` until `mw_despawn` or the reply to `mw_park`. None is 0, and
// none comes again.
typedef uint64_t MwAgent;

// One emotion, as it stands now.
typedef struct MwEmotion {
  // With its arguments, if it has any: "anger(bob)". Such a one is listed only while it is not at rest.
  const char *name;
  // From 0 to 1.
  double level;
  // Its change in each second, at this moment.
  double rate;
} MwEmotion;

// What a mind shows, for drawing a face.
typedef struct MwFace {
  // The behavior that it is busy with, and its phase. Both are null if there is none.
  const char *behavior;
  const char *phase;
  const struct MwEmotion *emotions;
  size_t emotion_count;
  // The thresholds that hold, such as "hungry" or "grudge(bob)".
  const char *const *feelings;
  size_t feeling_count;
} MwFace;

// Who a parked mind is, as in its `MwSpawn`.
typedef struct MwParked {
  const char *name;
  const char *mind;
  // Empty for none.
  const char *body;
} MwParked;

// A park or an ask of one world, until its reply has been given. None is 0, and none comes again.
typedef uint64_t MwRequest;

// A variable of a condition, and its value.
typedef struct MwBinding {
  const char *name;
  const struct MwTerm *value;
} MwBinding;

// One way in which a condition holds.
typedef struct MwSolution {
  const struct MwBinding *bindings;
  size_t binding_count;
} MwSolution;

// The reply to a request. The fields that its kind does not name are 0.
typedef struct MwReply {
  MwReplyKind kind;
  const char *text;
  const uint8_t *bytes;
  const struct MwSolution *solutions;
  // Of `bytes` or `solutions`.
  size_t count;
} MwReply;

// A name and its value.
typedef struct MwPair {
  const char *name;
  const char *value;
} MwPair;

// The next thing to do or to know. The fields that its kind does not name are 0.
typedef struct MwEvent {
  MwEventKind kind;
  uint32_t code;
  MwAgent agent;
  uint64_t id;
  const struct MwTerm *term;
  const char *text;
  const char *name;
  const char *receiver;
  const struct MwPair *fields;
  const uint8_t *bytes;
  // Of `fields` or `bytes`.
  size_t count;
} MwEvent;

// How a world stands.
typedef struct MwState {
  // World time in seconds: the sum of all ticks, and the only clock that minds have. A load sets it back.
  double time;
  // How many ticks have begun.
  uint64_t tick;
  // Whether minds were there at the last poll.
  bool is_attached;
} MwState;

// How a world runs. Begin with `mw_default_options`, and set one of `minds`, `sources` and `url`.
typedef struct MwOptions {
  // A folder in which each X.asl is the mind X. The minds run in this process.
  const char *minds;
  // The same, for programs as text: each is named by its path, such as "dog.asl" or "lib/tricks.asl".
  const struct MwPair *sources;
  size_t source_count;
  // A mind server: http:// or https:// for gRPC, and ws:// or wss:// for a WebSocket.
  const char *url;
  // The world's name. On a server, a later game with the same one takes over. "game" by default.
  const char *world_id;
  // Seeds the minds of a new game. 1 by default.
  uint64_t seed;
  // Runs behaviors as plain HRP.
  bool plain_hrp;
  // Asks for `MW_EVENT_KIND_TRACE`.
  bool trace;
  // With `minds`: takes up each program that is saved.
  bool reload;
  // With `url`: goes on with the minds that the server has stored, in place of a new game.
  bool resume;
  // In the process: how many threads agents think on. 1, the caller's, by default.
  uint32_t threads;
  // In the process: the steps of all agents in one frame, or 0 for no such budget.
  uint64_t frame_steps;
  // In the process: a file or a folder to record the world in.
  const char *record;
  // With `url`: the server's token for bodies.
  const char *token;
  // With `url`: the certificates to trust, as PEM, in place of the system's.
  const char *ca_cert;
  // With `url`: further HTTP headers.
  const struct MwPair *headers;
  size_t header_count;
  // With `url`: how long a server may be silent before it is dialled again, or 0 for ever. 20 s by default.
  uint64_t redial_after_ms;
  // With `url`: the most memory for frames that a server which is killed would need again. 256 MiB by default.
  size_t max_kept_bytes;
  // With `url`: the most changes that queue up in real time, before they are dropped for a resync. 1,000,000 by default.
  size_t max_backlog;
  // In real time, starts the action that a mind has foreseen in the tick in which the last one succeeds. On by default.
  bool anticipate;
} MwOptions;

// One action of a body.
typedef struct MwAction {
  const char *name;
  uint32_t arity;
  // An `MwActionKind`.
  uint32_t kind;
  // The parts of the body that it occupies, such as "legs". Actions that share one never run together.
  const char *const *channels;
  size_t channel_count;
} MwAction;

// A percept or a sense event of a body.
typedef struct MwPercept {
  const char *name;
  uint32_t arity;
} MwPercept;

// A kind of body.
typedef struct MwBody {
  const char *kind;
  const struct MwAction *actions;
  size_t action_count;
  // For tools that check a body. Declare all, or none.
  const struct MwPercept *percepts;
  size_t percept_count;
} MwBody;

// In place of an agent: all of them, those yet to be spawned included.
#define MW_EVERYONE 0

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's `MW_ABI_VERSION`, for a program that loads it at run time.
uint32_t mw_abi_version(void);

// Adds an agent. If its minds refuse it, a problem says why, and it stands idle.
MwStatus mw_spawn(MwWorld world, const struct MwSpawn *spawn, MwAgent *agent);

// Removes an agent. The next polls tell that its actions are stopped and its goals dropped.
MwStatus mw_despawn(MwWorld world, MwAgent agent);

// Discards the dormant mind of this name, or with null all: those that a resume or a load brought, and no spawn took.
MwStatus mw_forget(MwWorld world, const char *name);

// Says all that one sense of an agent, or of `MW_EVERYONE`, perceives now. Only the difference is sent.
MwStatus mw_perceive(MwWorld world, MwAgent agent, const char *sense, const struct MwTerm *percepts, size_t count);

// Says, when the game is told to sense, whether it is the turn of an agent's sense that looks every so many seconds. If not,
// leave out its `mw_perceive`. Agents take their turns in different ticks, and a new one has its first at once.
MwStatus mw_is_due(MwWorld world,
                   MwAgent agent,
                   double every,
                   bool *is_due);

// Lets an agent, or `MW_EVERYONE`, sense something once. That fires plans, and leaves no belief.
MwStatus mw_raise(MwWorld world, MwAgent agent, const struct MwTerm *event);

// Sends an agent a message, such as a "tell", from a name that no agent has.
MwStatus mw_send(MwWorld world,
                 MwAgent agent,
                 const char *sender,
                 const char *performative,
                 const struct MwTerm *content);

// Gives an agent a goal, whose end is one `MW_EVENT_KIND_GOAL_ENDED` with this `id`. A priority replaces those in the
// program. Both may be null.
//
// If a load has brought an equal goal, it is not started twice, and this gives its id.
MwStatus mw_add_goal(MwWorld world, MwAgent agent, const struct MwTerm *goal, const int32_t *priority, uint64_t *id);

// Asks a mind to drop a goal, unless it has ended. It may still succeed first.
MwStatus mw_drop_goal(MwWorld world, uint64_t id);

// Drops every goal of the agent that matches, whoever gave it.
MwStatus mw_drop_goals(MwWorld world, MwAgent agent, const struct MwTerm *pattern);

// Gives a goal a new priority, unless it has ended. The higher goes first, and a plan's default is 0.
MwStatus mw_prioritise(MwWorld world, uint64_t id, int32_t priority);

// What an agent's mind shows. Its pointers last until the next `mw_face` of this world.
MwStatus mw_face(MwWorld world, MwAgent agent, struct MwFace *face);

// What an agent will start next if its running action succeeds and nothing else changes, for blending animations. It is
// null if its mind has made no guess, as in lockstep, and lasts until the next `mw_next_action` of this world.
MwStatus mw_next_action(MwWorld world, MwAgent agent, const struct MwTerm **action);

// Brings a parked agent back under its name, in any world. `body` is a kind of body, or null for the one that it had. If
// its minds refuse it, a problem says why, and it stands idle.
MwStatus mw_unpark(MwWorld world,
                   const uint8_t *parked,
                   size_t bytes,
                   const char *body,
                   MwAgent *agent);

// Says who a parked mind is. The pointers last until this thread's next `mw_read_parked`.
MwStatus mw_read_parked(const uint8_t *parked, size_t bytes, struct MwParked *who);

// Gives the game an agent's body at once. Its mind still perceives, but starts nothing, and its time limits stand still.
// Its actions stop: the next poll tells of each, so stop them yourself if the game is paused.
MwStatus mw_possess(MwWorld world,
                    MwAgent agent);

// Gives a body back to its mind, which goes on where it was. If it is not possessed, nothing changes.
MwStatus mw_release(MwWorld world, MwAgent agent);

// Says whether the game has an agent's body.
MwStatus mw_is_possessed(MwWorld world, MwAgent agent, bool *is_possessed);

// Begins to take an agent out of the world. Its actions stop: the next poll tells of each, so stop them yourself if the
// game is paused. Get its mind with `mw_pursue` or `mw_take_reply`. Until then, parking it again gives the same request.
MwStatus mw_park(MwWorld world,
                 MwAgent agent,
                 MwRequest *request);

// Asks for the solutions of a condition, such as "grudge(Who) & not near(Who)", among what an agent believes. That
// changes nothing. Get them with `mw_pursue` or `mw_take_reply`.
MwStatus mw_ask(MwWorld world, MwAgent agent, const char *condition, MwRequest *request);

// Sees a request through with no tick, and waits this long at most for a server. It may be called between two polls, and
// leaves events for the next. The reply's pointers last until the next `mw_pursue` or `mw_take_reply` of this world.
MwStatus mw_pursue(MwWorld world,
                   MwRequest request,
                   uint32_t wait_ms,
                   struct MwReply *reply);

// For a game that must not wait for a server: a request travels with the next tick, and this gives its reply if that has
// come. The pointers last as those of `mw_pursue` do.
MwStatus mw_take_reply(MwWorld world,
                       MwRequest request,
                       struct MwReply *reply);

// Gives up an ask, whose reply is then not kept. A park cannot be given up.
MwStatus mw_abandon_ask(MwWorld world, MwRequest request);

// Why this thread's last call that failed did so. It is never null, and lasts until another fails there.
const char *mw_last_error(void);

// After `MW_STATUS_REFUSED`, the number of the protocol's `RefusalKind`.
uint32_t mw_last_refusal(void);

// Reads a term, such as one in source text, as the library would. The result lasts until this thread's next `mw_parse`.
MwStatus mw_parse(const struct MwTerm *source, const struct MwTerm **parsed);

// Gives a term as source text, and its length unless `bytes` is null. It lasts until this thread's next `mw_print`.
MwStatus mw_print(const struct MwTerm *term, const char **source, size_t *bytes);

// Says whether a term is this pattern with its variables filled in. Annotations do not count.
MwStatus mw_matches(const struct MwTerm *pattern, const struct MwTerm *term, bool *matches);

// Begins a tick of so many seconds, at an `MwPace`. Move your running actions on, and then poll until
// `MW_EVENT_KIND_DONE`.
//
// If the last lockstep tick is not over, lockstep goes on with that and adds no time. `is_new`, unless null, says which.
MwStatus mw_tick(MwWorld world,
                 double seconds,
                 uint32_t pace,
                 bool *is_new);

// Gives the next event, and waits this long at most for a server. Any other function may be called between two polls.
// The event's pointers last until the next poll of this world.
MwStatus mw_poll(MwWorld world, uint32_t wait_ms, struct MwEvent *event);

// Says how an action has ended, as an `MwOutcome`. A failure has a `reason`, which the program sees as `reason(R)`.
//
// A report on an action that is over is ignored. An open action that has succeeded lasts until it is cancelled, and then
// is stopped.
MwStatus mw_report(MwWorld world,
                   MwAgent agent,
                   uint64_t id,
                   uint32_t outcome,
                   const struct MwTerm *reason);

// Answers the query that the last poll gave, best first. Candidates that do not match are left out.
MwStatus mw_answer(MwWorld world, const struct MwTerm *candidates, size_t count);

// Begins a save between two ticks. Poll until `MW_EVENT_KIND_DONE`, and then save the game's own state.
//
// With `in_ticks` it only asks the next tick's frame for one, for a game that must not wait for a server. Then save the
// game's state at the `MW_EVENT_KIND_SENSE` that says so, and go on with the ticks until `MW_EVENT_KIND_SAVED`.
MwStatus mw_save(MwWorld world, bool in_ticks);

// Begins a load between two ticks, to be polled until `MW_EVENT_KIND_DONE`. With `in_ticks` it goes on in the next ticks.
//
// Each agent gets the saved mind of its name, at the next frame or whenever it is spawned, and the actions that were
// running start again.
MwStatus mw_load(MwWorld world,
                 const uint8_t *save,
                 size_t bytes,
                 bool in_ticks);

// Gives up a load that has not been accepted yet. The world goes on as it was.
MwStatus mw_abandon_load(MwWorld world);

// How a world stands.
MwStatus mw_state(MwWorld world, struct MwState *state);

// The options that a world has unless you change them.
struct MwOptions mw_default_options(void);

// Compiles the minds, or checks the server's URL. Nothing is dialled before the first tick.
MwStatus mw_open(const struct MwOptions *options, MwWorld *world);

// Ends a world, and frees all of it. Its actions are over, with no further event. It waits this long at most for a
// server to store the minds.
MwStatus mw_close(MwWorld world, uint32_t patience_ms);

// Adds a kind of body, at any time before a spawn names it. If there is one of that name, nothing changes.
MwStatus mw_add_body(MwWorld world, const struct MwBody *body);

// Gives a kind of body as the text of a .body file, by which `mindwire check` and stories know it. It lasts until this
// thread's next `mw_print_body`.
MwStatus mw_print_body(const struct MwBody *body, const char **text);

// Serves the inspector over minds in the process, on loopback, at this port or with 0 at any. It gives the URL, which
// lasts until the world is closed. A library that was built without the inspector fails.
MwStatus mw_open_inspector(MwWorld world, uint16_t port, const char **url);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MINDWIRE_H */
