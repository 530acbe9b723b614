#include "ui/figures/world_figure.h"

#include <cmath>

#include "engine/base/numbers.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double panelCaption = 16;
constexpr double panelGap = 6;

QString worldTitle(const logic_ca::World& world, const QString& model) {
  const auto alive = static_cast<double>(world.hard.differences(BitPlanes(1, world.hard.cells())));
  const QString state =
      QObject::tr("Step %1  ·  %2 alive on channel 0").arg(shortNumber(world.step), shortNumber(alive));
  return model.isEmpty() ? state : state + "  ·  " + model;
}

}  // namespace

WorldFigure::WorldFigure(std::shared_ptr<const logic_ca::World> world, const View& view)
    : Figure(worldTitle(*world, view.model)), world_(std::move(world)), view_(view) {
  const int channels = world_->hard.planes();
  if (view.channel == allChannels) {
    for (int channel = 0; channel < channels; ++channel)
      panels_.push_back({QString::number(channel), Form::Hard, channel});
    return;
  }
  const int channel = view.channel >= channels || (view.channel == colour && channels < 3) ? 0 : view.channel;
  const QString origin = world_->rule->mending.gates > 0 ? QObject::tr("Mended") : QObject::tr("Learned");
  panels_.push_back({QObject::tr("%1, hard").arg(origin), Form::Hard, channel});
  if (world_->setup.withSoft) panels_.push_back({QObject::tr("%1, soft").arg(origin), Form::Soft, channel});
  if (const auto& truth = world_->setup.truth) {
    panels_.push_back({QObject::tr("True %1: %2 differ")
                           .arg(QString::fromStdString(truth->text()))
                           .arg(world_->hard.differences(world_->truth)),
                       Form::Truth, 0});
  }
}

QRectF WorldFigure::placeOf(const QRectF& body, int panel) const {
  const int count = countOf(panels_);
  const int columns =
      count <= 3 ? count
                 : std::min(count, static_cast<int>(std::ceil(std::sqrt(count * body.width() / body.height()))));
  const QSizeF size((body.width() + panelGap) / columns, body.height() / static_cast<double>(ceilDiv(count, columns)));
  const int line = panel / columns;
  return {body.left() + panel % columns * size.width(), body.top() + line * size.height(), size.width() - panelGap,
          size.height() - panelCaption};
}

QRectF WorldFigure::gridIn(const QRectF& place) const {
  const QSizeF cells(world_->setup.grid.width, world_->setup.grid.height);
  const QSizeF size = cells.scaled(place.size(), Qt::KeepAspectRatio) * view_.zoom;
  return {place.center() - QPointF(view_.middle.x() * size.width(), view_.middle.y() * size.height()), size};
}

double WorldFigure::pixelsPerCell(const QRectF& body) const {
  return gridIn(placeOf(body, 0)).width() / world_->setup.grid.width;
}

std::optional<QPointF> WorldFigure::cellAt(const QRectF& body, QPointF at) const {
  for (int panel = 0; panel < countOf(panels_); ++panel) {
    if (const QRectF place = placeOf(body, panel); place.contains(at))
      return (at - gridIn(place).topLeft()) / pixelsPerCell(body);
  }
  return std::nullopt;
}

QRgb WorldFigure::colourAt(const Panel& panel, int64_t cell) const {
  if (world_->dead.get(0, cell)) return qRgb(0xd5, 0x5e, 0);
  const auto level = [&](int channel) {
    if (panel.form == Form::Soft)
      return qRound(255 * std::clamp(world_->soft.floats()[channel * world_->hard.cells() + cell], 0.F, 1.F));
    return (panel.form == Form::Hard ? world_->hard : world_->truth).get(channel, cell) ? 255 : 0;
  };
  return panel.channel == colour ? qRgb(level(0), level(1), level(2))
                                 : qRgb(0, 0, 0) | 0x010101U * level(panel.channel);
}

void WorldFigure::paintBody(const Canvas& canvas, const QRectF& body) const {
  const Grid& grid = world_->setup.grid;
  const double side = pixelsPerCell(body);
  canvas.painter.setRenderHint(QPainter::Antialiasing, false);
  for (int index = 0; index < countOf(panels_); ++index) {
    const QRectF whole = gridIn(placeOf(body, index));
    const QRect shown = (whole & placeOf(body, index)).toRect();
    if (shown.isEmpty()) continue;
    const auto cellOf = [&](double pixel, double origin, int length) {
      return std::clamp(static_cast<int>((pixel + 0.5 - origin) / side), 0, length - 1);
    };
    std::vector<int> columns(shown.width());
    for (int x = 0; x < shown.width(); ++x) columns[x] = cellOf(shown.left() + x, whole.left(), grid.width);
    QImage image(shown.size(), QImage::Format_RGB32);
    for (int y = 0; y < shown.height(); ++y) {
      const int64_t first = int64_t{cellOf(shown.top() + y, whole.top(), grid.height)} * grid.width;
      auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
      for (int x = 0; x < shown.width(); ++x)
        line[x] = x > 0 && columns[x] == columns[x - 1] ? line[x - 1] : colourAt(panels_[index], first + columns[x]);
    }
    canvas.painter.fillRect(shown.adjusted(-1, -1, 1, 1), canvas.colours.muted);
    canvas.painter.drawImage(shown, image);
    if (const QRectF cell(whole.topLeft() + QPointF(view_.marked.value_or(QPoint())) * side, QSizeF(side, side));
        view_.marked && QRectF(shown).contains(cell.center())) {
      canvas.painter.setPen(QPen(colourOf(Hue::Orange, canvas.colours), 2));
      canvas.painter.drawRect(cell.adjusted(-1, -1, 1, 1));
    }
    canvas.text(QRectF(shown.left() - panelGap, shown.bottom() + 2, shown.width() + 2 * panelGap, panelCaption - 2),
                Qt::AlignCenter, panels_[index].name, canvas.colours.muted);
  }
}

QString WorldFigure::readOut(const QRectF& body, QPointF at) const {
  const QPointF cell = cellAt(body, at).value_or(QPointF(-1, -1));
  const Grid& grid = world_->setup.grid;
  if (cell.x() < 0 || cell.y() < 0 || cell.x() >= grid.width || cell.y() >= grid.height) return {};
  const QPoint whole(static_cast<int>(cell.x()), static_cast<int>(cell.y()));
  QString bits;
  for (int channel = 0; channel < std::min(world_->hard.planes(), 64); ++channel)
    bits += world_->hard.get(channel, int64_t{whole.y()} * grid.width + whole.x()) ? '1' : '0';
  return QString("x %1, y %2: %3").arg(whole.x()).arg(whole.y()).arg(bits);
}

// The hard state of the first panel's channel, with a line for each row.
std::string WorldFigure::csv() const {
  std::string text;
  for (int64_t cell = 0; cell < world_->hard.cells(); ++cell) {
    text += world_->hard.get(std::max(panels_[0].channel, 0), cell) ? '1' : '0';
    text += (cell + 1) % world_->setup.grid.width == 0 ? '\n' : ',';
  }
  return text;
}

}  // namespace kiln::ui
