#pragma once

#include "app/c_api/job.h"
#include "engine/commands/context.h"

/// The commands, with their arguments → their results. A star marks a list. Each also takes `device` and `threads`, and
/// may send the messages "device", "note" and "sentence", with a `text`. A flag is set if it is there.
namespace kiln::c_api {

struct Call {
  const Values& arguments;
  commands::Context context;
  Job& job;
};

Values runCommand(const std::string& name, const Values& arguments, Job& job);

/// source, out, seed, set*, scratch, watch → as `openRun`.
/// Sends "planned" (folder, iterations), "started" (column*), "event" and "progress" (text). With `watch`, it sends
/// "iteration" (row, as doubles) after each, and goes on only when the next message is asked for.
Values train(const Call& call);
Values resume(const Call& call);
Values fork(const Call& call);
/// source → folder, summary (JSON), events (JSON lines), column*, metrics [columns, iterations], content
Values openRun(const Call& call);
/// source, out, seeds, set*, vary*, vary:KEY*, jobs, scratch → text, heading*, cell*, and for the runs variant*, seed*,
/// folder*
Values sweep(const Call& call);

// A model is its file's `content`, and in `model` where that came from.

/// model → content
Values load(const Call& call);
/// a model, out
Values save(const Call& call);
/// a model → key*, value*, format*, and for an automaton channels
Values describeModel(const Call& call);
/// a model, start, out, steps, soft, size, seed → state
Values simulate(const Call& call);
/// a model, state → picture
Values picture(const Call& call);
/// a model, data, out, set*, table → class*, place and probabilities, or else values; with `table`, that too, as CSV
Values predict(const Call& call);
/// a model, format, out, name, needed, examples → text
Values exportModel(const Call& call);
/// data, out, window, column, rate, set* → frequencies, amplitudes
Values spectrum(const Call& call);

}  // namespace kiln::c_api
