// The driver of the shared cases: see ../shared.py.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mindwire.h"

enum { WALK, OPEN, HUM, SAY, MOST = 16, LINE = 1024 };

static MwWorld world;
static MwAgent pat;
static char seen[MOST][LINE];
static size_t seen_count;
static const char* save_file;
static uint8_t stored[1 << 20];
// A walk and an opening, by their places in the manifest.
static struct {
  uint64_t id;
  int ticks_left;
} running[2];

static void must(MwStatus status) {
  if (status == MW_STATUS_OK) return;
  if (status == MW_STATUS_REFUSED) puts("refused");
  fprintf(stderr, "%s\n", mw_last_error());
  exit(status != MW_STATUS_REFUSED);
}

static const char* source(const MwTerm* term) {
  const char* text;
  must(mw_print(term, &text, NULL));
  return text;
}

static void forget(uint64_t id) {
  for (int action = WALK; action <= OPEN; action++) {
    if (running[action].id == id) running[action].id = 0;
  }
}

static void sense(void) {
  MwTerm terms[MOST] = {{0}};
  for (size_t at = 0; at < seen_count; at++) terms[at].text = seen[at];
  if (pat != 0) must(mw_perceive(world, pat, "sight", terms, seen_count));
}

static void write_file(const char* path, const uint8_t* bytes, size_t count) {
  FILE* file = fopen(path, "wb");
  if (file == NULL || fwrite(bytes, 1, count, file) != count || fclose(file) != 0) exit(1);
}

// Fills `stored`, and gives the count.
static size_t read_file(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) exit(1);
  size_t count = fread(stored, 1, sizeof stored, file);
  fclose(file);
  return count;
}

static void handle(const MwEvent* event) {
  MwTerm keys[] = {{.text = "key(brass)"}, {.text = "key(iron)"}};
  switch (event->kind) {
    case MW_EVENT_KIND_START:
      if (event->code > OPEN) {
        must(mw_report(world, pat, event->id, MW_OUTCOME_SUCCEEDED, NULL));
        break;
      }
      running[event->code].id = event->id;
      running[event->code].ticks_left = event->code == WALK ? (int)event->term->args[0].number : 1;
      break;
    case MW_EVENT_KIND_CANCEL:
      must(mw_report(world, pat, event->id, MW_OUTCOME_CANCELLED, NULL));
      forget(event->id);
      break;
    case MW_EVENT_KIND_STOP:
      forget(event->id);
      break;
    case MW_EVENT_KIND_QUERY:
      if (strcmp(event->term->text, "key") == 0) must(mw_answer(world, keys, 2));
      break;
    case MW_EVENT_KIND_SENSE:
      sense();
      break;
    case MW_EVENT_KIND_MESSAGE:
      printf("message %s %s %s\n", event->name, event->receiver, source(event->term));
      break;
    case MW_EVENT_KIND_TRACE:
      printf("%" PRIu64 " %s %s", event->id, event->name, event->text);
      for (size_t at = 0; at < event->count; at++) printf(" %s=%s", event->fields[at].name, event->fields[at].value);
      puts("");
      break;
    case MW_EVENT_KIND_SAVED:
      write_file(save_file, event->bytes, event->count);
      break;
    case MW_EVENT_KIND_NOT_LOADED:
      fprintf(stderr, "%s\n", event->text);
      exit(1);
    default:
      break;
  }
}

static void finish(void) {
  MwEvent event;
  do {
    must(mw_poll(world, MW_FOREVER, &event));
    handle(&event);
  } while (event.kind != MW_EVENT_KIND_DONE);
}

static void tick(void) {
  must(mw_tick(world, 0.05, MW_PACE_LOCKSTEP, NULL));
  for (int action = WALK; action <= OPEN; action++) {
    if (running[action].id == 0 || --running[action].ticks_left > 0) continue;
    MwOutcome outcome = action == WALK ? MW_OUTCOME_SUCCEEDED : MW_OUTCOME_FAILED;
    must(mw_report(world, pat, running[action].id, outcome, &(MwTerm){.text = "locked"}));
    running[action].id = 0;
  }
  finish();
}

static MwReply pursue(MwRequest request) {
  MwReply reply;
  do {
    must(mw_pursue(world, request, MW_FOREVER, &reply));
    if (reply.kind == MW_REPLY_KIND_SENSE) sense();
  } while (reply.kind == MW_REPLY_KIND_SENSE);
  if (reply.kind != MW_REPLY_KIND_REFUSED) return reply;
  fprintf(stderr, "%s\n", reply.text);
  exit(1);
}

static void park(const char* path) {
  MwRequest request;
  must(mw_park(world, pat, &request));
  MwReply reply = pursue(request);
  write_file(path, reply.bytes, reply.count);
  pat = 0;
}

static int by_name(const void* one, const void* other) {
  return strcmp(((const MwBinding*)one)->name, ((const MwBinding*)other)->name);
}

static void ask(const char* condition) {
  MwRequest request;
  must(mw_ask(world, pat, condition, &request));
  MwReply reply = pursue(request);
  printf("found %zu\n", reply.count);
  for (size_t solution = 0; solution < reply.count; solution++) {
    MwBinding bindings[MOST];
    size_t count = reply.solutions[solution].binding_count;
    if (count > MOST) exit(1);
    memcpy(bindings, reply.solutions[solution].bindings, count * sizeof *bindings);
    qsort(bindings, count, sizeof *bindings, by_name);
    printf("found");
    for (size_t at = 0; at < count; at++) printf(" %s=%s", bindings[at].name, source(bindings[at].value));
    puts("");
  }
}

static void show_face(void) {
  MwFace face;
  must(mw_face(world, pat, &face));
  printf("face");
  for (size_t at = 0; at < face.emotion_count; at++) {
    printf(" %s=%.3f", face.emotions[at].name, face.emotions[at].level);
  }
  for (size_t at = 0; at < face.feeling_count; at++) printf(" %s", face.feelings[at]);
  puts("");
}

static void obey(const char* command, const char* rest) {
  MwTerm term = {.text = rest};
  MwSpawn spawn = {.name = "pat", .mind = *rest ? rest : "porter", .body = "p"};
  if (!strcmp(command, "spawn")) must(mw_spawn(world, &spawn, &pat));
  if (!strcmp(command, "despawn")) must(mw_despawn(world, pat)), pat = 0;
  if (!strcmp(command, "goal")) must(mw_add_goal(world, pat, &term, NULL, NULL));
  if (!strcmp(command, "drop")) must(mw_drop_goals(world, pat, &term));
  if (!strcmp(command, "see") && seen_count < MOST) strcpy(seen[seen_count++], rest);
  if (!strcmp(command, "blind")) seen_count = 0;
  if (!strcmp(command, "world")) must(mw_perceive(world, MW_EVERYONE, "claims", &term, *rest ? 1 : 0));
  if (!strcmp(command, "face")) show_face();
  if (!strcmp(command, "event")) must(mw_raise(world, pat, &term));
  if (!strcmp(command, "send")) must(mw_send(world, pat, "player", "tell", &term));
  if (!strcmp(command, "save")) save_file = rest, must(mw_save(world, false)), finish();
  if (!strcmp(command, "load")) must(mw_load(world, stored, read_file(rest), false)), finish();
  if (!strcmp(command, "possess")) must(mw_possess(world, pat));
  if (!strcmp(command, "release")) must(mw_release(world, pat));
  if (!strcmp(command, "park")) park(rest);
  if (!strcmp(command, "unpark")) must(mw_unpark(world, stored, read_file(rest), "p", &pat));
  if (!strcmp(command, "ask")) ask(rest);
  for (int left = strcmp(command, "ticks") ? 0 : atoi(rest); left > 0 || !strcmp(command, "forever"); left--) tick();
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  MwOptions options = mw_default_options();
  *(strstr(argv[1], "://") ? &options.url : &options.minds) = argv[1];
  options.world_id = "hotel";
  options.trace = true;
  must(mw_open(&options, &world));
  const char* channels[] = {"legs", "hands", "mouth"};
  MwAction actions[] = {{"walk", 1, MW_ACTION_KIND_FIXED, &channels[WALK], 1},
                        {"open", 1, MW_ACTION_KIND_FIXED, &channels[OPEN], 1},
                        {"hum", 0, MW_ACTION_KIND_OPEN, &channels[HUM], 1},
                        {"say", 1, MW_ACTION_KIND_ATOMIC, NULL, 0}};
  must(mw_add_body(world, &(MwBody){.kind = "p", .actions = actions, .action_count = 4}));
  for (char line[LINE]; fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "\r\n")] = 0;
    char* rest = line + strcspn(line, " ");
    if (*rest) *rest++ = 0;
    obey(line, rest);
  }
  must(mw_close(world, 1000));
  return 0;
}
