#pragma once

#include <memory>

#include "engine/automata/trials.h"
#include "ui/plots/canvas.h"

namespace kiln::ui {

/// How the user wants to see a figure. Each kind of figure heeds what applies to it.
struct Framing {
  std::optional<Range> x{};
  std::optional<Range> y{};
  std::optional<bool> logY{};
  bool smooth = false;
  QStringList hidden{};  ///< Series, by their keys in the legend.
  bool annotations = true;
  std::vector<int> steps{};     ///< The frames of a film strip.
  bool keepsHiddenKeys = true;  ///< So that a click can bring their series back.

  bool operator==(const Framing&) const = default;
};

class Figure;
using FigurePtr = std::shared_ptr<const Figure>;

/// Something to show or export. It holds all its data and never changes, so an export is of what was on the screen.
class Figure {
 public:
  struct Key {
    QString label;
    QColor colour;
    Qt::PenStyle line = Qt::NoPen;  ///< Without a line, the key is a square.
    bool isSeries = false;
    bool isHidden = false;
    QString flag{};  ///< The number of an event, in place of the square.
  };

  /// What a framing can change.
  struct Freedoms {
    std::optional<bool> logY{};  ///< As it is now.
    bool smoothing = false;
    bool annotations = false;
    std::vector<int> steps{};  ///< As they are now.
  };

  /// Without a title, its room goes to the body.
  struct Heading {
    QString title;
    double controlsWidth = 0;
  };

  explicit Figure(QString title) : title_(std::move(title)) {}
  virtual ~Figure() = default;

  [[nodiscard]] const QString& title() const { return title_; }
  /// Draws the title, the legend and the body.
  void paint(const Canvas& canvas, const QRectF& box, const Heading& heading) const;
  /// The part of a box that the body gets.
  [[nodiscard]] QRectF bodyOf(const QRectF& box, bool hasTitle = true) const;
  /// The series in the legend, and the one whose key is at a point.
  [[nodiscard]] QStringList seriesKeys() const;
  [[nodiscard]] std::optional<QString> seriesKeyAt(const QRectF& box, QPointF at) const;

  [[nodiscard]] virtual std::string csv() const = 0;
  /// For export as a GIF; null for a still figure.
  [[nodiscard]] virtual const automata::Film* film() const { return nullptr; }
  /// What lies under the pointer, or nothing.
  [[nodiscard]] virtual QString readOut(const QRectF& /*body*/, QPointF /*at*/) const { return {}; }
  /// A figure with axes can be zoomed.
  [[nodiscard]] virtual std::optional<PlotFrame> axes(const QRectF& /*body*/) const { return std::nullopt; }
  [[nodiscard]] virtual Freedoms freedoms() const { return {}; }
  /// Null if no framing changes it.
  [[nodiscard]] virtual FigurePtr framed(const Framing& /*framing*/) const { return nullptr; }
  /// If so, a view draws it off the window's thread.
  [[nodiscard]] virtual bool isSlowToDraw() const { return false; }

 private:
  using Legend = std::vector<std::pair<Key, QRectF>>;

  [[nodiscard]] virtual std::vector<Key> legend(const Colours& /*colours*/) const { return {}; }
  virtual void paintBody(const Canvas& canvas, const QRectF& body) const = 0;
  /// Wraps to more lines as needed, but leaves most of the box to the body.
  [[nodiscard]] Legend placedLegend(const QRectF& box, bool hasTitle, const Colours& colours) const;

  QString title_;
};

/// The figure itself, if the framing changes nothing.
FigurePtr framed(const FigurePtr& figure, const Framing& framing);

/// The shortest text that reads back as the same float.
std::string csvNumber(double value);
/// With twelve digits, which tell apart the times of a long recording.
std::string csvCoordinate(double value);

}  // namespace kiln::ui
