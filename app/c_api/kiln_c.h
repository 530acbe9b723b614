#pragma once

/// The C interface under the Python package. It ships with that package, and may change with it.
///
/// A job runs one command on a thread of its own, and reports in messages. commands.h lists the commands.
/// No function throws, installs a signal handler, or calls back.

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Text, a number as text, an array as a .npy file, or a model file. A name that repeats makes a list.
typedef struct KilnValue {
  const char* name;
  const char* bytes;
  size_t size;
} KilnValue;

/// A job's last message is of the kind "done", or else "refused" for bad input or "failed", with a "text".
typedef struct KilnMessage {
  const char* kind;
  const KilnValue* values;
  size_t count;
} KilnMessage;

typedef struct KilnJob KilnJob;

/// Says where the presets are. Call it once, before any job.
void kilnSetDataFolder(const char* folder);

/// Copies the arguments. The job is null if there is no memory or no thread for it. It is stored and not returned, so
/// that a caller who is interrupted on return still has it.
void kilnBegin(KilnJob** job, const char* command, const KilnValue* arguments, size_t count);

/// Waits up to so many seconds for a message, and is null without one. It lasts until the next call.
const KilnMessage* kilnNext(KilnJob* job, double seconds);

/// Ends the work early, and waits for that; a run writes its checkpoint. Messages stay to be read. Any thread may call
/// it.
void kilnStop(KilnJob* job);

/// Stops the job, and frees it.
void kilnEnd(KilnJob* job);

#ifdef __cplusplus
}
#endif
