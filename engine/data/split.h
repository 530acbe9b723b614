#pragma once

#include "engine/data/schema.h"

namespace kiln::data {

/// Holds cases out, in the same way for every seed.
class Splitter {
 public:
  /// Decides how, unless `wanted` says. Throws InputError if the cases cannot be split in that way.
  Splitter(const Cases& cases, const Schema& schema, std::vector<int> usable, Split wanted, const std::string& source);

  /// Takes a share of the remaining cases, and drops those that overlap them. Every class keeps at least one case.
  std::vector<int> holdOut(double share);
  [[nodiscard]] const std::vector<int>& remaining() const { return remaining_; }
  void addNotes(Notes& notes) const;

 private:
  /// Cases that stay together: one by itself, or all of a file or a group.
  using Unit = std::vector<int>;
  using Strata = std::map<std::string, std::vector<Unit>>;

  [[nodiscard]] Strata strataFor(Split split) const;
  [[nodiscard]] Split usualSplit() const;
  void dropOverlaps(const std::vector<int>& held);

  const Cases& cases_;
  const Schema& schema_;
  std::vector<int> remaining_;
  Split split_;
  bool heldAny_ = false;
  size_t dropped_ = 0;
};

}  // namespace kiln::data
