#pragma once

#include <string>
#include <vector>

namespace kiln::test {

/// A file as a user might bring it. All sound files of one list hold the same thing, and the first is the clean one.
struct Sample {
  std::string name;
  std::string content;
  std::string refusal{};  ///< For a broken file, a part of the message.
};

std::vector<Sample> samplePictures();
std::vector<Sample> samplePatterns();
std::vector<Sample> sampleSignals();
std::vector<Sample> sampleSounds();
/// A WAV file of seven samples.
std::string shortSound(int rate);
std::vector<Sample> sampleTables();
/// Without headings, and with a column of dates and an empty cell.
std::vector<Sample> sampleBareTables();
std::vector<Sample> sampleSeries();
std::vector<Sample> sampleRegressions();
std::vector<Sample> sampleArrays();
std::vector<Sample> sampleExperiments();
std::vector<Sample> sampleModels();

}  // namespace kiln::test
