#include "ui/plots/chart.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/text.h"
#include "ui/plots/chart_renderer.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double widestLabel(const Scale& scale) {
  const QFontMetricsF metrics(figureFont(10));
  double widest = 0;
  for (const Scale::Tick& tick : scale.ticks) widest = std::max(widest, metrics.horizontalAdvance(tick.label));
  return widest;
}

/// As much of a long series as any picture can show.
Series outlineOf(const Series& series, double firstX) {
  constexpr int columns = 1 << 16;
  Series outline{{}, series.hue, {}};
  if (std::ssize(series.y) <= int64_t{8} * columns) return outline;
  for (const QList<QPointF>& piece : decimate(series.x, firstX, series.y, columns)) {
    for (const QPointF& point : piece) {
      outline.x.push_back(point.x());
      outline.y.push_back(point.y());
    }
    outline.x.push_back(outline.x.back());
    outline.y.push_back(infinity);  // The line breaks here.
  }
  return outline;
}

}  // namespace

Chart::Chart(ChartData data)
    : Figure(data.title),
      data_(std::move(data)),
      leastX_(infinity),
      mostX_(-infinity),
      leastY_(infinity),
      mostY_(-infinity) {
  for (const Series& series : data_.series) {
    outlines_.push_back(outlineOf(series, data_.firstX));
    if (series.y.empty()) continue;
    leastX_ = std::min(leastX_, xOf(series, 0));
    mostX_ = std::max(mostX_, xOf(series, series.y.size() - 1));
    for (size_t i = 0; i < series.low.size(); ++i) {
      if (!data_.logY || series.low[i] > 0) leastY_ = std::min(leastY_, series.low[i]);
      hasZero_ = hasZero_ || (data_.logY && series.low[i] <= 0);
      mostY_ = std::max(mostY_, series.high[i]);
    }
    for (const double& value : series.y) {
      if (!std::isfinite(value)) {
        if (!firstBreak_) firstBreak_ = xOf(series, &value - series.y.data());
      } else if (data_.logY && value <= 0) {
        hasZero_ = true;
      } else {
        leastY_ = std::min(leastY_, value);
        mostY_ = std::max(mostY_, value);
      }
    }
  }
  if (data_.level) {
    leastY_ = std::min(leastY_, data_.level->at);
    mostY_ = std::max(mostY_, data_.level->at);
  }
  if (leastX_ > mostX_) leastX_ = mostX_ = 0;
  if (!data_.logY && (data_.fromZero || leastY_ > mostY_)) leastY_ = std::min(leastY_, 0.0);
}

double Chart::xOf(const Series& series, size_t index) const {
  return series.x.empty() ? data_.firstX + static_cast<double>(index) : series.x[index];
}

QString Chart::nameOf(double x) const {
  return data_.categories.value(qRound(x - data_.firstX), QString::fromStdString(csvCoordinate(x)));
}

QPointF Chart::Frame::toPixels(double atX, double atY) const {
  return {plot.left() + x.share(atX) * plot.width(), plot.bottom() - y.share(atY) * plot.height()};
}

Scale Chart::categoryScale(double width) const {
  Scale scale{.low = leastX_ - 0.5, .high = mostX_ + 0.5, .ticks = {}};
  for (int i = 0; i <= mostX_ - leastX_; ++i) scale.ticks.push_back({leastX_ + i, nameOf(leastX_ + i)});
  // Names are shortened while a few letters of each still fit, and beyond that some are left out.
  if (const double room = width / static_cast<double>(scale.ticks.size()) - 11; room > 32) {
    for (Scale::Tick& tick : scale.ticks)
      tick.label = QFontMetricsF(figureFont(10)).elidedText(tick.label, Qt::ElideMiddle, room);
  }
  const auto stride =
      static_cast<size_t>(std::ceil((widestLabel(scale) + 10) * static_cast<double>(scale.ticks.size()) / width));
  std::erase_if(scale.ticks, [&](const Scale::Tick& tick) {
    return qRound(tick.place - leastX_) % std::max<size_t>(stride, 1) != 0;
  });
  return scale;
}

Chart::Frame Chart::frame(const QRectF& body) const {
  Frame frame{body.adjusted(0, 8, -10, -36), {}, {}};
  const int rows = std::clamp(static_cast<int>(frame.plot.height() / 30), 2, 8);
  const double most = std::min(mostY_, data_.ceiling);
  frame.y = data_.logY ? Scale::logarithmic(leastY_, most, rows, hasZero_) : Scale::linear(leastY_, most, rows);
  if (Scale::Tick& top = frame.y.ticks.back(); most < mostY_ && top.place == frame.y.place(mostY_))
    top.label.prepend("≥");
  frame.plot.setLeft(body.left() + widestLabel(frame.y) + (data_.yLabel.isEmpty() ? 10 : 28));
  const double width = std::max(frame.plot.width(), 1.0);
  frame.x = data_.bars ? categoryScale(width)
                       : Scale::linear(leastX_, mostX_, std::clamp(static_cast<int>(width / 70), 2, 10), data_.wholeX);
  return frame;
}

std::vector<Figure::Key> Chart::legend(const Colours& colours) const {
  std::vector<Key> keys;
  if (data_.series.size() < 2 && !data_.level) return keys;
  for (const Series& series : data_.series) {
    if (series.legend != "")
      keys.push_back(
          {series.legend.value_or(series.name), colourOf(series.hue, colours), data_.bars ? Qt::NoPen : Qt::SolidLine});
  }
  if (data_.level) keys.push_back({data_.level->label, colours.muted, Qt::DotLine});
  return keys;
}

void Chart::paintBars(const Canvas& canvas, const Frame& frame) const {
  for (const Series& series : data_.series) {
    for (size_t i = 0; i < series.y.size(); ++i) {
      if (!std::isfinite(series.y[i])) continue;
      const QRectF bar(frame.toPixels(xOf(series, i) - 0.4, series.y[i]), frame.toPixels(xOf(series, i) + 0.4, 0));
      if (bar.height() != 0) canvas.painter.fillRect(bar.normalized(), colourOf(series.hue, canvas.colours));
    }
  }
}

void Chart::paintBands(const Canvas& canvas, const Frame& frame) const {
  for (const Series& series : data_.series) {
    QPolygonF outline;
    for (size_t i = 0; i < series.low.size(); ++i) {
      outline.append(frame.toPixels(xOf(series, i), series.high[i]));
      outline.prepend(frame.toPixels(xOf(series, i), series.low[i]));
    }
    QColor colour = colourOf(series.hue, canvas.colours);
    colour.setAlphaF(0.2F);
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(colour);
    if (!outline.isEmpty()) canvas.painter.drawPolygon(outline);
  }
  canvas.painter.setBrush(Qt::NoBrush);
}

void Chart::paintNotes(const Canvas& canvas, const Frame& frame) const {
  QPainter& painter = canvas.painter;
  if (data_.level) {
    const double y = frame.toPixels(0, data_.level->at).y();
    painter.setPen(QPen(canvas.colours.muted, 1.2, Qt::DotLine));
    painter.drawLine(QPointF(frame.plot.left(), y), QPointF(frame.plot.right(), y));
  }
  std::vector<std::tuple<QRectF, QString, QColor>> labels;
  const auto mark = [&](double at, const QString& label, const QColor& colour) {
    const double x = frame.toPixels(at, 0).x();
    painter.setPen(QPen(colour, 1, Qt::DashLine));
    painter.drawLine(QPointF(x, frame.plot.top()), QPointF(x, frame.plot.bottom()));
    const double width = std::min(QFontMetricsF(figureFont(10)).horizontalAdvance(label) + 4, frame.plot.width() / 2);
    labels.emplace_back(QRectF(x > frame.plot.center().x() ? x - 2 - width : x + 2,
                               frame.plot.top() + 2 + 13 * static_cast<double>(labels.size() % 4), width, 13),
                        label, colour);
  };
  for (const ChartData::Note& note : data_.marks) mark(note.at, note.label, canvas.colours.muted);
  if (firstBreak_) mark(*firstBreak_, QObject::tr("not a number"), canvas.colours.danger);
  for (const auto& [box, label, colour] : labels) {
    painter.fillRect(box, canvas.colours.panel);
    canvas.text(box, Qt::AlignCenter, label, colour, 10);
  }
}

void Chart::paintBody(const Canvas& canvas, const QRectF& body) const {
  const Frame placed = frame(body);
  if (placed.plot.width() < 10 || placed.plot.height() < 10) return;
  std::vector<ChartRenderer::Line> lines;
  std::vector<std::pair<QPointF, QColor>> dots;
  for (size_t index = 0; index < data_.series.size() && !data_.bars; ++index) {
    const Series& series = outlines_[index].y.empty() ? data_.series[index] : outlines_[index];
    const QColor colour = colourOf(series.hue, canvas.colours);
    for (QList<QPointF>& piece : decimate(series.x, data_.firstX, series.y, static_cast<int>(placed.plot.width()))) {
      if (piece.size() == 1) dots.emplace_back(placed.toPixels(piece[0].x(), piece[0].y()), colour);
      double travel = 0;
      for (qsizetype i = 0; i < piece.size(); ++i) {
        piece[i].setY(placed.y.place(piece[i].y()));
        if (i > 0) travel += std::abs(piece[i].y() - piece[i - 1].y());
      }
      // A noisy line fills a band whatever its width, and on the screen a hairline is many times faster.
      const bool dense = travel / (placed.y.high - placed.y.low) * placed.plot.height() > 12 * placed.plot.width();
      QPen pen(colour, dense ? 1 : 1.6, Qt::SolidLine, piece.size() > 150 ? Qt::SquareCap : Qt::RoundCap,
               Qt::BevelJoin);
      pen.setCosmetic(dense && dynamic_cast<const QPixmap*>(canvas.painter.device()) != nullptr);
      if (piece.size() > 1) lines.push_back({std::move(piece), pen});
    }
  }
  paintBands(canvas, placed);
  canvas.charts.draw(canvas, body, placed.plot, placed.x, placed.y, lines);
  if (data_.bars) paintBars(canvas, placed);
  for (const auto& [at, colour] : dots) canvas.painter.fillRect(QRectF(at - QPointF(2, 2), QSizeF(4, 4)), colour);
  paintNotes(canvas, placed);

  canvas.axisTitles(body, placed.plot, data_.xLabel, data_.yLabel);
}

QString Chart::readOut(const QRectF& body, QPointF at) const {
  const Frame placed = frame(body);
  if (!placed.plot.contains(at)) return {};
  const double x = std::lerp(placed.x.low, placed.x.high, (at.x() - placed.plot.left()) / placed.plot.width());
  QStringList lines;
  for (const Series& series : data_.series) {
    if (series.y.empty()) continue;
    const auto near =
        series.x.empty() ? qRound64(x - data_.firstX) : std::ranges::lower_bound(series.x, x) - series.x.begin();
    const auto index = static_cast<size_t>(std::clamp<qint64>(near, 0, std::ssize(series.y) - 1));
    lines << QString("%1: %2 at %3").arg(series.name, shortNumber(series.y[index]), nameOf(xOf(series, index)));
  }
  return lines.join('\n');
}

// The series are merged by x, with empty cells where one has no point.
std::string Chart::csv() const {
  std::string text = csvCell(data_.xLabel.toStdString());
  for (const Series& series : data_.series) {
    text += "," + csvCell(series.name.toStdString());
    if (!series.low.empty())
      text += "," + csvCell(series.name.toStdString() + " low") + "," + csvCell(series.name.toStdString() + " high");
  }
  std::vector<size_t> next(data_.series.size());
  const auto nextX = [&](size_t i) {
    return next[i] < data_.series[i].y.size() ? xOf(data_.series[i], next[i]) : infinity;
  };
  while (true) {
    double x = infinity;
    for (size_t i = 0; i < next.size(); ++i) x = std::min(x, nextX(i));
    if (x == infinity) return text + "\n";
    text += "\n" + (data_.categories.isEmpty() ? csvCoordinate(x) : csvCell(nameOf(x).toStdString()));
    for (size_t i = 0; i < next.size(); ++i) {
      const Series& series = data_.series[i];
      const bool here = nextX(i) == x;
      for (const std::vector<double>* values : {&series.y, &series.low, &series.high}) {
        if (values == &series.y || !values->empty()) text += here ? "," + csvNumber((*values)[next[i]]) : ",";
      }
      next[i] += here ? 1 : 0;
    }
  }
}

}  // namespace kiln::ui
