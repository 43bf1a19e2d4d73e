/* Uses every function of the library. `.ci/bindings` builds it, and runs it under valgrind. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "rado.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define EXPECT(json, part) expect(__LINE__, json, part)

static void fail(int line, const char *what) {
  fprintf(stderr, "test.c:%d: %s\n", line, what);
  exit(1);
}

/* Frees the JSON. */
static void expect(int line, char *json, const char *part) {
  if (!json || !strstr(json, part)) fail(line, json ? json : "NULL");
  rado_string_free(json);
}

static RadoLogic *load_text(const char *text, char **error) {
  RadoFile file = {"main.rado", text, strlen(text)};
  return rado_load_files(&file, 1, &file.path, 1, error);
}

static void a_shipped_logic_gives_its_golden_seed(void) {
  const char *name = "teaching/town";
  char *error = "stale";
  RadoLogic *town = rado_load(&name, 1, &error);
  CHECK(town && !error);
  char *reply = rado_query(town, "{\"query\": \"generate\", \"seed\": 42}", NULL);
  rado_logic_free(town);
  EXPECT(reply, "\"Square.Lamppost\":\"Star\",\"Inn.Cellar\":\"Sun\",\"Shop.Counter\":\"Moon\"");
  EXPECT(rado_shipped(), "{\"name\":\"alttp\",");
  CHECK(strchr(rado_version(), '.'));
}

static void bad_input_is_an_error(void) {
  const char *misspelt = "altp", *outside = "../Cargo.toml", *null = NULL;
  char *error;
  CHECK(!rado_load(&misspelt, 1, NULL));
  CHECK(!rado_load(&misspelt, 1, &error));
  EXPECT(error, "did you mean the shipped logic `alttp`");
  CHECK(!rado_load_within("tests", &outside, 1, &error));
  EXPECT(error, "outside the logic's folder");
  CHECK(!rado_load(NULL, 1, &error));
  EXPECT(error, "NULL was given as the paths");
  CHECK(!rado_load(&null, 1, &error));
  EXPECT(error, "NULL was given as a path");
  CHECK(!rado_load(NULL, 0, &error));
  EXPECT(error, "at least one path");
  CHECK(!load_text("item Lamp\ngoal Lump", &error));
  EXPECT(error, "\"file\":\"main.rado\",\"line\":2,\"column\":6");

  RadoLogic *logic = load_text("goal true", NULL);
  EXPECT(rado_query(logic, "{", NULL), "{\"error\":\"the request is not JSON");
  EXPECT(rado_query(logic, "\xff", NULL), "not UTF-8");
  EXPECT(rado_query(logic, "{\"query\": \"a\\u0000b\"}", NULL), "there is no query `a");
  EXPECT(rado_query(logic, NULL, NULL), "NULL was given as the request");
  EXPECT(rado_query(NULL, "{}", NULL), "NULL was given as the logic");
  rado_logic_free(logic);
  rado_logic_free(NULL);
  rado_string_free(NULL);
  rado_cancel(NULL);
  rado_cancel_free(NULL);
}

static void *cancel_soon(void *cancel) {
  nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
  rado_cancel(cancel);
  return NULL;
}

/* A solver takes ages to refute that 16 randoms can all differ, with 15 values. */
static void another_thread_cancels(void) {
  char text[4096] = "goal true\n", *end = text + strlen(text);
  for (int a = 0; a < 16; a++) {
    end += sprintf(end, "random r%d: 1 to 15\n", a);
    for (int b = 0; b < a; b++) end += sprintf(end, "require r%d != r%d\n", a, b);
  }
  RadoLogic *logic = load_text(text, NULL);
  RadoCancel *cancel = rado_cancel_new();
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, cancel_soon, cancel) == 0);
  char *reply = rado_query(logic, "{\"query\": \"generate\", \"engine\": \"varisat\"}", cancel);
  EXPECT(reply, "{\"unknown\":\"cancelled\"");
  CHECK(pthread_join(thread, NULL) == 0);
  rado_cancel_free(cancel);
  EXPECT(rado_query(logic, "{\"query\": \"list\"}", NULL), "\"id\":\"r15\"");
  rado_logic_free(logic);
}

/* Of all that the limits allow, a chain of rules takes the most stack. */
static RadoLogic *load_chain(int length, char **error) {
  static char text[1 << 16];
  char *end = text + sprintf(text, "item Lamp  location Porch  location Deep needs r0(Lamp)  goal Lamp\n");
  for (int n = 0; n < length; n++) end += sprintf(end, "rule r%d(b: bool) = r%d(b)\n", n, n + 1);
  sprintf(end, "rule r%d(b: bool) = b", length);
  return load_text(text, error);
}

static void *ask_a_deep_logic(void *unused) {
  static char brackets[50000];
  char *error;
  CHECK(!load_chain(399, &error));
  EXPECT(error, "more than 400 deep");
  RadoLogic *logic = load_chain(398, NULL);
  EXPECT(rado_query(logic, "{\"query\": \"needs\", \"target\": \"Deep\"}", NULL), "[{\"Lamp\":1}]");
  EXPECT(rado_query(logic, memset(brackets, '[', sizeof brackets - 1), NULL), "is not JSON");
  rado_logic_free(logic);
  return unused;
}

static void a_small_stack_is_enough(void) {
  pthread_attr_t small;
  pthread_t thread;
  CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
  CHECK(pthread_create(&thread, &small, ask_a_deep_logic, NULL) == 0 && pthread_join(thread, NULL) == 0);
  pthread_attr_destroy(&small);
}

/* Only on request: valgrind counts z3's global tables, which last until the process ends, as possibly lost. */
static void z3_is_linked(void) {
  RadoLogic *logic = load_text("item Lamp  location Porch  goal Lamp", NULL);
  EXPECT(rado_query(logic, "{\"query\": \"generate\", \"engine\": \"z3\"}", NULL), "\"engine\":\"z3\"");
  rado_logic_free(logic);
}

int main(int count, char **arguments) {
  if (count > 1 && strcmp(arguments[1], "z3") == 0) z3_is_linked();
  a_shipped_logic_gives_its_golden_seed();
  bad_input_is_an_error();
  another_thread_cancels();
  a_small_stack_is_enough();
  puts("ok");
  return 0;
}
