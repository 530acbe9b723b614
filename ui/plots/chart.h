#pragma once

#include <limits>
#include <optional>

#include "ui/plots/figure.h"
#include "ui/plots/scale.h"

namespace kiln::ui {

struct Series {
  QString name;
  Hue hue = Hue::Blue;
  std::vector<double> y{};
  std::vector<double> x{};    ///< Rising. If empty, point i is at `ChartData::firstX` + i.
  std::vector<double> low{};  ///< With `high`, a band about the line.
  std::vector<double> high{};
  std::optional<QString> legend{};  ///< If it differs from the name; empty for none.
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
  std::vector<Note> marks{};    ///< Vertical lines.
  /// The y axis need not reach higher. What lies beyond it is drawn at its top.
  double ceiling = std::numeric_limits<double>::infinity();
};

/// Lines or bars on two axes. Drawing costs by the pixel, not by the point.
class Chart final : public Figure {
 public:
  explicit Chart(ChartData data);

  [[nodiscard]] const ChartData& data() const { return data_; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  struct Frame {
    QRectF plot;
    Scale x;
    Scale y;

    [[nodiscard]] QPointF toPixels(double atX, double atY) const;
  };

  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  [[nodiscard]] Frame frame(const QRectF& body) const;
  [[nodiscard]] Scale categoryScale(double width) const;
  [[nodiscard]] double xOf(const Series& series, size_t index) const;
  [[nodiscard]] QString nameOf(double x) const;
  void paintBars(const Canvas& canvas, const Frame& frame) const;
  void paintBands(const Canvas& canvas, const Frame& frame) const;
  void paintNotes(const Canvas& canvas, const Frame& frame) const;

  ChartData data_;
  std::vector<Series> outlines_;  // For each series that is too long to go through at every paint; otherwise empty.
  // What the axes must cover.
  double leastX_, mostX_, leastY_, mostY_;
  bool hasZero_ = false;
  std::optional<double> firstBreak_;
};

}  // namespace kiln::ui
