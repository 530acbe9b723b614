#pragma once

#include "app/cli/commands.h"
#include "engine/runs/sweep.h"

namespace kiln::cli {

/// Submits the runs at these places as job arrays, each task of which runs this program's `sweep-job`.
/// Throws InputError if sbatch is missing or refuses.
void submitToSlurm(const Sweep& sweep, const std::vector<size_t>& places, const Context& context,
                   std::vector<std::string> options);

}  // namespace kiln::cli
