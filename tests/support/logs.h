#pragma once

#include <string>
#include <vector>

#include "engine/base/files.h"

namespace kiln::test {

/// One of the small files in tests/files, which are laid out as ordinary programs and instruments write theirs.
Path ordinaryFile(const std::string& name);

/// A motion sensor's six channels, after a time in milliseconds that is never quite even.
struct MotionLog {
  std::vector<std::string> activities{"sit", "walk", "run", "walk", "sit", "run"};  ///< Each moves at its own pace.
  double secondsEach = 12;
  double rate = 50;
  bool labelled = true;
  std::string subject{};  ///< If set, it has a column.

  [[nodiscard]] std::string headings() const;
  [[nodiscard]] std::string rows() const;
  [[nodiscard]] std::string text() const { return headings() + rows(); }
};

}  // namespace kiln::test
