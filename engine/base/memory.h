#pragma once

#include <cstdint>
#include <string>

namespace kiln {

/// What the machine has, or what a container or a batch job is allowed of it.
int64_t physicalMemoryBytes();
/// The memory that this process holds now.
int64_t residentBytes();
/// How much more it may map under `ulimit -v` and `ulimit -d`, whether it uses that or not.
int64_t addressSpaceLeft();
/// The most that one job can take: the smaller of the first and the last.
int64_t memoryLimit();

/// Such as "training would take about 9 GiB of memory, and the limit here is 4 GiB".
std::string memoryShortage(const std::string& work, double bytes, int64_t limit);

}  // namespace kiln
