#pragma once

namespace kiln::cli {

/// From now on the first SIGINT or SIGTERM only asks to stop; a second one kills the process.
void catchStopSignals();
bool stopAsked();

}  // namespace kiln::cli
