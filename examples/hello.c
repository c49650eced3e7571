/* Two devices in memory exchange cards and a message each way. */
#include <pqwrap/pqwrap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const pqwrap_bytes no_context = {NULL, 0};

static void check(const pqwrap_error* error) {
  if (error == NULL) return;
  (void)fprintf(stderr, "%s: %s\n", error->name, error->message);
  pqwrap_free(error);
  exit(1);
}

static void introduce(pqwrap_device* device, const char* name, pqwrap_device* other) {
  const pqwrap_bytes* card;
  check(pqwrap_get_card(other, 0, &card));
  check(pqwrap_add_contact(device, name, *card, 0, NULL));
  pqwrap_free(card);
}

static void say(pqwrap_device* sender, const char* to, pqwrap_device* receiver, const char* text) {
  const pqwrap_bytes* message;
  check(pqwrap_wrap(sender, &to, 1, (pqwrap_bytes){text, strlen(text)}, no_context, &message));

  const pqwrap_opened* opened;
  check(pqwrap_open(receiver, *message, no_context, NULL, 0, &opened));
  const pqwrap_origin* origin = opened->origin;
  printf("%s (%s): %s\n", origin->sender ? origin->sender : "someone",
         pqwrap_trust_name(origin->trust), (const char*)opened->plaintext.data);

  pqwrap_free(opened);
  pqwrap_free(message);
}

int main(void) {
  pqwrap_device* alice;
  pqwrap_device* bob;
  check(pqwrap_create("Alice", NULL, NULL, NULL, &alice));
  check(pqwrap_create("Bob", NULL, NULL, NULL, &bob));
  introduce(alice, "bob", bob);
  introduce(bob, "alice", alice);

  say(alice, "bob", bob, "hello");
  say(bob, "alice", alice, "hello yourself");

  pqwrap_close(alice);
  pqwrap_close(bob);
  return 0;
}
