#pragma once

#include "engine/automata/palette.h"
#include "ui/plots/cell_image.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// Grids with sharp cells, in as many rows as makes them largest.
class GridFigure : public Figure {
 public:
  struct Panel {
    QString name;
    Array cells;  ///< [channels, height, width]
    QString note{};
    automata::Palette palette{};  ///< If it has entries, the channels are the bits of their numbers.
    Look look = Look::Colours;
    bool isWrong = false;  ///< Then its rim and its name say so.
    bool isSelected = false;
  };

  /// The last panel gives all their proportions.
  GridFigure(QString title, std::vector<Panel> panels) : Figure(std::move(title)), panels_(std::move(panels)) {}

  [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
  [[nodiscard]] QRectF placeOf(const QRectF& body, size_t panel) const;
  /// The column and row under a point, which may lie outside the grid.
  [[nodiscard]] QPoint cellAt(const QRectF& body, size_t panel, QPointF at) const;
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;
  [[nodiscard]] bool isSlowToDraw() const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  [[nodiscard]] double captionHeight() const;

  std::vector<Panel> panels_;
};

/// Some frames of a film. All of them go into a GIF.
class FilmStrip final : public GridFigure {
 public:
  /// Each step takes the nearest frame. Without any, early frames are closer together.
  FilmStrip(const QString& title, std::shared_ptr<const automata::Film> film, const std::vector<int>& steps = {});

  [[nodiscard]] const automata::Film* film() const override { return film_.get(); }
  [[nodiscard]] Freedoms freedoms() const override { return {.steps = steps_}; }
  [[nodiscard]] FigurePtr framed(const Framing& framing) const override;

 private:
  std::shared_ptr<const automata::Film> film_;
  std::vector<int> steps_;
};

}  // namespace kiln::ui
