#pragma once

#include "ui/plots/chart.h"

namespace kiln::ui {

/// The numbered flags along the top of a chart. Events that would crowd each other share one.
class EventFlags {
 public:
  static constexpr double height = 12;

  /// The events rise in x, and must outlive this.
  EventFlags(std::span<const ChartData::Note> events, const PlotFrame& axes);

  void paint(const Canvas& canvas) const;
  /// The events of the flag near a column of pixels, a line each.
  [[nodiscard]] QStringList linesAt(double x) const;
  [[nodiscard]] QStringList numbers() const;

 private:
  struct Flag {
    size_t first;
    size_t last;
    QRectF box{};
    QString number{};
  };

  [[nodiscard]] double xOf(size_t event) const { return axes_.toPixels(events_[event].at, 0).x(); }
  void place(Flag& flag) const;

  std::span<const ChartData::Note> events_;
  PlotFrame axes_;
  std::vector<Flag> flags_;
};

}  // namespace kiln::ui
