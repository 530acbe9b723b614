#include "ui/plots/chart.h"

#include "engine/base/text.h"
#include "ui/plots/event_flags.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr size_t fewestToSmooth = 20;

void widen(Range& range, double value) { range = {std::min(range.low, value), std::max(range.high, value)}; }

QPointF within(const QRectF& box, QPointF point) {
  return {std::clamp(point.x(), box.left(), box.right()), std::clamp(point.y(), box.top(), box.bottom())};
}

}  // namespace

Chart::Chart(std::shared_ptr<const ChartData> data, Framing framing)
    : Figure(data->title),
      data_(std::move(data)),
      framing_(std::move(framing)),
      logY_(framing_.logY.value_or(data_->logY)) {
  for (const Series& series : data_->series) {
    if (series.y.empty() || framing_.hidden.contains(series.key())) continue;
    shown_.push_back(&series);
    cover(series);
  }
  if (framing_.annotations) {
    if (data_->level && (!logY_ || data_->level->at > 0)) widen(y_, data_->level->at);
    marks_ = data_->marks;
    if (firstBreak_) marks_.push_back({*firstBreak_, QObject::tr("not a number")});
    std::ranges::stable_sort(marks_, {}, &ChartData::Note::at);
  }
  if (x_.low > x_.high) x_ = {0, 0};
  if (!logY_ && (data_->fromZero || y_.low > y_.high)) widen(y_, 0);
}

void Chart::cover(const Series& series) {
  widen(x_, xOf(series, 0));
  widen(x_, xOf(series, series.y.size() - 1));
  for (const std::vector<double>* values : {&series.y, &series.low, &series.high}) {
    for (const double& value : *values) {
      if (!std::isfinite(value))
        firstBreak_ = firstBreak_.value_or(xOf(series, &value - values->data()));
      else if (logY_ && value <= 0)
        hasZero_ = true;
      else
        widen(y_, value);
    }
  }
}

Figure::Freedoms Chart::freedoms() const {
  const auto isLong = [](const Series& series) { return series.y.size() >= fewestToSmooth; };
  return {logY_, !data_->bars && std::ranges::any_of(data_->series, isLong), data_->level || !data_->marks.empty()};
}

bool Chart::isSlowToDraw() const {
  size_t points = 0;
  for (const Series* series : shown_) points += series->y.size();
  return points > 4000;
}

double Chart::xOf(const Series& series, size_t index) const {
  return series.x.empty() ? data_->firstX + static_cast<double>(index) : series.x[index];
}

size_t Chart::indexAt(const Series& series, double x) const {
  const double index = series.x.empty() ? std::ceil(x - data_->firstX)
                                        : static_cast<double>(std::ranges::lower_bound(series.x, x) - series.x.begin());
  return static_cast<size_t>(std::clamp(index, 0.0, static_cast<double>(series.y.size() - 1)));
}

QString Chart::nameOf(double x) const {
  return data_->categories.value(qRound(x - data_->firstX), QString::fromStdString(csvCoordinate(x)));
}

Scale Chart::categoryScale(double width) const {
  const Range range = framing_.x.value_or(Range{x_.low - 0.5, x_.high + 0.5});
  Scale scale{.low = range.low, .high = range.high, .isCropped = true, .ticks = {}};
  for (int i = 0; i <= x_.high - x_.low; ++i) {
    if (const double x = x_.low + i; x >= range.low && x <= range.high) scale.ticks.push_back({x, nameOf(x)});
  }
  // Names are shortened while a few letters of each still fit, and beyond that some are left out.
  const double each = width / (range.high - range.low);
  if (const double room = each - 5; room > 32) {
    for (Scale::Tick& tick : scale.ticks)
      tick.label = QFontMetricsF(figureFont(10)).elidedText(tick.label, Qt::ElideMiddle, room);
  }
  const int stride = std::max(1, static_cast<int>(std::ceil((scale.widestLabel() + 4.5) / each)));
  std::erase_if(scale.ticks, [&](const Scale::Tick& tick) { return qRound(tick.place - x_.low) % stride != 0; });
  return scale;
}

PlotFrame Chart::frame(const QRectF& body) const {
  PlotFrame axes{body.adjusted(0, marks_.empty() ? 6 : EventFlags::height + 1, -6, -PlotFrame::below), {}, {}};
  const int rows = std::clamp(static_cast<int>(axes.plot.height() / 26), 2, 8);
  const double most = std::min(y_.high, data_->ceiling);
  if (framing_.y) {
    axes.y = Scale::between(*framing_.y, rows, logY_);
  } else {
    axes.y = logY_ ? Scale::logarithmic(y_.low, most, rows, hasZero_) : Scale::linear(y_.low, most, rows);
    if (Scale::Tick& top = axes.y.ticks.back(); most < y_.high && top.place == axes.y.place(y_.high))
      top.label.prepend("≥");
  }
  axes.plot.setLeft(body.left() + axes.beside(data_->yLabel));
  const double width = std::max(axes.plot.width(), 1.0);
  const int columns = std::clamp(static_cast<int>(width / 55), 2, 10);
  axes.x = data_->bars ? categoryScale(width) : Scale::between(framing_.x.value_or(x_), columns, false, data_->wholeX);
  return axes;
}

std::vector<Figure::Key> Chart::legend(const Colours& colours) const {
  constexpr size_t mostEvents = 3;
  std::vector<Key> keys;
  for (const Series& series : data_->series) {
    if (std::ranges::count(keys, series.key(), &Key::label) > 0) continue;
    if (framing_.hidden.contains(series.key()) && !framing_.keepsHiddenKeys) continue;
    keys.push_back({series.key(), colourOf(series.hue, colours), data_->bars ? Qt::NoPen : Qt::SolidLine, true,
                    framing_.hidden.contains(series.key())});
  }
  if (keys.size() == 1 && !data_->level && framing_.hidden.isEmpty()) keys.clear();
  if (data_->level && framing_.annotations) keys.push_back({data_->level->label, colours.muted, Qt::DotLine});
  for (size_t event = marks_.size() - std::min(marks_.size(), mostEvents); event < marks_.size(); ++event)
    keys.push_back({.label = marks_[event].label, .colour = colours.muted, .flag = QString::number(event + 1)});
  return keys;
}

void Chart::paintLine(const Canvas& canvas, const PlotFrame& axes, const Series& series, std::span<const double> y,
                      const QColor& colour) const {
  const size_t first = std::max<size_t>(indexAt(series, axes.x.low), 1) - 1;
  const size_t count = indexAt(series, axes.x.high) + 1 - first;
  const std::span<const double> x = series.x.empty() ? std::span(series.x) : std::span(series.x).subspan(first, count);
  for (QList<QPointF>& piece :
       decimate(x, xOf(series, first), y.subspan(first, count), static_cast<int>(axes.plot.width()))) {
    double travel = 0;
    for (qsizetype i = 0; i < piece.size(); ++i) {
      piece[i] = axes.toPixels(piece[i].x(), piece[i].y());
      if (i > 0) travel += std::abs(piece[i].y() - piece[i - 1].y());
    }
    if (piece.size() == 1 && axes.plot.adjusted(-1, -1, 1, 1).contains(piece[0]))
      canvas.painter.fillRect(QRectF(piece[0] - QPointF(2, 2), QSizeF(4, 4)), colour);
    // A noisy line fills a band whatever its width, and on the screen a hairline is many times faster.
    const bool dense = travel > 14 * axes.plot.width() || shown_.size() > 24;
    QPen pen(colour, dense ? 1 : 1.6, Qt::SolidLine, Qt::SquareCap, Qt::BevelJoin);
    pen.setCosmetic(dense && !canvas.isVector && canvas.painter.worldTransform().isIdentity());
    canvas.line(piece, axes.plot, pen);
  }
}

void Chart::paintBars(const Canvas& canvas, const PlotFrame& axes) const {
  constexpr double widestBar = 72;
  const double half = std::min(0.4, widestBar / 2 * (axes.x.high - axes.x.low) / axes.plot.width());
  for (const Series* series : shown_) {
    for (size_t i = 0; i < series->y.size(); ++i) {
      if (!std::isfinite(series->y[i])) continue;
      const QRectF bar(axes.toPixels(xOf(*series, i) - half, series->y[i]), axes.toPixels(xOf(*series, i) + half, 0));
      if (const QRectF shown = bar.normalized() & axes.plot; !shown.isEmpty())
        canvas.painter.fillRect(shown, colourOf(series->hue, canvas.colours));
    }
  }
}

void Chart::paintBands(const Canvas& canvas, const PlotFrame& axes) const {
  for (const Series* series : shown_) {
    QPolygonF outline;
    for (size_t i = 0; i < series->low.size(); ++i) {
      outline.append(within(axes.plot, axes.toPixels(xOf(*series, i), series->high[i])));
      outline.prepend(within(axes.plot, axes.toPixels(xOf(*series, i), series->low[i])));
    }
    QColor colour = colourOf(series->hue, canvas.colours);
    colour.setAlphaF(0.2F);
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(colour);
    if (!outline.isEmpty()) canvas.painter.drawPolygon(outline);
  }
  canvas.painter.setBrush(Qt::NoBrush);
}

void Chart::paintNotes(const Canvas& canvas, const PlotFrame& axes) const {
  if (data_->level && framing_.annotations) {
    const double y = axes.toPixels(0, data_->level->at).y();
    canvas.line({{axes.plot.left(), y}, {axes.plot.right(), y}}, axes.plot,
                QPen(canvas.colours.muted, 1.2, Qt::DotLine));
  }
  EventFlags(marks_, axes).paint(canvas);
}

void Chart::paintBody(const Canvas& canvas, const QRectF& body) const {
  const PlotFrame axes = frame(body);
  if (!axes.hasRoom()) return;
  canvas.axes(axes, data_->xLabel, data_->yLabel);
  paintBands(canvas, axes);
  if (data_->bars) paintBars(canvas, axes);
  for (const Series* series : data_->bars ? std::vector<const Series*>() : shown_) {
    const QColor colour = colourOf(series->hue, canvas.colours);
    const bool smooths = framing_.smooth && series->y.size() >= fewestToSmooth;
    paintLine(canvas, axes, *series, series->y, smooths ? mixed(canvas.colours.panel, colour, 0.25) : colour);
    if (smooths) paintLine(canvas, axes, *series, smoothed(series->y), colour);
  }
  paintNotes(canvas, axes);
}

QString Chart::readOut(const QRectF& body, QPointF at) const {
  constexpr size_t mostSeries = 6;
  const PlotFrame axes = frame(body);
  if (!axes.plot.adjusted(0, -EventFlags::height, 0, 0).contains(at)) return {};
  const double x = axes.x.valueAt(axes.sharesAt(at).x());
  std::multimap<double, QString> byDistance;
  for (const Series* series : shown_) {
    size_t index = indexAt(*series, x);
    if (index > 0 && x - xOf(*series, index - 1) < xOf(*series, index) - x) --index;
    const double distance = std::abs(axes.toPixels(x, series->y[index]).y() - at.y());
    byDistance.emplace(
        std::isnan(distance) ? HUGE_VAL : distance,
        QString("%1: %2 at %3").arg(series->name, shortNumber(series->y[index]), nameOf(xOf(*series, index))));
  }
  QStringList lines;
  for (auto line = byDistance.begin(); line != byDistance.end() && std::cmp_less(lines.size(), mostSeries); ++line)
    lines << line->second;
  return (lines + EventFlags(marks_, axes).linesAt(at.x())).join('\n');
}

// The series are merged by x, with empty cells where one has no point.
std::string Chart::csv() const {
  std::string text = csvCell(data_->xLabel.toStdString());
  for (const Series* series : shown_) {
    const std::string name = series->name.toStdString();
    text += "," + csvCell(name);
    if (!series->low.empty()) text += "," + csvCell(name + " low") + "," + csvCell(name + " high");
  }
  std::vector<size_t> next(shown_.size());
  const auto nextX = [&](size_t i) { return next[i] < shown_[i]->y.size() ? xOf(*shown_[i], next[i]) : HUGE_VAL; };
  while (true) {
    double x = HUGE_VAL;
    for (size_t i = 0; i < next.size(); ++i) x = std::min(x, nextX(i));
    if (x == HUGE_VAL) return text + "\n";
    text += "\n" + (data_->categories.isEmpty() ? csvCoordinate(x) : csvCell(nameOf(x).toStdString()));
    for (size_t i = 0; i < next.size(); ++i) {
      const Series& series = *shown_[i];
      const bool here = nextX(i) == x;
      for (const std::vector<double>* values : {&series.y, &series.low, &series.high}) {
        if (values == &series.y || !values->empty()) text += here ? "," + csvNumber((*values)[next[i]]) : ",";
      }
      next[i] += here ? 1 : 0;
    }
  }
}

}  // namespace kiln::ui
