#pragma once

#include <QList>
#include <QPointF>
#include <QString>

#include <optional>
#include <span>
#include <vector>

namespace kiln::ui {

struct Range {
  double low;
  double high;

  bool operator==(const Range&) const = default;
};

/// An axis, in plotting units: the value itself, or its logarithm.
struct Scale {
  struct Tick {
    double place;
    QString label;
  };

  /// It ends at round numbers.
  static Scale linear(double least, double most, int ticks, bool whole = false);
  /// `least` is the smallest value above 0. With `withZero`, the bottom of the axis is a line for exact zeros.
  static Scale logarithmic(double least, double most, int ticks, bool withZero);
  /// It ends exactly there, and what lies beyond is off the axis.
  static Scale between(Range range, int ticks, bool isLog, bool whole = false);

  /// Within the axis, unless that is cropped.
  [[nodiscard]] double place(double value) const;
  [[nodiscard]] double shareOfPlace(double at) const { return (at - low) / (high - low); }
  [[nodiscard]] double share(double value) const { return shareOfPlace(place(value)); }
  [[nodiscard]] double valueAt(double share) const;
  /// The values between two shares of the axis.
  [[nodiscard]] Range part(double from, double to) const { return {valueAt(from), valueAt(to)}; }
  /// In pixels.
  [[nodiscard]] double widestLabel() const;

  double low = 0;
  double high = 1;
  bool isLog = false;
  bool isCropped = false;
  double floor = 0;  ///< Where a log axis puts values that are too small to show but are not 0.
  std::vector<Tick> ticks;
};

/// A line of at most four points for each of `columns` stretches of the data: the first, lowest, highest and last, so
/// that no spike is lost. It breaks at values that are not finite. Without `x`, point i is at `firstX` + i.
std::vector<QList<QPointF>> decimate(std::span<const double> x, double firstX, std::span<const double> y, int columns);

/// The mean of the finite values around each, over a fortieth of them all.
std::vector<double> smoothed(std::span<const double> values);

}  // namespace kiln::ui
