#pragma once

#include <QString>

#include "engine/runs/runs.h"

namespace kiln::test {

/// A checkerboard small enough to solve in a moment.
Experiment smallCheckerboard();

/// The same in a file, with some settings changed.
QString smallFile(const std::vector<std::string>& overrides = {});

/// A copy of a folder of tests/fixtures/format-1. Those are what a release wrote, and never change.
Path copyOfFixture(const std::string& name);

/// Trains to the end, and returns the history.
Metrics trainToEnd(Run& run);

}  // namespace kiln::test
