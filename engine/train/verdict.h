#pragma once

#include <cstdint>
#include <string>

namespace kiln {

/// The state of a run in a word, and in a line or two with what to try.
struct Verdict {
  enum class State : uint8_t { Starting, Plateau, Learning, Stalled, Gap, Overfitting, Solved, Diverged };

  State state;
  std::string title;
  std::string advice;
};

}  // namespace kiln
