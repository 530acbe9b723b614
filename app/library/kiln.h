#pragma once

/// The whole tensor library: #include <kiln/kiln.h>

#include "app/library/devices.h"
#include "engine/nn/gates.h"
#include "engine/nn/losses.h"
#include "engine/nn/modules.h"
#include "engine/nn/optimizers.h"
#include "engine/nn/schedules.h"
#include "engine/tensor/ops.h"
