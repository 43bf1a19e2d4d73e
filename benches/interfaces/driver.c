/* The C driver of run.py, which describes its input and output. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "rado.h"

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(int count, char **arguments) {
  char *error, *line = NULL, *request;
  size_t room = 0;
  RadoLogic *logic = rado_load((const char *const *)arguments + 1, count - 1, &error);
  if (!logic) return fprintf(stderr, "%s\n", error), 1;
  while (getline(&line, &room, stdin) > 0) {
    long repeats = strtol(line, &request, 10);
    long long least = LLONG_MAX;
    char *reply = rado_query(logic, request, NULL);
    while (repeats-- > 0) {
      long long began = now();
      rado_string_free(rado_query(logic, request, NULL));
      long long spent = now() - began;
      if (spent < least) least = spent;
    }
    printf("%lld %s\n", least, reply);
    fflush(stdout);
    rado_string_free(reply);
  }
  free(line);
  rado_logic_free(logic);
  return 0;
}
