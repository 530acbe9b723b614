#pragma once

#include <QList>
#include <QPointF>
#include <QString>

#include <span>
#include <vector>

namespace kiln::ui {

/// An axis, in plotting units: the value itself, or its logarithm. Qt Charts only ever sees linear axes, because one
/// zero or NaN blanks a whole series on its logarithmic ones.
struct Scale {
  struct Tick {
    double place;
    QString label;
    bool operator==(const Tick&) const = default;
  };

  static Scale linear(double least, double most, int ticks, bool whole = false);
  /// `least` is the smallest value above 0. With `withZero`, the bottom of the axis is a line for exact zeros.
  static Scale logarithmic(double least, double most, int ticks, bool withZero);

  /// Always within the axis, since SVG export does not clip.
  [[nodiscard]] double place(double value) const;
  [[nodiscard]] double share(double value) const { return (place(value) - low) / (high - low); }
  bool operator==(const Scale&) const = default;

  double low = 0;
  double high = 1;
  bool isLog = false;
  double floor = 0;  ///< Where a log axis puts values that are too small to show but are not 0.
  std::vector<Tick> ticks;
};

/// A line of at most four points for each of `columns` stretches of the data: the first, lowest, highest and last, so
/// that no spike is lost. It breaks at values that are not finite. Without `x`, point i is at `firstX` + i.
std::vector<QList<QPointF>> decimate(std::span<const double> x, double firstX, std::span<const double> y, int columns);

}  // namespace kiln::ui
