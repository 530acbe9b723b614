#pragma once

#include "engine/base/files.h"

namespace kiln::test {

/// A 16-bit WAV file of a tone that repeats after `period` samples.
std::string toneFile(int samples, int period);

/// Fills a folder with short sounds of the classes "low" and "high".
void writeSoundClasses(const Path& folder, int highPeriod);

}  // namespace kiln::test
