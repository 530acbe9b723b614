#pragma once

#include "engine/data/schema.h"

namespace kiln::data {

/// What `fit` is for series. The cuts are evenly spaced, but a single one lies at the threshold, a share of white.
void fitPictures(Schema& schema, const Cases& training, int levels, double threshold);

}  // namespace kiln::data
