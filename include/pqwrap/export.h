#ifndef PQWRAP_EXPORT_H
#define PQWRAP_EXPORT_H

/* Marks the public interface. Every other symbol of the library is hidden. */
#define PQWRAP_API __attribute__((visibility("default")))

#endif
