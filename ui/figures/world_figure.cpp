#include "ui/figures/world_figure.h"

#include <cmath>

#include "engine/base/numbers.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double panelCaption = 16;
constexpr double panelGap = 6;

QString worldTitle(const automata::World& world, const QString& model) {
  QStringList parts{QObject::tr("Step %1").arg(shortNumber(world.step))};
  if (!world.rule->drawsPattern()) {
    const auto alive = static_cast<double>(world.state.rounded(1).differences(BitPlanes(1, world.state.cells())));
    parts << QObject::tr("%1 alive").arg(shortNumber(alive));
  }
  if (!model.isEmpty()) parts << model;
  return parts.join("  ·  ");
}

}  // namespace

WorldFigure::WorldFigure(std::shared_ptr<const automata::World> world, const View& view)
    : Figure(worldTitle(*world, view.model)), world_(std::move(world)), view_(view) {
  const int channels = world_->state.channels();
  if (view.channel == allChannels) {
    for (int channel = 0; channel < channels; ++channel)
      panels_.push_back({QString::number(channel), Form::Hard, channel});
    return;
  }
  const int channel = view.channel >= channels || (view.channel == colour && channels < 3) ? 0 : view.channel;
  const QString origin = world_->rule->mending.gates > 0 ? QObject::tr("Mended") : QObject::tr("Learned");
  panels_.push_back({world_->state.isBits() ? QObject::tr("%1, hard").arg(origin) : origin, Form::Hard, channel});
  if (world_->soft) panels_.push_back({QObject::tr("%1, soft").arg(origin), Form::Soft, channel});
  if (const auto& truth = world_->setup.truth) {
    panels_.push_back({QObject::tr("%1: %2 differ")
                           .arg(QString::fromStdString(truth->text()))
                           .arg(world_->state.rounded(1).differences(world_->truth)),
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
          size.height() - (count > 1 ? panelCaption : 0)};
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
  const auto level = [](float value) { return qRound(255 * std::clamp(value, 0.F, 1.F)); };
  const auto grey = [&](float value) { return qRgb(level(value), level(value), level(value)); };
  if (panel.form == Form::Truth) return grey(world_->truth.get(0, cell) ? 1 : 0);
  const automata::State& state = panel.form == Form::Soft && world_->soft ? *world_->soft : world_->state;
  if (panel.channel != colour) return grey(state.at(panel.channel, cell));
  const auto [red, green, blue] = world_->rule->colourOf(state, cell);
  return qRgb(level(red), level(green), level(blue));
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
    int64_t firstAbove = -1;
    for (int y = 0; y < shown.height(); ++y) {
      const int64_t first = int64_t{cellOf(shown.top() + y, whole.top(), grid.height)} * grid.width;
      auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
      if (std::exchange(firstAbove, first) == first) {
        std::copy_n(line - shown.width(), shown.width(), line);
        continue;
      }
      for (int x = 0; x < shown.width(); ++x)
        line[x] = x > 0 && columns[x] == columns[x - 1] ? line[x - 1] : colourAt(panels_[index], first + columns[x]);
    }
    canvas.painter.fillRect(shown.adjusted(-1, -1, 1, 1), mixed(canvas.colours.line, canvas.colours.muted, 0.3));
    canvas.painter.drawImage(shown, image);
    if (const QRectF cell(whole.topLeft() + QPointF(view_.marked.value_or(QPoint())) * side, QSizeF(side, side));
        view_.marked && QRectF(shown).contains(cell.center())) {
      canvas.painter.setPen(QPen(colourOf(Hue::Orange, canvas.colours), 2));
      canvas.painter.drawRect(cell.adjusted(-1, -1, 1, 1));
    }
    if (panels_.size() == 1) return;
    canvas.text(QRectF(shown.left() - panelGap, shown.bottom() + 2, shown.width() + 2 * panelGap, panelCaption - 2),
                Qt::AlignCenter, panels_[index].name, canvas.colours.muted);
  }
}

QString WorldFigure::readOut(const QRectF& body, QPointF at) const {
  const QPointF cell = cellAt(body, at).value_or(QPointF(-1, -1));
  const Grid& grid = world_->setup.grid;
  if (cell.x() < 0 || cell.y() < 0 || cell.x() >= grid.width || cell.y() >= grid.height) return {};
  const QPoint whole(static_cast<int>(cell.x()), static_cast<int>(cell.y()));
  const bool bits = world_->state.isBits();
  QStringList values;
  for (int channel = 0; channel < std::min(world_->state.channels(), bits ? 64 : 4); ++channel)
    values << QString::number(world_->state.at(channel, int64_t{whole.y()} * grid.width + whole.x()), 'g', 2);
  return QString("x %1, y %2: %3").arg(whole.x()).arg(whole.y()).arg(values.join(bits ? "" : " "));
}

// The hard state of the first panel's channel, with a line for each row.
std::string WorldFigure::csv() const {
  std::string text;
  for (int64_t cell = 0; cell < world_->state.cells(); ++cell) {
    text += QString::number(world_->state.at(std::max(panels_[0].channel, 0), cell)).toStdString();
    text += (cell + 1) % world_->setup.grid.width == 0 ? '\n' : ',';
  }
  return text;
}

}  // namespace kiln::ui
