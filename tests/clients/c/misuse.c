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
  OK(mw_despawn(world, rex));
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
