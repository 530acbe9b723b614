#pragma once

namespace kiln {

/// From now on, Ctrl-C, SIGTERM, a closed terminal and a closed pipe only ask the program to stop, so that it can write
/// a checkpoint. A second Ctrl-C or SIGTERM ends it at once. Under `nohup`, a closed terminal stays ignored.
void catchStopSignals();
bool stopAsked();

}  // namespace kiln
