#pragma once

#include <limits>
#include <optional>

#include "ui/plots/figure.h"

namespace kiln::ui {

struct Series {
  QString name;
  Hue hue = Hue::Blue;
  std::vector<double> y{};
  std::vector<double> x{};    ///< Rising. If empty, point i is at `ChartData::firstX` + i.
  std::vector<double> low{};  ///< With `high`, a band about the line.
  std::vector<double> high{};
  std::optional<QString> legend{};  ///< If it differs from the name. Series with the same one share a key.

  [[nodiscard]] const QString& key() const { return legend ? *legend : name; }
};

struct ChartData {
  struct Note {
    double at;
    QString label;
  };

  QString title;
  QString xLabel;
  QString yLabel{};
  std::vector<Series> series{};
  bool logY = false;
  bool bars = false;
  bool wholeX = true;    ///< Whether x counts something, so that its ticks are whole numbers.
  bool fromZero = true;  ///< Whether a linear y axis includes 0.
  double firstX = 0;
  QStringList categories{};     ///< Names for the points, instead of numbers.
  std::optional<Note> level{};  ///< A dashed horizontal line.
  std::vector<Note> marks{};    ///< Events along x, which become numbered flags.
  /// The y axis need not reach higher. What lies beyond it is drawn at its top.
  double ceiling = std::numeric_limits<double>::infinity();
};

/// Lines or bars on two axes. Drawing costs by the pixel, not by the point.
class Chart final : public Figure {
 public:
  explicit Chart(ChartData data) : Chart(std::make_shared<const ChartData>(std::move(data)), {}) {}
  Chart(std::shared_ptr<const ChartData> data, Framing framing);

  [[nodiscard]] const ChartData& data() const { return *data_; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;
  [[nodiscard]] std::optional<PlotFrame> axes(const QRectF& body) const override { return frame(body); }
  [[nodiscard]] Freedoms freedoms() const override;
  [[nodiscard]] FigurePtr framed(const Framing& framing) const override {
    return std::make_shared<Chart>(data_, framing);
  }
  [[nodiscard]] bool isSlowToDraw() const override;

 private:
  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;

  void cover(const Series& series);
  [[nodiscard]] PlotFrame frame(const QRectF& body) const;
  [[nodiscard]] Scale categoryScale(double width) const;
  [[nodiscard]] double xOf(const Series& series, size_t index) const;
  /// The first point at or after x, or else the last.
  [[nodiscard]] size_t indexAt(const Series& series, double x) const;
  [[nodiscard]] QString nameOf(double x) const;
  void paintLine(const Canvas& canvas, const PlotFrame& axes, const Series& series, std::span<const double> y,
                 const QColor& colour) const;
  void paintBars(const Canvas& canvas, const PlotFrame& axes) const;
  void paintBands(const Canvas& canvas, const PlotFrame& axes) const;
  void paintNotes(const Canvas& canvas, const PlotFrame& axes) const;

  std::shared_ptr<const ChartData> data_;
  Framing framing_;
  bool logY_;
  std::vector<const Series*> shown_;
  std::vector<ChartData::Note> marks_;  // By x.
  // What the axes must cover.
  Range x_{HUGE_VAL, -HUGE_VAL};
  Range y_{HUGE_VAL, -HUGE_VAL};
  bool hasZero_ = false;
  std::optional<double> firstBreak_;
};

}  // namespace kiln::ui
