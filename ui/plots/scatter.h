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

  explicit Scatter(Data data);
  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  struct Frame {
    QRectF plot;
    Scale x, y;
    [[nodiscard]] QPointF toPixels(double atX, double atY) const {
      return {plot.left() + x.share(atX) * plot.width(), plot.bottom() - y.share(atY) * plot.height()};
    }
  };

  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  [[nodiscard]] Frame frame(const QRectF& body) const;

  Data data_;
  QPointF least_, most_;
};

}  // namespace kiln::ui
