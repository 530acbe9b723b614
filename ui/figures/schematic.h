#pragma once

#include <QLineF>

#include "ui/figures/schematic_layout.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A circuit in standard gate symbols, through a viewport.
class Schematic final : public Figure {
 public:
  struct View {
    double zoom = 1;           ///< 1 fits the whole circuit.
    QPointF middle{0.5, 0.5};  ///< As a share of it.
  };

  /// With a word for each node, the wires show its lowest bit.
  Schematic(std::shared_ptr<const SchematicLayout> layout, const View& view, std::vector<uint64_t> values = {});

  [[nodiscard]] const Circuit& circuit() const { return *layout_->circuit; }
  [[nodiscard]] const SchematicLayout& layout() const { return *layout_; }
  [[nodiscard]] bool isSlowToDraw() const override { return layout_->gateCount > 60; }
  [[nodiscard]] const std::vector<uint64_t>& values() const { return values_; }
  /// Where the whole circuit is, which may reach far outside the body.
  [[nodiscard]] QRectF sheetIn(const QRectF& body) const;
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  using Item = SchematicLayout::Item;
  struct Frame {
    QRectF sheet;
    double pitch;  ///< Between columns.
    double unit;
    double gate;  ///< The height of a symbol.
    [[nodiscard]] QPointF centre(size_t column, const Item& item) const {
      return {sheet.left() + pitch * static_cast<double>(column), sheet.top() + unit * item.y};
    }
  };

  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  void paintWires(const Canvas& canvas, const QRectF& body, const Frame& frame) const;
  void paintGate(const Canvas& canvas, const Frame& frame, size_t column, const Item& item) const;
  [[nodiscard]] Frame frame(const QRectF& body) const;
  [[nodiscard]] bool isHigh(Signal signal) const { return !values_.empty() && (wordOf(values_, signal) & 1U) != 0; }
  /// Whether a gate's first input goes to its lower pin, so that its two wires do not cross.
  [[nodiscard]] bool isSwapped(size_t column, const Item& item) const;
  [[nodiscard]] QString labelOf(const Item& item) const;

  std::shared_ptr<const SchematicLayout> layout_;
  View view_;
  std::vector<uint64_t> values_;
};

}  // namespace kiln::ui
