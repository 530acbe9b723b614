#pragma once

#include <QString>

#include "engine/export/formats.h"
#include "engine/io/safetensors.h"

namespace kiln::test {

/// A new folder's only file, which is `name` with the format's suffix.
Path exportedFile(const TensorFile& model, ModelFormat format, const std::string& name = "model");

/// What a shell command prints in a folder, errors included.
QString shell(const Path& folder, const QString& command);

/// Compiles and links for a Cortex-M4 with no C library but the three functions that GCC itself may call.
/// The linker script is empty, since picolibc's would count a stack as static RAM.
inline constexpr const char* armCompiler =
    "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -std=c99 -ffreestanding -nostdlib -T /dev/null "
    "-Wl,--defsym=memset=0,--defsym=memcpy=0,--defsym=memmove=0,--no-warn-rwx-segments";

/// The model file of a short run of a preset.
TensorFile brieflyTrained(const std::string& preset, std::vector<std::string> overrides);

/// What `predict` writes for each case of a file: the probabilities of the classes, or else the values.
std::vector<std::vector<double>> predicted(const TensorFile& model, const Path& data);

/// Infinite if the two differ in length, are empty or hold NaN.
double largestDifference(const std::vector<double>& found, const std::vector<double>& expected);

/// A .ts file of 24 series of two channels, of 13 to 16 steps and with gaps. Their labels are "slow", "fast" and
/// `third`; or, without that, numbers.
std::string sampleSeries(const std::string& third);

/// A table of 90 days, with the columns day, wind, sky (words) and level, and with gaps. The levels lie about `middle`.
std::string sampleLog(double middle);

}  // namespace kiln::test
