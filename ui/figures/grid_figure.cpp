#include "ui/figures/grid_figure.h"

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double gridGap = 8;

QSizeF cellsOf(const GridFigure::Panel& panel) {
  return {static_cast<double>(panel.cells.shape()[2]), static_cast<double>(panel.cells.shape()[1])};
}

std::vector<size_t> framesAt(const automata::Film& film, const std::vector<int>& steps) {
  std::vector<size_t> frames;
  for (const int step : steps) {
    const auto distance = [step](int own) { return std::abs(int64_t{own} - step); };
    frames.push_back(std::ranges::min_element(film.steps, {}, distance) - film.steps.begin());
  }
  if (!steps.empty()) return frames;
  for (const size_t sixteenths : {0, 1, 2, 4, 8, 16}) frames.push_back((film.frames.size() - 1) * sixteenths / 16);
  frames.erase(std::ranges::unique(frames).begin(), frames.end());
  return frames;
}

std::vector<GridFigure::Panel> panelsOf(const automata::Film& film, const std::vector<int>& steps) {
  std::vector<GridFigure::Panel> panels;
  for (const size_t frame : framesAt(film, steps))
    panels.push_back({QObject::tr("step %1").arg(film.steps[frame]), film.frames[frame]});
  return panels;
}

}  // namespace

double GridFigure::captionHeight() const {
  const auto has = [this](QString Panel::* text) {
    return std::ranges::any_of(panels_, [text](const Panel& panel) { return !(panel.*text).isEmpty(); });
  };
  return has(&Panel::note) ? 31 : has(&Panel::name) ? 17 : 0;
}

QRectF GridFigure::placeOf(const QRectF& body, size_t panel) const {
  const QSizeF cells = cellsOf(panels_.back());
  const double caption = captionHeight();
  const auto rowsOf = [this](int columns) { return static_cast<int>(ceilDiv(countOf(panels_), columns)); };
  const auto sideWith = [&](int columns) {
    return std::min(((body.width() + gridGap) / columns - gridGap) / cells.width(),
                    ((body.height() + gridGap) / rowsOf(columns) - gridGap - caption) / cells.height());
  };
  int columns = countOf(panels_);
  for (int fewer = columns - 1; fewer > 0; --fewer)
    columns = sideWith(fewer) > 1.05 * sideWith(columns) ? fewer : columns;
  const double side = sideWith(columns);
  const QSizeF slot = cells * (std::floor(side) > 0.9 * side ? std::floor(side) : side);
  const QSizeF pitch = slot + QSizeF(gridGap, gridGap + caption);
  const int line = static_cast<int>(panel) / columns;
  const QPointF corner =
      body.center() + QPointF((static_cast<int>(panel) % columns - columns / 2.0) * pitch.width() + gridGap / 2,
                              (line - rowsOf(columns) / 2.0) * pitch.height() + gridGap / 2);
  QRectF place({}, cellsOf(panels_[panel]).scaled(slot, Qt::KeepAspectRatio));
  place.moveCenter(QRectF(corner, slot).center());
  place.moveTopLeft(place.topLeft().toPoint());
  return place;
}

QPoint GridFigure::cellAt(const QRectF& body, size_t panel, QPointF at) const {
  const QRectF place = placeOf(body, panel);
  const QPointF cell = (at - place.topLeft()) * cellsOf(panels_[panel]).width() / place.width();
  return {static_cast<int>(std::floor(cell.x())), static_cast<int>(std::floor(cell.y()))};
}

bool GridFigure::isSlowToDraw() const {
  int64_t values = 0;
  for (const Panel& panel : panels_) values += panel.cells.size();
  return values > 200'000;
}

void GridFigure::paintBody(const Canvas& canvas, const QRectF& body) const {
  canvas.painter.setRenderHint(QPainter::Antialiasing, false);
  for (size_t i = 0; i < panels_.size(); ++i) {
    const Panel& panel = panels_[i];
    const QRectF place = placeOf(body, i);
    if (place.isEmpty()) return;
    const double rim = canvas.isVector ? 0.5 : 1;
    if (panel.isSelected)
      canvas.painter.fillRect(place.adjusted(-4, -4, 4, 17), mixed(canvas.colours.panel, canvas.colours.accent, 0.35));
    if (panel.isWrong)
      canvas.painter.fillRect(place.adjusted(-2, -2, 2, 2), canvas.colours.danger);
    else
      canvas.painter.fillRect(place.adjusted(-rim, -rim, rim, rim),
                              mixed(canvas.colours.line, canvas.colours.muted, 0.3));
    paintCells(canvas, place, cellImage(panel.palette.decoded(panel.cells), panel.look, canvas.colours));
    const double width = std::max(place.width() + gridGap, panels_.size() == 1 ? body.width() : 0);
    const QRectF caption(place.center().x() - width / 2, place.bottom() + 2, width, 15);
    canvas.text(caption, Qt::AlignCenter, panel.name, panel.isWrong ? canvas.colours.danger : canvas.colours.text);
    canvas.text(caption.translated(0, 14), Qt::AlignCenter, panel.note, canvas.colours.muted, 10);
  }
}

QString GridFigure::readOut(const QRectF& body, QPointF at) const {
  for (size_t i = 0; i < panels_.size(); ++i) {
    const Shape& shape = panels_[i].cells.shape();
    const QPoint cell = cellAt(body, i, at);
    if (!QRect({}, cellsOf(panels_[i]).toSize()).contains(cell)) continue;
    QStringList values;
    for (int64_t channel = 0; channel < shape[0]; ++channel)
      values << shortNumber(panels_[i].cells.at((channel * shape[1] + cell.y()) * shape[2] + cell.x()));
    return QString("x %1, y %2: %3").arg(cell.x()).arg(cell.y()).arg(values.join(", "));
  }
  return {};
}

std::string GridFigure::csv() const {
  std::string text = "picture,channel,y,x,value\n";
  for (size_t i = 0; i < panels_.size(); ++i) {
    const Panel& panel = panels_[i];
    const std::string name = panel.name.isEmpty() ? std::to_string(i + 1) : csvCell(panel.name.toStdString());
    const Shape& shape = panel.cells.shape();
    for (int64_t at = 0; at < panel.cells.size(); ++at) {
      text += name + "," + std::to_string(at / shape[2] / shape[1]) + "," + std::to_string(at / shape[2] % shape[1]) +
              "," + std::to_string(at % shape[2]) + "," + csvNumber(panel.cells.at(at)) + "\n";
    }
  }
  return text;
}

FilmStrip::FilmStrip(const QString& title, std::shared_ptr<const automata::Film> film, const std::vector<int>& steps)
    : GridFigure(title, panelsOf(*film, steps)), film_(std::move(film)) {
  for (const size_t frame : framesAt(*film_, steps)) steps_.push_back(film_->steps[frame]);
}

FigurePtr FilmStrip::framed(const Framing& framing) const {
  return framing.steps.empty() ? nullptr : std::make_shared<FilmStrip>(title(), film_, framing.steps);
}

}  // namespace kiln::ui
