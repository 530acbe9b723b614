#include "tests/support/sounds.h"

#include <cmath>
#include <numbers>

namespace kiln::test {

std::string toneFile(int samples, int period) {
  std::string file;
  const auto put = [&](int value, int bytes) {
    for (int byte = 0; byte < bytes; ++byte) file += static_cast<char>(value >> 8 * byte);
  };
  constexpr int rate = 8000;
  file += "RIFF";
  put(36 + 2 * samples, 4);
  file += "WAVEfmt ";
  for (const auto& [value, bytes] : {std::pair{16, 4}, {1, 2}, {1, 2}, {rate, 4}, {2 * rate, 4}, {2, 2}, {16, 2}})
    put(value, bytes);
  file += "data";
  put(2 * samples, 4);
  for (int sample = 0; sample < samples; ++sample)
    put(static_cast<int>(9000 * std::sin(2 * std::numbers::pi * (sample % period) / period)), 2);
  return file;
}

void writeSoundClasses(const Path& folder, int highPeriod) {
  for (int index = 0; index < 12; ++index) {
    const bool low = index % 2 == 0;
    const Path own = folder / (low ? "low" : "high");
    makeFolder(own);
    replaceFile(own / (std::to_string(index) + ".wav"), toneFile(40, low ? 20 : highPeriod), Durability::Cached);
  }
}

}  // namespace kiln::test
