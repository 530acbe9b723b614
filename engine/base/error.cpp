#include "engine/base/error.h"

#include <system_error>

namespace kiln {
namespace {

std::string joinLines(const Problems& problems) {
  std::string text;
  for (const Problem& problem : problems) text += (text.empty() ? "" : "\n") + problem.text();
  return text;
}

}  // namespace

std::string messageOf(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error))
    return "there is not enough free memory; close other programs, or use a smaller batch";
  const auto* refusal = dynamic_cast<const std::system_error*>(&error);
  if (refusal && refusal->code() == std::errc::resource_unavailable_try_again)
    return "the system's limits on memory or processes allow no more threads; raise them, or use fewer threads";
  return error.what();
}

std::string Problem::text() const {
  std::string place = source;
  if (line > 0) place += (place.empty() ? "line " : ":") + std::to_string(line);
  return (place.empty() ? "" : place + ": ") + (key.empty() ? "" : key + ": ") + message;
}

InputError::InputError(Problems problems) : Error(joinLines(problems)), problems_(std::move(problems)) {}

InputError::InputError(const std::string& source, const std::string& message)
    : InputError(Problems{{.key = "", .message = message, .source = source}}) {}

}  // namespace kiln
