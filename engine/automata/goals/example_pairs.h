#pragma once

#include <string>
#include <vector>

#include "engine/automata/goal.h"
#include "engine/io/grid_files.h"

namespace kiln::automata {

/// The user's examples: grids, and what they become.
class ExamplePairs {
 public:
  /// Without targets, the starts are films, whose frames `steps` apart are the pairs.
  /// Throws InputError, naming the key, the file and the case.
  ExamplePairs(const Path& starts, const Path& targets, int steps, Boundary boundary);

  [[nodiscard]] const Cases& cases() const { return cases_; }
  /// Where in the files a cell of the cases' starts is.
  [[nodiscard]] std::string placeOf(int64_t cell) const;
  /// Such as "99 pairs from 100 grids of 32×32".
  [[nodiscard]] std::string description() const;

 private:
  struct Pair {
    int start;
    int target;
  };

  void pairFrames(int steps);
  void pairInOrder();
  void makeCases(int steps, Boundary boundary);

  std::vector<Grids> grids_;  // The starts, and the targets if they have files of their own.
  std::vector<Pair> pairs_;
  Cases cases_{{}, {0, 0}, 0, {0, 0}};
};

}  // namespace kiln::automata
