#pragma once

#include <QObject>
#include <QPainter>

#include <memory>

#include "engine/tensor/array.h"
#include "ui/plots/colours.h"

namespace kiln::ui {

class ChartRenderer;

/// Where and how a figure is drawn: a widget, a picture, an SVG file or a PDF page.
struct Canvas {
  QPainter& painter;
  Colours colours;
  ChartRenderer& charts;

  void text(const QRectF& box, int alignment, const QString& words, const QColor& colour, int pixels = 11,
            bool bold = false) const;
  /// Along the bottom and the left of `body`, centred on `plot`.
  void axisTitles(const QRectF& body, const QRectF& plot, const QString& x, const QString& y) const;
};

/// Something to show or export. It holds all its data and never changes, so an export is of what was on the screen.
class Figure {
 public:
  struct Key {
    QString label;
    QColor colour;
    Qt::PenStyle line = Qt::NoPen;  ///< Without a line, the key is a square.
  };

  explicit Figure(QString title) : title_(std::move(title)) {}
  virtual ~Figure() = default;

  [[nodiscard]] const QString& title() const { return title_; }
  /// Draws the title, the legend and the body.
  void paint(const Canvas& canvas, const QRectF& box, const QString& title) const;
  /// The part of a box that the body gets.
  [[nodiscard]] QRectF bodyOf(const QRectF& box) const;

  [[nodiscard]] virtual std::string csv() const = 0;
  /// The grids of a film, for export as a GIF; none for a still figure.
  [[nodiscard]] virtual std::span<const Array> frames() const { return {}; }
  /// What lies under the pointer, or nothing.
  [[nodiscard]] virtual QString readOut(const QRectF& /*body*/, QPointF /*at*/) const { return {}; }

 private:
  [[nodiscard]] virtual std::vector<Key> legend(const Colours& /*colours*/) const { return {}; }
  virtual void paintBody(const Canvas& canvas, const QRectF& body) const = 0;
  /// Where each key of the legend goes, wrapping to more lines as needed.
  [[nodiscard]] static std::vector<QRectF> legendPlaces(const QRectF& box, const std::vector<Key>& keys);

  QString title_;
};

using FigurePtr = std::shared_ptr<const Figure>;

/// The shortest text that reads back as the same float.
std::string csvNumber(double value);
/// With twelve digits, which tell apart the times of a long recording.
std::string csvCoordinate(double value);

}  // namespace kiln::ui
