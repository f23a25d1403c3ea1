// A dog eats the bones that he smells. His mind runs in this process, or on the server whose URL is given.

#include <stdio.h>
#include <stdlib.h>

#include "mindwire.h"

static const MwPair MIND = {"pup.asl",
                            "+!dine : smell(X) <- move_to(X); eat(X); !dine.\n"
                            "+!dine <- .print(\"No more bones.\").\n"};

enum { MOVE_TO, EAT };
static const char* const LEGS[] = {"legs"};
static const MwAction ACTIONS[] = {
    [MOVE_TO] = {.name = "move_to", .arity = 1, .kind = MW_ACTION_KIND_FIXED, .channels = LEGS, .channel_count = 1},
    [EAT] = {.name = "eat", .arity = 1, .kind = MW_ACTION_KIND_ATOMIC},
};

static MwWorld world;
static MwAgent rex;
static int bones[] = {5, 2}, bone_count = 2;
static int place, target;
static uint64_t walk;  // The id of the running move_to, or 0.
static bool is_fed;

static void must(MwStatus status) {
  if (status != MW_STATUS_OK) {
    fprintf(stderr, "%s\n", mw_last_error());
    exit(1);
  }
}

static void move(void) {
  if (walk == 0) return;
  place += (target > place) - (target < place);
  if (place != target) return;
  must(mw_report(world, rex, walk, MW_OUTCOME_SUCCEEDED, NULL));
  walk = 0;
}

static void eat(uint64_t action) {
  if (bone_count == 0 || bones[bone_count - 1] != place) {
    must(mw_report(world, rex, action, MW_OUTCOME_FAILED, &(MwTerm){.text = "gone"}));
    return;
  }
  printf("ate the bone at %d\n", bones[--bone_count]);
  must(mw_report(world, rex, action, MW_OUTCOME_SUCCEEDED, NULL));
}

// He smells only the nearest bone.
static void smell(void) {
  MwTerm where = {.kind = MW_TERM_KIND_NUMBER, .number = bone_count > 0 ? bones[bone_count - 1] : 0};
  MwTerm percept = {.text = "smell", .args = &where, .arg_count = 1};
  must(mw_perceive(world, rex, "nose", &percept, bone_count > 0));
}

static void handle(const MwEvent* event) {
  switch (event->kind) {
    case MW_EVENT_KIND_START:
      if (event->code == EAT) {
        eat(event->id);
      } else {
        walk = event->id;
        target = (int)event->term->args[0].number;
      }
      break;
    case MW_EVENT_KIND_CANCEL:
    case MW_EVENT_KIND_STOP:  // It wants no report, and ignores one.
      walk = 0;
      must(mw_report(world, rex, event->id, MW_OUTCOME_CANCELLED, NULL));
      break;
    case MW_EVENT_KIND_SENSE:
      smell();
      break;
    case MW_EVENT_KIND_GOAL_ENDED:
      is_fed = true;
      break;
    case MW_EVENT_KIND_PRINTED:
    case MW_EVENT_KIND_PROBLEM:
      puts(event->text);
      break;
    default:
      break;
  }
}

int main(int argc, char** argv) {
  MwOptions options = mw_default_options();
  if (argc > 1) {
    options.url = argv[1];
  } else {
    options.sources = &MIND;
    options.source_count = 1;
  }
  must(mw_open(&options, &world));
  must(mw_add_body(world, &(MwBody){.kind = "dog", .actions = ACTIONS, .action_count = 2}));
  must(mw_spawn(world, &(MwSpawn){.name = "rex", .mind = "pup", .body = "dog"}, &rex));
  must(mw_add_goal(world, rex, &(MwTerm){.text = "dine"}, NULL, NULL));

  while (!is_fed) {
    must(mw_tick(world, 0.1, MW_PACE_LOCKSTEP, NULL));
    move();
    MwEvent event;
    do {
      must(mw_poll(world, MW_FOREVER, &event));
      handle(&event);
    } while (event.kind != MW_EVENT_KIND_DONE);
  }
  must(mw_close(world, 1000));
  return 0;
}
