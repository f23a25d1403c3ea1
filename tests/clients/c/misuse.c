// Calls the library as it should not be called. It prints each call that gave another status than it should.

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mindwire.h"

static int failures;

static void expect(MwStatus got, MwStatus wanted, const char* cause, const char* call) {
  if (got == wanted && (got == MW_STATUS_OK || strstr(mw_last_error(), cause))) return;
  printf("%s gave %d: %s\n", call, (int)got, mw_last_error());
  failures++;
}

#define EXPECT(status, cause, ...) expect(__VA_ARGS__, MW_STATUS_##status, cause, #__VA_ARGS__)
#define OK(...) EXPECT(OK, "", __VA_ARGS__)
#define SOURCE(source) (&(MwTerm){.text = source})

static void use_no_world(MwWorld world) {
  MwEvent event;
  MwFace face;
  MwState state;
  MwAgent agent;
  const char* url;
  bool holds;
  MwRequest request;
  MwReply reply;
  const MwTerm* next;
  MwStatus all[] = {
      mw_add_body(world, &(MwBody){.kind = "dog"}),
      mw_spawn(world, &(MwSpawn){.name = "rex", .mind = "dog"}, &agent),
      mw_despawn(world, 1),
      mw_forget(world, NULL),
      mw_perceive(world, MW_EVERYONE, "sky", NULL, 0),
      mw_raise(world, MW_EVERYONE, SOURCE("bang")),
      mw_send(world, 1, "player", "tell", SOURCE("hi")),
      mw_add_goal(world, 1, SOURCE("nap"), NULL, NULL),
      mw_drop_goal(world, 1),
      mw_drop_goals(world, 1, SOURCE("nap")),
      mw_prioritise(world, 1, 1),
      mw_face(world, 1, &face),
      mw_next_action(world, 1, &next),
      mw_is_due(world, 1, 0.25, &holds),
      mw_possess(world, 1),
      mw_release(world, 1),
      mw_is_possessed(world, 1, &holds),
      mw_park(world, 1, &request),
      mw_unpark(world, NULL, 0, NULL, &agent),
      mw_ask(world, 1, "true", &request),
      mw_pursue(world, 1, 0, &reply),
      mw_take_reply(world, 1, &reply),
      mw_abandon_ask(world, 1),
      mw_tick(world, 0.1, MW_PACE_LOCKSTEP, NULL),
      mw_poll(world, 0, &event),
      mw_report(world, 1, 1, MW_OUTCOME_SUCCEEDED, NULL),
      mw_answer(world, NULL, 0),
      mw_save(world, false),
      mw_load(world, NULL, 0, false),
      mw_abandon_load(world),
      mw_state(world, &state),
      mw_open_inspector(world, 0, &url),
      mw_close(world, 0),
  };
  for (size_t at = 0; at < sizeof all / sizeof *all; at++) EXPECT(BAD_HANDLE, "there is no world", all[at]);
}

static void control_no_agent(MwWorld world, MwAgent agent) {
  bool holds;
  MwRequest request;
  const MwTerm* next;
  MwStatus all[] = {
      mw_next_action(world, agent, &next),
      mw_is_due(world, agent, 0.25, &holds),
      mw_possess(world, agent),
      mw_release(world, agent),
      mw_is_possessed(world, agent, &holds),
      mw_park(world, agent, &request),
      mw_ask(world, agent, "true", &request),
  };
  for (size_t at = 0; at < sizeof all / sizeof *all; at++) EXPECT(BAD_HANDLE, "there is no agent", all[at]);
}

static void use_no_request(MwWorld world, MwRequest request) {
  MwReply reply;
  EXPECT(BAD_HANDLE, "there is no request", mw_pursue(world, request, MW_FOREVER, &reply));
  EXPECT(BAD_HANDLE, "there is no request", mw_take_reply(world, request, &reply));
  EXPECT(BAD_HANDLE, "there is no request", mw_abandon_ask(world, request));
}

static void control_badly(MwWorld world, MwAgent rex) {
  bool holds;
  const char* text;
  MwRequest request;
  MwParked who;
  EXPECT(BAD_ARGUMENT, "`action` is null", mw_next_action(world, rex, NULL));
  EXPECT(BAD_ARGUMENT, "`is_due` is null", mw_is_due(world, rex, 1, NULL));
  EXPECT(BAD_ARGUMENT, "from 0 up", mw_is_due(world, rex, NAN, &holds));
  EXPECT(BAD_ARGUMENT, "`is_possessed` is null", mw_is_possessed(world, rex, NULL));
  EXPECT(BAD_ARGUMENT, "`request` is null", mw_park(world, rex, NULL));
  EXPECT(BAD_ARGUMENT, "`request` is null", mw_ask(world, rex, "true", NULL));
  EXPECT(BAD_ARGUMENT, "`condition` is null", mw_ask(world, rex, NULL, &request));
  EXPECT(BAD_ARGUMENT, "`parked` is null", mw_unpark(world, NULL, 9, NULL, &rex));
  EXPECT(BAD_ARGUMENT, "cut short", mw_unpark(world, NULL, 0, NULL, &rex));
  EXPECT(BAD_ARGUMENT, "as a parked mind", mw_read_parked((const uint8_t*)"nonsense", 8, &who));
  EXPECT(BAD_ARGUMENT, "`who` is null", mw_read_parked(NULL, 0, NULL));
  EXPECT(BAD_ARGUMENT, "`body` is null", mw_print_body(NULL, &text));
  EXPECT(BAD_ARGUMENT, "`text` is null", mw_print_body(&(MwBody){.kind = "dog"}, NULL));
  OK(mw_ask(world, rex, "true", &request));
  EXPECT(BAD_ARGUMENT, "`reply` is null", mw_pursue(world, request, 0, NULL));
  EXPECT(BAD_ARGUMENT, "`reply` is null", mw_take_reply(world, request, NULL));
  OK(mw_abandon_ask(world, request));
  use_no_request(world, request);
  use_no_request(world, 0);
}

// Its mind leaves in the middle of a tick, and its handle lasts until the reply is taken.
static void use_a_parked_agent(MwWorld world) {
  MwAgent pip, back;
  MwRequest request, again;
  MwEvent event;
  MwReply reply;
  OK(mw_spawn(world, &(MwSpawn){.name = "pip", .mind = "dog"}, &pip));
  OK(mw_park(world, pip, &request));
  EXPECT(BAD_ARGUMENT, "cannot be given up", mw_abandon_ask(world, request));
  OK(mw_take_reply(world, request, &reply));
  failures += reply.kind != MW_REPLY_KIND_WAITING;
  OK(mw_tick(world, 0.1, MW_PACE_LOCKSTEP, NULL));
  while (mw_poll(world, 0, &event) == MW_STATUS_OK && event.kind != MW_EVENT_KIND_DONE) continue;
  OK(mw_perceive(world, pip, "nose", SOURCE("smell(bone)"), 1));
  OK(mw_send(world, pip, "player", "tell", SOURCE("hi")));
  OK(mw_park(world, pip, &again));
  OK(mw_take_reply(world, again, &reply));
  failures += reply.kind != MW_REPLY_KIND_PARKED;
  use_no_request(world, request);
  control_no_agent(world, pip);
  EXPECT(BAD_ARGUMENT, "cut short", mw_unpark(world, reply.bytes, reply.count - 1, NULL, &back));
  EXPECT(BAD_ARGUMENT, "`agent` is null", mw_unpark(world, reply.bytes, reply.count, NULL, NULL));
  OK(mw_unpark(world, reply.bytes, reply.count, NULL, &back));
  EXPECT(BAD_ARGUMENT, "already an agent named `pip`", mw_unpark(world, reply.bytes, reply.count, NULL, &back));
  // Left open, for `mw_close` to free.
  OK(mw_park(world, back, &request));
}

static void give_bad_terms(MwWorld world, MwAgent rex) {
  MwTerm endless = {.text = "f", .args = &endless, .arg_count = 1};
  EXPECT(BAD_ARGUMENT, "more than 64 levels", mw_raise(world, rex, &endless));
  EXPECT(BAD_ARGUMENT, "`event` is null", mw_raise(world, rex, NULL));
  EXPECT(BAD_ARGUMENT, "is null", mw_raise(world, rex, SOURCE(NULL)));
  EXPECT(BAD_ARGUMENT, "is null", mw_raise(world, rex, &(MwTerm){.text = "f", .arg_count = 2}));
  EXPECT(BAD_ARGUMENT, "at character 5", mw_raise(world, rex, SOURCE("f(a b)")));
  EXPECT(BAD_ARGUMENT, "has a variable", mw_raise(world, rex, SOURCE("see(Cat)")));
  EXPECT(BAD_ARGUMENT, "not UTF-8", mw_raise(world, rex, SOURCE("caf\xe9")));
  EXPECT(BAD_ARGUMENT, "not finite", mw_raise(world, rex, &(MwTerm){.kind = MW_TERM_KIND_NUMBER, .number = NAN}));
  EXPECT(BAD_ARGUMENT, "99 is no MwTermKind", mw_raise(world, rex, &(MwTerm){.kind = 99}));
  EXPECT(BAD_ARGUMENT, "`percepts` is null", mw_perceive(world, rex, "nose", NULL, 3));
}

static void load_nonsense(MwWorld world) {
  MwEvent event;
  OK(mw_load(world, (const uint8_t*)"nonsense", 8, false));
  OK(mw_poll(world, 0, &event));
  failures += event.kind != MW_EVENT_KIND_NOT_LOADED;
  OK(mw_poll(world, 0, &event));
  failures += event.kind != MW_EVENT_KIND_DONE;
}

int main(void) {
  MwWorld world;
  MwAgent rex;
  MwOptions options = mw_default_options();
  EXPECT(BAD_ARGUMENT, "`options` is null", mw_open(NULL, &world));
  EXPECT(BAD_ARGUMENT, "set one of", mw_open(&options, &world));
  options.url = "ftp://host";
  EXPECT(FAILED, "scheme", mw_open(&options, &world));
  options.url = NULL;
  options.sources = &(MwPair){"dog.asl", "+!nap <- ."};
  options.source_count = 1;
  EXPECT(BAD_MINDS, "dog.asl:1", mw_open(&options, &world));
  options.sources = &(MwPair){"dog.asl", "+!nap."};
  EXPECT(BAD_ARGUMENT, "`world` is null", mw_open(&options, NULL));
  OK(mw_open(&options, &world));

  OK(mw_spawn(world, &(MwSpawn){.name = "rex", .mind = "dog"}, &rex));
  EXPECT(BAD_ARGUMENT, "already an agent", mw_spawn(world, &(MwSpawn){.name = "rex", .mind = "dog"}, &rex));
  EXPECT(BAD_ARGUMENT, "`mind` is null", mw_spawn(world, &(MwSpawn){.name = "pip"}, &rex));
  EXPECT(BAD_ARGUMENT, "from 0 up", mw_tick(world, -1, MW_PACE_LOCKSTEP, NULL));
  EXPECT(BAD_ARGUMENT, "no MwPace", mw_tick(world, 1, 7, NULL));
  EXPECT(BAD_ARGUMENT, "`event` is null", mw_poll(world, 0, NULL));
  EXPECT(BAD_ARGUMENT, "no MwOutcome", mw_report(world, rex, 1, 7, NULL));
  give_bad_terms(world, rex);
  load_nonsense(world);
  control_badly(world, rex);
  use_a_parked_agent(world);
  OK(mw_despawn(world, rex));
  control_no_agent(world, rex);
  control_no_agent(world, 0);
  EXPECT(BAD_HANDLE, "there is no agent", mw_despawn(world, rex));
  EXPECT(BAD_HANDLE, "there is no agent", mw_add_goal(world, 0, SOURCE("nap"), NULL, NULL));
  OK(mw_close(world, 0));

  MwWorld later;
  OK(mw_open(&options, &later));
  use_no_world(world);
  use_no_world(0);
  use_no_world(rex);
  OK(mw_close(later, 0));
  return failures;
}
