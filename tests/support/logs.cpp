#include "tests/support/logs.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/base/random.h"

namespace kiln::test {

Path ordinaryFile(const std::string& name) { return Path(KILN_SOURCE_DIR) / "tests/files" / name; }

std::string MotionLog::headings() const {
  return fmt::format("time_ms,{}ax,ay,az,gx,gy,gz{}\n", labelled ? "doing," : "", subject.empty() ? "" : ",subject");
}

std::string MotionLog::rows() const {
  Random random(3);
  const auto each = static_cast<size_t>(secondsEach * rate);
  std::string text;
  for (size_t row = 0; row < each * activities.size(); ++row) {
    const std::string& activity = activities[row / each];
    const double time = (static_cast<double>(row) + (row == 0 ? 0 : random.uniform(-0.1F, 0.1F))) / rate;
    const double pace = activity == "run" ? 3 : activity == "walk" ? 1.5 : 0;
    text += fmt::format("{:.1f}{}", 5000 + 1000 * time, labelled ? "," + activity : "");
    for (int channel = 0; channel < 6; ++channel)
      text += fmt::format(",{:.3f}",
                          pace * std::sin(2 * std::numbers::pi * pace * time + channel) + random.uniform(-0.3F, 0.3F));
    text += subject.empty() ? "\n" : "," + subject + "\n";
  }
  return text;
}

}  // namespace kiln::test
