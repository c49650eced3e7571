/* The C interface. Each function does what its namesake in device.hpp, message.hpp, stream.hpp or
 * armor.hpp does; those headers hold the full contracts.
 *
 * - A function that can fail returns NULL, or an error. Its results are then NULL.
 * - Whatever comes back through a `const T**`, and every error, is the caller's to pass to
 *   pqwrap_free, once. That frees all that it points to. Later versions may add members at the end
 *   of these structs, so never allocate one.
 * - A list is an array of pointers that ends with NULL. Strings are UTF-8 and end with a zero.
 * - Times are seconds since 1970. An absent time is 0, and an absent string or struct is NULL.
 * - Arguments are read during the call and not kept. Only those marked `nullable` may be NULL.
 * - Threads may share a device. A stream belongs to one at a time, and may outlive its device,
 *   though one that opens a message then fails with PQWRAP_CLOSED. */
#ifndef PQWRAP_PQWRAP_H
#define PQWRAP_PQWRAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pqwrap/export.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PQWRAP_FALLIBLE PQWRAP_API __attribute__((warn_unused_result)) const pqwrap_error*

typedef struct pqwrap_device pqwrap_device;
typedef struct pqwrap_stream pqwrap_stream;

/* Passed by value, and `{NULL, 0}` is empty. Bytes that come back are followed by a zero. */
typedef struct pqwrap_bytes {
  const void* data;
  size_t size;
} pqwrap_bytes;

/* The numbers of pqwrap::Errc. The hundreds digit is the command's exit status. */
typedef enum pqwrap_code {
  PQWRAP_MALFORMED = 100,
  PQWRAP_TRUNCATED = 101,
  PQWRAP_UNSUPPORTED_VERSION = 102,
  PQWRAP_WRONG_KIND = 103,
  PQWRAP_INVALID_KEY = 104,
  PQWRAP_TOO_LARGE = 105,
  PQWRAP_AUTHENTICATION_FAILED = 106,
  PQWRAP_WRONG_RECIPIENT = 107,
  PQWRAP_OWN_MESSAGE = 108,
  PQWRAP_UNKNOWN_SESSION = 109,
  PQWRAP_UNKNOWN_PREKEY = 110,
  PQWRAP_OUT_OF_STEP = 111,
  PQWRAP_INVALID_ARGUMENT = 200,
  PQWRAP_UNKNOWN_CONTACT = 201,
  PQWRAP_NAME_TAKEN = 202,
  PQWRAP_CLOSED = 203,
  PQWRAP_IO = 300,
  PQWRAP_NO_HOME = 301,
  PQWRAP_HOME_EXISTS = 302,
  PQWRAP_HOME_EXPOSED = 303,
  PQWRAP_PASSPHRASE_REQUIRED = 304,
  PQWRAP_WRONG_PASSPHRASE = 305,
  PQWRAP_STORE_DAMAGED = 306,
  PQWRAP_STORE_READ_ONLY = 307,
  PQWRAP_STORE_FULL = 308,
  PQWRAP_STORE_LOCKED = 309,
  PQWRAP_STORE_TOO_NEW = 310,
  PQWRAP_INTERNAL = 311,
  PQWRAP_HOME_CHANGED = 312,
  PQWRAP_UNTRUSTED_SENDER = 400,
  PQWRAP_IDENTITY_CHANGED = 401,
  PQWRAP_IDENTITY_IN_USE = 402,
  PQWRAP_CARD_EXPIRED = 403,
  PQWRAP_NO_CARD = 404,
  PQWRAP_POLICY_REFUSED = 405,
  PQWRAP_IDENTITY_RETIRED = 406,
  PQWRAP_ALREADY_OPENED = 500
} pqwrap_code;

/* Holds no secret and no plaintext, so it is safe to log. */
typedef struct pqwrap_error {
  pqwrap_code code;
  const char* name; /* Such as "already_opened". */
  const char* message;
  const char* hint; /* May be empty. */
} pqwrap_error;

/* Not a scale. Only PINNED and VERIFIED prove that the sender is the contact. */
typedef enum pqwrap_trust {
  PQWRAP_TRUST_ANONYMOUS = 0,
  PQWRAP_TRUST_UNKNOWN = 1,
  PQWRAP_TRUST_UNCONFIRMED = 2,
  PQWRAP_TRUST_PINNED = 3,
  PQWRAP_TRUST_VERIFIED = 4,
  PQWRAP_TRUST_CHANGED = 5
} pqwrap_trust;

/* For `flags`. A function refuses any that it does not take. */
enum {
  PQWRAP_REPLACE = 1,        /* restore: may take an existing home's place. */
  PQWRAP_ANOTHER_DEVICE = 2, /* add_contact, accept: a further device, not a replacement. */
  PQWRAP_ONLY_VERIFIED = 4,  /* open, open_stream: refuses any other sender. */
  PQWRAP_HOLD = 8            /* open: keeps the message's key until pqwrap_release. */
};

typedef struct pqwrap_identity {
  const char* name;
  const char* fingerprint;
  const char* kem; /* "ml-kem-768", "ml-kem-1024" or "x-wing". */
} pqwrap_identity;

typedef struct pqwrap_contact_device {
  const pqwrap_identity* identity;
  pqwrap_trust trust;
  bool confirmed;
  int64_t prekey_expires;
} pqwrap_contact_device;

typedef struct pqwrap_contact {
  const char* name;
  const pqwrap_contact_device* const* devices;
  const char* policy; /* "auto" or "require". */
  bool peer_requires;
  int64_t last_message;
  const char* address;
  bool is_group;
  const char* const* members;
  uint64_t wrapped, stock, withheld; /* Copies that the Signal layer has sent. */
  uint64_t marked, refused;          /* Unprotected messages that it has received. */
} pqwrap_contact;

typedef struct pqwrap_stranger {
  const pqwrap_identity* identity;
  const char* claims;
  int64_t seen;
} pqwrap_stranger;

typedef struct pqwrap_safety_number {
  const char* fingerprint; /* What pqwrap_verify takes. */
  const pqwrap_identity* first;
  const char* first_digits;
  const pqwrap_identity* second;
  const char* second_digits;
} pqwrap_safety_number;

typedef struct pqwrap_settings {
  const char* default_policy;
  uint32_t rekey_interval;
} pqwrap_settings;

typedef struct pqwrap_origin {
  pqwrap_trust trust;
  const char* sender;
  const pqwrap_identity* device;
} pqwrap_origin;

typedef struct pqwrap_opened {
  pqwrap_bytes plaintext;
  const pqwrap_origin* origin;
  const uint64_t* hold; /* What pqwrap_release takes, if the key is held. */
} pqwrap_opened;

typedef struct pqwrap_recipient {
  const char* kem;
  const char* hint;
  const char* session;
} pqwrap_recipient;

typedef struct pqwrap_inspection {
  const char* kind;
  uint64_t size;
  const uint64_t* plaintext_size;
  const pqwrap_recipient* const* recipients;
  const pqwrap_identity* identity;
  int64_t expires;
} pqwrap_inspection;

/* One object in a text, or why it cannot be read. */
typedef struct pqwrap_dearmored {
  pqwrap_bytes object;
  const pqwrap_error* error;
} pqwrap_dearmored;

typedef struct pqwrap_link_preview {
  const pqwrap_identity* device;
  const char* number;
  pqwrap_bytes bundle;
} pqwrap_link_preview;

typedef struct pqwrap_unheard {
  const char* contact;
  const pqwrap_identity* device;
  bool sent;
} pqwrap_unheard;

typedef struct pqwrap_own_devices {
  const pqwrap_identity* const* linked;
  const pqwrap_identity* const* doubted;
  const char* const* retired;
  const pqwrap_unheard* const* unheard;
} pqwrap_own_devices;

typedef struct pqwrap_vouching {
  const char* contact;
  const char* fingerprint;
  const char* const* vouched_by;
  const char* const* retired_by;
  bool disputed;
} pqwrap_vouching;

typedef struct pqwrap_news {
  const char* contact;
  const char* change; /* "vouched", "retired", "dropped", "disputed" or "reported". */
  const pqwrap_identity* device;
  const pqwrap_identity* by;
} pqwrap_news;

/* Wipes and frees a result or an error. Like the next two, it ignores NULL. */
PQWRAP_API void pqwrap_free(const void* result);
PQWRAP_API void pqwrap_close(pqwrap_device* device);
PQWRAP_API void pqwrap_stream_close(pqwrap_stream* stream);

/* These two strings are never freed. */
PQWRAP_API const char* pqwrap_version(void);
PQWRAP_API const char* pqwrap_trust_name(pqwrap_trust trust);

/* Homes. With no home, the device lives in memory. */

PQWRAP_FALLIBLE pqwrap_create(const char* name /* nullable */, const char* kem /* nullable */,
                              const char* home /* nullable */,
                              const char* passphrase /* nullable */, pqwrap_device** device);
PQWRAP_FALLIBLE pqwrap_load(const char* home, const char* passphrase /* nullable */,
                            pqwrap_device** device);
PQWRAP_FALLIBLE pqwrap_restore(pqwrap_bytes backup, const char* backup_passphrase,
                               const char* home /* nullable */,
                               const char* passphrase /* nullable */, unsigned flags,
                               pqwrap_device** device);
PQWRAP_FALLIBLE pqwrap_backup(pqwrap_device* device, const char* passphrase,
                              const pqwrap_bytes** backup);
PQWRAP_FALLIBLE pqwrap_set_passphrase(pqwrap_device* device, const char* passphrase /* nullable */);
PQWRAP_FALLIBLE pqwrap_expire_keys(pqwrap_device* device);

/* Identity, contacts and trust. */

PQWRAP_FALLIBLE pqwrap_get_identity(pqwrap_device* device, const pqwrap_identity** identity);
/* As text. Zero `days` is the default life. */
PQWRAP_FALLIBLE pqwrap_get_card(pqwrap_device* device, uint32_t days, const pqwrap_bytes** card);
PQWRAP_FALLIBLE pqwrap_add_contact(pqwrap_device* device, const char* name, pqwrap_bytes card,
                                   unsigned flags, const pqwrap_identity** pinned /* nullable */);
PQWRAP_FALLIBLE pqwrap_add_new_contact(pqwrap_device* device, const char* name, pqwrap_bytes card,
                                       const pqwrap_identity** pinned /* nullable */);
PQWRAP_FALLIBLE pqwrap_replace_devices(pqwrap_device* device, const char* name, pqwrap_bytes card,
                                       const pqwrap_identity** pinned /* nullable */);
PQWRAP_FALLIBLE pqwrap_accept(pqwrap_device* device, const char* fingerprint, const char* name,
                              unsigned flags, const pqwrap_identity** pinned /* nullable */);
PQWRAP_FALLIBLE pqwrap_rename(pqwrap_device* device, const char* name, const char* new_name);
PQWRAP_FALLIBLE pqwrap_remove(pqwrap_device* device, const char* name,
                              const char* fingerprint /* nullable */);
PQWRAP_FALLIBLE pqwrap_reset(pqwrap_device* device, const char* name);
PQWRAP_FALLIBLE pqwrap_get_contact(pqwrap_device* device, const char* name,
                                   const pqwrap_contact** contact);
PQWRAP_FALLIBLE pqwrap_get_contacts(pqwrap_device* device, const pqwrap_contact* const** list);
PQWRAP_FALLIBLE pqwrap_get_strangers(pqwrap_device* device, const pqwrap_stranger* const** list);
PQWRAP_FALLIBLE pqwrap_get_safety_numbers(pqwrap_device* device, const char* name,
                                          const pqwrap_safety_number* const** list);
PQWRAP_FALLIBLE pqwrap_verify(pqwrap_device* device, const char* name, const char* fingerprint);
PQWRAP_FALLIBLE pqwrap_get_settings(pqwrap_device* device, const pqwrap_settings** settings);
/* The policy of a Signal conversation. On a contact that has no address yet it binds nothing. */
PQWRAP_FALLIBLE pqwrap_set_policy(pqwrap_device* device, const char* name, const char* policy);
PQWRAP_FALLIBLE pqwrap_set_default_policy(pqwrap_device* device, const char* policy);
PQWRAP_FALLIBLE pqwrap_set_rekey_interval(pqwrap_device* device, uint32_t messages);

/* The owner's other devices, and those of contacts. */

PQWRAP_FALLIBLE pqwrap_prepare_link(pqwrap_device* device, pqwrap_bytes card_or_bundle,
                                    const pqwrap_link_preview** preview);
PQWRAP_FALLIBLE pqwrap_link(pqwrap_device* device, pqwrap_bytes card_or_bundle,
                            const pqwrap_identity** linked /* nullable */);
PQWRAP_FALLIBLE pqwrap_retire(pqwrap_device* device, const char* fingerprint);
PQWRAP_FALLIBLE pqwrap_get_own_devices(pqwrap_device* device, const pqwrap_own_devices** devices);
PQWRAP_FALLIBLE pqwrap_get_vouches(pqwrap_device* device, const pqwrap_vouching* const** list);
PQWRAP_FALLIBLE pqwrap_take_news(pqwrap_device* device, const pqwrap_news* const** list);

/* Messages. `to` holds `count` names, and `cards` that many cards. */

PQWRAP_FALLIBLE pqwrap_seal(pqwrap_device* device, const char* const* to, size_t count,
                            pqwrap_bytes plaintext, pqwrap_bytes context,
                            const pqwrap_bytes** message);
PQWRAP_FALLIBLE pqwrap_seal_for_cards(const pqwrap_bytes* cards, size_t count,
                                      pqwrap_bytes plaintext, pqwrap_bytes context,
                                      const pqwrap_bytes** message);
PQWRAP_FALLIBLE pqwrap_wrap(pqwrap_device* device, const char* const* to, size_t count,
                            pqwrap_bytes plaintext, pqwrap_bytes context,
                            const pqwrap_bytes** message);
PQWRAP_FALLIBLE pqwrap_open(pqwrap_device* device, pqwrap_bytes message, pqwrap_bytes context,
                            const char* from /* nullable */, unsigned flags,
                            const pqwrap_opened** opened);
PQWRAP_FALLIBLE pqwrap_release(pqwrap_device* device, const uint64_t* holds, size_t count);

/* Zero `total_size` means that `object` is whole. */
PQWRAP_FALLIBLE pqwrap_inspect(pqwrap_bytes object, uint64_t total_size,
                               const pqwrap_inspection** inspection);
PQWRAP_FALLIBLE pqwrap_armor(pqwrap_bytes object, const pqwrap_bytes** text);
PQWRAP_FALLIBLE pqwrap_dearmor(pqwrap_bytes text, const pqwrap_dearmored* const** list);

/* Streams: start one, update it any number of times, finish it, and close it. */

PQWRAP_FALLIBLE pqwrap_seal_stream(pqwrap_device* device, const char* const* to, size_t count,
                                   pqwrap_bytes context, pqwrap_stream** stream);
PQWRAP_FALLIBLE pqwrap_seal_stream_for_cards(const pqwrap_bytes* cards, size_t count,
                                             pqwrap_bytes context, pqwrap_stream** stream);
PQWRAP_FALLIBLE pqwrap_wrap_stream(pqwrap_device* device, const char* const* to, size_t count,
                                   pqwrap_bytes context, pqwrap_stream** stream);
PQWRAP_FALLIBLE pqwrap_open_stream(pqwrap_device* device, pqwrap_bytes context,
                                   const char* from /* nullable */, unsigned flags,
                                   pqwrap_stream** stream);
PQWRAP_FALLIBLE pqwrap_stream_update(pqwrap_stream* stream, pqwrap_bytes input,
                                     const pqwrap_bytes** output);
/* Only a stream that opens has an origin. */
PQWRAP_FALLIBLE pqwrap_stream_finish(pqwrap_stream* stream, const pqwrap_bytes** output,
                                     const pqwrap_origin** origin /* nullable */);
/* Gives up an opened message's key. Call it once the plaintext is safe: until then the message can
 * be opened again. */
PQWRAP_FALLIBLE pqwrap_stream_commit(pqwrap_stream* stream);

#undef PQWRAP_FALLIBLE

#ifdef __cplusplus
}
#endif

#endif
