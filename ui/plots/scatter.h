#pragma once

#include "ui/plots/chart.h"

namespace kiln::ui {

/// Points in any order. Those that are not finite are only exported.
class Scatter final : public Figure {
 public:
  enum class Guide : uint8_t { None, Diagonal, UnitCircle };
  struct Data {
    QString title;
    QString xLabel;
    QString yLabel;
    std::vector<Series> series{};
    Guide guide = Guide::None;
    bool logY = false;
  };

  explicit Scatter(Data data) : Scatter(std::make_shared<const Data>(std::move(data)), {}) {}
  Scatter(std::shared_ptr<const Data> data, Framing framing);

  [[nodiscard]] const Data& data() const { return *data_; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;
  [[nodiscard]] std::optional<PlotFrame> axes(const QRectF& body) const override { return frame(body); }
  [[nodiscard]] Freedoms freedoms() const override;
  [[nodiscard]] FigurePtr framed(const Framing& framing) const override {
    return std::make_shared<Scatter>(data_, framing);
  }
  [[nodiscard]] bool isSlowToDraw() const override { return points_ > 1000; }

 private:
  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  void paintGuide(const Canvas& canvas, const PlotFrame& axes) const;
  [[nodiscard]] PlotFrame frame(const QRectF& body) const;

  std::shared_ptr<const Data> data_;
  Framing framing_;
  bool logY_;
  std::vector<const Series*> shown_;
  size_t points_ = 0;
  QPointF least_{HUGE_VAL, HUGE_VAL};
  QPointF most_{-HUGE_VAL, -HUGE_VAL};
};

}  // namespace kiln::ui
