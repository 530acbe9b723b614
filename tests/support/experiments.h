#pragma once

#include <QString>

#include "engine/models/logic_ca/model/settings.h"
#include "engine/runs/runs.h"

namespace kiln::test {

/// A checkerboard small enough to solve in a moment.
Experiment smallCheckerboard();

/// The same in a file, with some settings changed.
QString smallFile(const std::vector<std::string>& overrides = {});

/// The value of a key, as a person would type it.
std::string settingOf(Experiment experiment, const std::string& key);
const logic_ca::ModelSettings& logicModelOf(const Experiment& experiment);
/// The target of a task that draws a pattern, [channels, height, width].
Array patternOf(const Experiment& experiment);
/// The goal of the default experiment with some settings changed.
std::shared_ptr<const automata::Goal> goalWith(const std::vector<std::string>& overrides);

/// A copy of a folder of tests/fixtures/format-N. Those are what a release wrote, and never change.
Path copyOfFixture(const std::string& name, int format = 1);

/// Trains to the end, and returns the history.
Metrics trainToEnd(Run& run);

}  // namespace kiln::test
