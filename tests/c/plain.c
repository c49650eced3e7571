/* The header as a C compiler sees it. device_test.cpp runs this. */
#include <string.h>

#include "pqwrap/pqwrap.h"

#define REQUIRE(condition) \
  if (!(condition)) return __LINE__

/* Zero, or the line that failed. */
int round_trip_in_plain_c(void) {
  const pqwrap_bytes text = {"h\0llo", 5};
  const pqwrap_bytes context = {"test", 4};
  pqwrap_device* device;
  const pqwrap_bytes* card;
  const pqwrap_bytes* message;
  const pqwrap_opened* opened;
  const pqwrap_error* error;

  REQUIRE(pqwrap_create(NULL, "ml-kem-1024", NULL, NULL, &device) == NULL);
  REQUIRE(pqwrap_get_card(device, 0, &card) == NULL);
  REQUIRE(strlen(card->data) == card->size);
  REQUIRE(pqwrap_seal_for_cards(card, 1, text, context, &message) == NULL);

  error = pqwrap_open(device, *message, text, NULL, 0, &opened);
  REQUIRE(error != NULL && error->code == PQWRAP_AUTHENTICATION_FAILED && opened == NULL);
  REQUIRE(pqwrap_open(device, *message, context, NULL, 0, &opened) == NULL);
  REQUIRE(opened->plaintext.size == 5 && memcmp(opened->plaintext.data, text.data, 6) == 0);
  REQUIRE(opened->origin->trust == PQWRAP_TRUST_ANONYMOUS && opened->origin->sender == NULL);

  pqwrap_free(error);
  pqwrap_free(opened);
  pqwrap_free(message);
  pqwrap_free(card);
  pqwrap_close(device);
  return 0;
}
