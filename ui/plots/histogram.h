#pragma once

#include "ui/plots/figure.h"

namespace kiln::ui {

/// Bins are named by their lower edge.
FigurePtr histogram(const QString& name, std::span<const float> values, double low, double high, int bins,
                    bool ofLogarithm = false);
/// With round bins that cover the values.
FigurePtr histogram(const QString& name, std::span<const float> values, const QString& title);

}  // namespace kiln::ui
